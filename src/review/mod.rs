//! `judge review`: the class's report, served on loopback with marking. It prints nothing.

mod changes;
mod desk;
mod files;
mod guard;
mod server;
mod views;

pub use desk::{Desk, Places, Regrade};
pub use files::draw_pdf_if_asked;
pub use server::Server;
