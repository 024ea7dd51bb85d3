//! Files as such: their paths and bytes, and the folders, archives and tables that they come in.

pub mod archive;
mod disk;
mod file;
mod input;
mod litter;
mod paths;
mod safe_names;
mod table;

pub use disk::*;
pub use file::*;
pub use input::{Input, Mending};
pub use litter::*;
pub use paths::*;
pub use safe_names::*;
pub use table::{Dialect, Row, Table};
