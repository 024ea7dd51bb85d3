//! Errors of raw system calls.

use std::io;

/// The result of a system call, or its `errno`.
pub fn checked(result: impl Into<i64>) -> io::Result<i32> {
    let result = result.into();
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result as i32) }
}
