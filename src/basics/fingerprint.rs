//! Short hashes that tell whether two values are the same.

/// The same on every machine.
pub fn fingerprint(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_vec(value).expect("plain data serialises");
    blake3::hash(&json).to_hex()[..32].to_owned()
}
