//! The command that installs something on this kind of system.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Commands {
    linux: String,
    macos: Option<String>,
    windows: Option<String>,
}

/// `advice`, with the command for what `advice.toml` has under `key`, if this system has one.
pub fn with_command(advice: &str, key: &str) -> String {
    on_system(std::env::consts::OS, advice, key)
}

fn on_system(system: &str, advice: &str, key: &str) -> String {
    static TABLE: LazyLock<HashMap<String, Commands>> =
        LazyLock::new(|| toml::from_str(include_str!("advice.toml")).expect("the table is valid"));
    let command = TABLE.get(key).and_then(|commands| match system {
        "macos" => commands.macos.clone(),
        "windows" => commands.windows.clone(),
        _ => Some(format!("Debian and Ubuntu: {}", commands.linux)),
    });
    command.map_or(advice.to_owned(), |command| format!("{advice} ({command})"))
}

#[test]
fn advice_fits_the_system() {
    let on = |system, key| on_system(system, "get it", key);
    assert_eq!(on("linux", "ruby"), "get it (Debian and Ubuntu: apt install ruby)");
    assert_eq!(on("macos", "ruby"), "get it (brew install ruby)");
    assert_eq!(on("windows", "go"), "get it (winget install GoLang.Go)");
    assert_eq!([on("windows", "JUnit"), on("linux", "other")], ["get it", "get it"]);
}
