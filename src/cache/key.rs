//! The name of a result: a hash of all that it depends on.

pub use blake3::Hash as Key;

pub fn key(value: &impl serde::Serialize) -> Key {
    blake3::hash(&serde_json::to_vec(value).expect("plain data"))
}
