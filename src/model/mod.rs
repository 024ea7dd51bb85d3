//! Plain data: the rubric, what was recorded of each student, and the scored result.
//!
//! The rubric and the records are stored under `--out` and have to stay readable: a new field needs
//! a default, and any other change needs a new [`FORMAT`] and a migration.

mod course;
mod graded;
mod record;
mod rubric;
mod tree;

pub use course::*;
pub use graded::*;
pub use record::*;
pub use rubric::*;
pub use tree::*;

/// The version of `report.json` and of the records.
pub const FORMAT: u32 = 1;

/// A short hash of a value, the same on every machine.
pub fn fingerprint(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_vec(value).expect("plain data serialises");
    blake3::hash(&json).to_hex()[..32].to_owned()
}
