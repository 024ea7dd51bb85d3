//! A file that is held in memory.

use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct File {
    /// With `/` between its parts.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

/// Whether bytes are what a compiler, a linker or an archiver of objects writes.
pub fn is_machine_code(bytes: &[u8]) -> bool {
    let starts: [&[u8]; 6] =
        [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>\n", b"\0asm", b"gpch"];
    starts.iter().any(|start| bytes.starts_with(start))
        || bytes.starts_with(b"MZ") && bytes.iter().take(64).any(|&byte| byte == 0)
}

/// A relative path, and the bytes of its file.
pub type NamedBytes = (String, Arc<[u8]>);
