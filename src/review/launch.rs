//! Opens the browser without putting the secret address on a command line, which anyone can read.

use std::io::{self, Write};

use tempfile::NamedTempFile;

/// The browser is given a page that only this user can read, and which leads to the address. It is
/// removed when the result is dropped.
pub fn open_browser(address: &str) -> io::Result<NamedTempFile> {
    // A browser that is packaged as a snap can read neither /tmp nor a hidden folder.
    let home = std::env::home_dir().unwrap_or_default();
    let mut builder = tempfile::Builder::new();
    builder.prefix("judge-review-").suffix(".html");
    let mut page = builder.tempfile_in(home).or_else(|_| builder.tempfile())?;
    write!(
        page,
        "<!doctype html>\n<meta http-equiv=\"refresh\" content=\"0; url={address}\">\n\
         <title>judge review</title>\n<a href=\"{address}\">Go on to marking</a>\n"
    )?;
    open::that_detached(page.path())?;
    Ok(page)
}
