//! The class at a glance. It is gathered one student at a time, and keeps little of each.

mod attention;
mod causes;
mod class;
mod goldens;
mod identical;
mod pasted;
mod row;
mod similar;
mod team_marks;
mod what_if;

pub use attention::{Attention, flag_of_zero};
pub use class::Overview;
pub use row::Row;
