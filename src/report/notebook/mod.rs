//! A notebook as a reader knows it, for the marking page, the saved report and feedback alike.

mod cells;
mod formulas;
mod outputs;

pub use cells::{CellResult, Limits, Reading, ShownNotebook};
