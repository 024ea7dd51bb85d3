//! Shows a marker the files that were handed in. Nothing in them can run or fetch anything.

mod kind;
mod linked;
mod list;
mod pdf;
mod pdf_process;
mod routes;
mod stored;
mod view;

pub use pdf_process::draw_pdf_if_asked;
pub use routes::routes;
