//! Canvas and Moodle by their web APIs: pulling a class, and pushing its grades and feedback.

mod canvas;
mod connect;
mod http;
mod moodle;
mod pull;
mod push;
mod stamp;
mod system;
pub mod tokens;
mod works;

pub use connect::{connect, identify};
pub use moodle::{token_by_password, token_in_link};
pub use pull::pull;
pub use push::{Outcome, Plan, Round, Row};
