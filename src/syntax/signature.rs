//! A function's name and the names of its parameters.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Signature {
    /// As `Class.method` for a method.
    pub name: String,
    /// With their stars, and without types or defaults.
    pub parameters: Vec<String>,
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}({})", self.name, self.parameters.join(", "))
    }
}
