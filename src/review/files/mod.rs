//! Shows a marker the files that were handed in. Nothing in them can run or fetch anything.

mod kind;
mod picture;
mod routes;
mod view;

pub use routes::routes;
