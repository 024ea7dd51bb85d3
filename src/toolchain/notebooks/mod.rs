//! Runs a notebook's cells in IPython, each under its own limits.
//!
//! In the sandbox a notebook is a small Python file that hands its cells to `judge_notebook.py`, so
//! it can be started, imported or driven like any other source.

mod journal;
mod outputs;
mod stoppers;
mod stub;

pub use journal::{CellTrouble, troubles_in};
pub use outputs::CellOutputs;
pub use stoppers::Stoppers;
pub use stub::{ENV, IPYTHON, as_it_is_run, harness};
