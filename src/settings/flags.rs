//! A language's `flags`, which join those of its `build`.

/// The starts of options that set the same thing, so that a stated one replaces ours.
const FAMILIES: [&[&str]; 4] = [
    &["-O", "-Copt-level", "opt-level="],
    &["-std=", "--std=", "-ansi"],
    &["--edition"],
    &["--cap-lints"],
];

pub fn replace(flags: &[String], own: &str) -> bool {
    let is_of = |family: &[&str], word: &str| family.iter().any(|start| word.starts_with(start));
    let mut families = FAMILIES.iter().filter(|family| is_of(family, own));
    families.any(|family| flags.iter().any(|flag| is_of(family, flag)))
}

/// The flags go before the sources, and those for C's libraries last. None if the command is no compiler's.
pub fn added(build: &[String], flags: &[String], is_c: bool) -> Option<Vec<String>> {
    let mut build = Vec::from_iter(build.iter().filter(|own| !replace(flags, own)).cloned());
    let is_a_script = build.iter().any(|word| word.contains('\n'));
    let is_sources = |word: &String| word == "{sources}" || word == "{main}" && !is_a_script;
    let place = build.iter().position(is_sources)?;
    let is_a_library = |flag: &String| is_c && flag.starts_with("-l");
    let (libraries, others): (Vec<_>, Vec<_>) = flags.iter().cloned().partition(is_a_library);
    build.splice(place..place, others);
    build.extend(libraries);
    Some(build)
}
