//! What may be the name of a file.

use crate::basics::{fingerprint, text};

const RESERVED: &str = "/\\:*?\"<>|";

fn is_reserved(c: char) -> bool {
    c.is_control() || RESERVED.contains(c)
}

/// On Windows `aux` and `aux.txt` are a device, in every folder.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|port| port.chars().count() == 1 && "0123456789¹²³".contains(port))
}

pub fn is_legal_on_windows(name: &str) -> bool {
    !name.contains(is_reserved) && !name.ends_with(['.', ' ']) && !is_device(name)
}

/// Any text as the name of one file, on every system. An ordinary name stays as it is.
pub fn harmless_name(text: &str) -> String {
    const LONGEST_STEM: usize = 180;
    const LONGEST_ENDING: usize = 20;
    let name = text.replace(is_reserved, "_");
    let mut name = name.trim_end_matches(['.', ' ']).to_owned();
    if name.is_empty() || cfg!(windows) && is_device(&name) {
        name.insert(0, '_');
    }
    if name.len() > LONGEST_STEM + LONGEST_ENDING {
        let end = name.ceil_char_boundary(name.len() - LONGEST_ENDING);
        name.replace_range(name.floor_char_boundary(LONGEST_STEM)..end, "");
    }
    name
}

/// An id as a file name on this system. Different ids get different names.
pub fn file_stem(id: &str) -> String {
    spelt(id, cfg!(windows))
}

/// The same, as the other kind of system has it.
pub fn foreign_file_stem(id: &str) -> String {
    spelt(id, !cfg!(windows))
}

fn spelt(id: &str, for_windows: bool) -> String {
    let has_odd_start = id.starts_with('.') || for_windows && is_device(id);
    let spell = |(at, c): (usize, char)| {
        let is_odd = is_reserved(c) || c == '%' || at == 0 && has_odd_start;
        if is_odd { format!("%{:02X}", u32::from(c)) } else { c.to_string() }
    };
    let stem: String = id.char_indices().map(spell).collect();
    match stem.len() {
        ..=200 => stem,
        _ => format!("{}{}", text::shorten(&stem, 40), fingerprint(&id)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gives_one_name_within_its_folder() {
        let names = ["../../a.py", "..", "", "C:\\a.py", ".env", "100% é.py"].map(harmless_name);
        assert_eq!(names, [".._.._a.py", "_", "_", "C__a.py", ".env", "100% é.py"]);
        let long = harmless_name(&format!("{}.py", "é".repeat(300)));
        assert!(long.len() <= 200 && long.ends_with(".py"));
    }

    #[test]
    fn any_id_gives_a_name_that_windows_allows() {
        for id in ["aux", "Con.tractor", "COM1", "nul ", "a:b", "what?", "jr.", "conrad", "com10"] {
            assert!(is_legal_on_windows(&format!("{}.txt", spelt(id, true))), "{id}");
        }
        assert_eq!([spelt("aux", true), spelt("aux", false)], ["%61ux", "aux"]);
        assert_eq!([spelt("conrad", true), spelt("a:b%", true)], ["conrad", "a%3Ab%25"]);
    }
}
