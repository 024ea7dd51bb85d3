//! One module for each framework.

mod cargo;
mod catch2;
mod class_archive;
mod class_path;
mod command;
mod doctest;
mod go;
mod googletest;
mod jest;
mod junit;
mod link;
mod native;
mod node;
mod python;
mod scripted;
mod tap;
mod unity;
mod vitest;
mod xml_report;

use super::between::BetweenCells;
use super::driver::TestDriver;
use crate::settings::{Framework, Suite};

pub fn driver(suite: &Suite) -> &'static dyn TestDriver {
    of(suite.framework)
}

/// With none, a command runs the tests.
pub fn of(framework: Option<Framework>) -> &'static dyn TestDriver {
    match framework {
        Some(Framework::Pytest) => &python::Python::Pytest,
        Some(Framework::Unittest) => &python::Python::Unittest,
        Some(Framework::Doctest) => &doctest::Doctest,
        Some(Framework::Junit) => &junit::Junit,
        Some(Framework::Googletest) => &googletest::GoogleTest,
        Some(Framework::Catch2) => &catch2::Catch2,
        Some(Framework::Cargo) => &cargo::Cargo,
        Some(Framework::Jest) => &jest::Jest,
        Some(Framework::Node) => &node::Node,
        Some(Framework::Go) => &go::Go,
        Some(Framework::Vitest) => &vitest::Vitest,
        Some(Framework::Unity) => &unity::Unity,
        Some(Framework::Testthat) => &scripted::TESTTHAT,
        Some(Framework::Rackunit) => &scripted::RACKUNIT,
        Some(Framework::Nbgrader) => &BetweenCells {
            harness: &[("judge_nbgrader.py", include_str!("../harness/judge_nbgrader.py"))],
        },
        Some(Framework::Otter) => &BetweenCells {
            harness: &[
                ("judge_otter.py", include_str!("../harness/judge_otter.py")),
                doctest::EXAMPLES,
            ],
        },
        None => &command::Command,
    }
}
