//! The copy of `judge` that goes into a Gradescope autograder.

use std::env;
use std::io::Cursor;
use std::path::PathBuf;

use crate::basics::Diagnostic;
use crate::files::archive::{Allowance, Zip};
use crate::files::read_file;

/// The glibc of Gradescope's Ubuntu 22.04 is 2.35.
const NEWEST_GLIBC: u32 = 35;

/// The given binary, the one in the given wheel, or else this one, if it would start on Gradescope.
pub fn read(given: Option<PathBuf>) -> Result<Vec<u8>, Diagnostic> {
    let path = given
        .map_or_else(env::current_exe, Ok)
        .map_err(|error| Diagnostic::new(error.to_string()))?;
    let mut binary = read_file(&path)?;
    if path.extension().is_some_and(|extension| extension == "whl") {
        binary = out_of_wheel(binary).map_err(|why| Diagnostic::io("read", &path, why))?;
    }
    let Some(why) = misfit(&binary) else { return Ok(binary) };
    Err(Diagnostic::new(format!("{} would not run on Gradescope: {why}", path.display())).help(
        "pass the wheel for x86-64 Linux with --binary; `scripts/release --wheel` builds it there",
    ))
}

fn out_of_wheel(wheel: Vec<u8>) -> Result<Vec<u8>, String> {
    let mut allowance = Allowance::STUDENT;
    let mut zip = Zip::open(Cursor::new(wheel), &mut allowance).map_err(|why| why.to_string())?;
    let at = zip.members.iter().position(|member| member.path.contains(".data/scripts/judge"));
    zip.read(at.ok_or("it is not a wheel of judge")?).map_err(|why| why.to_string())
}

/// Why a binary would not start on Gradescope, if it would not.
fn misfit(binary: &[u8]) -> Option<String> {
    if !binary.starts_with(b"\x7fELF") || binary.get(18) != Some(&0x3e) {
        return Some("it is not for x86-64 Linux".to_owned());
    }
    let mut header = binary[..binary.len().min(4096)].split(|&byte| byte == 0);
    let loader = header
        .find(|name| name.starts_with(b"/") && name.windows(4).any(|part| part == b"/ld-"))?;
    let versions = binary.split(|&byte| byte == 0).filter_map(|name| {
        str::from_utf8(name.strip_prefix(b"GLIBC_2.")?).ok()?.parse::<u32>().ok()
    });
    match versions.max() {
        _ if loader != b"/lib64/ld-linux-x86-64.so.2" => {
            Some(format!("it needs {}", String::from_utf8_lossy(loader)))
        }
        Some(needed) if needed > NEWEST_GLIBC => {
            Some(format!("it needs glibc 2.{needed}, and Ubuntu 22.04 has 2.{NEWEST_GLIBC}"))
        }
        _ => None,
    }
}
