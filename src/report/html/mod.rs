//! The pages: a student's feedback, and `report.html`.

mod class;
mod detail;
mod embed;
mod similarity;
mod student;

pub use class::{REPORT, SCRIPT, class_data, page_start, row_data};
pub use detail::student_data;
pub use similarity::similarity_page;
pub use student::FEEDBACK;
