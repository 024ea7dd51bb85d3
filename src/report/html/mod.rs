//! The pages: a student's feedback, and `report.html`.

mod class;
mod concerns;
mod detail;
mod embed;
mod modules;
mod similarity;
mod student;

pub use class::{REPORT, class_data, page_start, row_data};
pub use detail::student_data;
pub use modules::import_map;
pub use similarity::similarity_page;
pub use student::FEEDBACK;
