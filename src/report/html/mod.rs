//! The pages: a student's feedback, and `report.html`.

mod class;
mod detail;
mod embed;
mod student;

pub use class::REPORT;
pub use student::FEEDBACK;
