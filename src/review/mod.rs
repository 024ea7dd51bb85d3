//! `judge review`: the class's report, served on loopback with marking. It prints nothing.

mod changes;
mod decisions;
mod desk;
mod files;
mod following;
mod guard;
mod launch;
mod memory;
mod news;
mod saving;
mod server;
mod sheet;
mod views;

pub use desk::{Desk, Places, Regrade};
pub use files::draw_pdf_if_asked;
pub use memory::Memory;
pub use server::Server;
