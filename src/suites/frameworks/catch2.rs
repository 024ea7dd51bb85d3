//! Catch2: the single header of version 2, and version 3 as a library or amalgamated.

use regex::regex;

use super::native::{self, Recipe};
use crate::basics::Fault;
use crate::files::base_name;
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver, words};
use crate::suites::events;
use crate::suites::workspace::Workspace;
use crate::toolchain::Call;

/// The harness expects five failures of it.
const TRIPWIRE: &str = r#"
#ifdef TEST_CASE
TEST_CASE("JudgeTripwire NUMBER") {
  SECTION("a") { CHECK(1 == 2); CHECK_FALSE(true); CHECK_THROWS((void)0); REQUIRE(1 == 2); }
  SECTION("b") { REQUIRE_FALSE(true); }
}
#endif
"#;

const OWN_FILES: [&str; 3] = ["catch.hpp", "catch_amalgamated.hpp", "catch_amalgamated.cpp"];

pub struct Catch2;

fn recipe(workspace: &Workspace) -> Recipe {
    let staff_file = |name: &str| {
        workspace.staff_files().map(|file| &file.path).find(|path| base_name(path) == name)
    };

    let provided = staff_file("catch.hpp").or(staff_file("catch_amalgamated.hpp"));
    let mut flags = words(["-DCATCH_CONFIG_NO_POSIX_SIGNALS", "-DCATCH_AMALGAMATED_CUSTOM_MAIN"]);
    flags.extend(native::provided_headers(workspace, ["catch2/catch.hpp", "catch.hpp"]));
    flags.extend(provided.map(|path| format!("-DJUDGE_CATCH_HEADER=\"{path}\"")));
    // Tests that were written for a copy of the header beside them find the installed one.
    flags.push("-idirafter/usr/include/catch2".to_owned());
    let is_library = provided.is_none() && native::suite_mentions(workspace, "catch2/catch_");
    flags.extend(is_library.then(|| "-DJUDGE_CATCH_HEADER=<catch2/catch_all.hpp>".to_owned()));
    Recipe {
        harness: include_str!("../harness/judge_catch2.cpp"),
        flags,
        sources: Vec::from_iter(staff_file("catch_amalgamated.cpp").cloned()),
        is_its_own: |path| OWN_FILES.contains(&base_name(path)),
        libraries: Vec::from_iter(is_library.then(|| "-lCatch2".to_owned())),
        // The framework's own code, which takes long to compile, is in the harness.
        prepare: |source, number| {
            source.replace("CATCH_CONFIG_MAIN", "JUDGE_HAS_THE_MAIN")
                + &TRIPWIRE.replace("NUMBER", &number.to_string())
        },
    }
}

/// A test's name, as a command line has to give it.
fn escaped(test: &Test) -> String {
    regex!(r#"[\\,\[\]"~]"#).replace_all(&test.id, r"\$0").into_owned()
}

impl TestDriver for Catch2 {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        if workspace.files.is_empty() {
            let code =
                "#if !__has_include(<catch2/catch_all.hpp>)\n#include <catch2/catch.hpp>\n#endif\n";
            let call = workspace.call(&["@cpp", "-E", "-x", "c++", "-o", "/dev/null", "-"]);
            workspace.required(Call { stdin: code.as_bytes().into(), ..call })?;
        } else {
            recipe(workspace).shared_objects(workspace)?;
        }
        Ok("catch2/".to_owned())
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        recipe(workspace).build(workspace)
    }

    fn select(&self, workspace: &Workspace, _: &Runnable, tests: &[&Test], call: &mut Call) {
        call.outside.push(events::plan(&workspace.secret, &[]));
        call.args = words(["--order", "decl"]);
        if !tests.is_empty() {
            let names: String = tests.iter().map(|test| format!(",{}", escaped(test))).collect();
            call.args.push(format!("JudgeTripwire*{names}"));
        }
    }

    fn command_for(&self, _: &Workspace, test: &Test) -> Vec<String> {
        words(["./tests", &escaped(test)])
    }
}
