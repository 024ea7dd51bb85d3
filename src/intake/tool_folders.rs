//! Tells a folder that a tool made from a student's own of the same name.

use std::collections::HashSet;

/// Names that no student gives a folder.
const RESERVED: &[&str] = &["node_modules", "site-packages", "CMakeFiles"];

/// The parts of a virtual environment. Students keep their own files beside them.
const OF_AN_ENVIRONMENT: &[&str] =
    &["bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share"];

pub fn has_reserved_name(name: &str) -> bool {
    RESERVED.contains(&name)
}

/// `has` tells whether a path exists, as seen from within the folder.
pub fn is_tool_folder(name: &str, has: impl Fn(&str) -> bool) -> bool {
    let has_any = |marks: &[&str]| marks.iter().any(|mark| has(mark));
    let is_environment = OF_AN_ENVIRONMENT.contains(&name)
        && has_any(&["../pyvenv.cfg", "../bin/activate", "../Scripts/activate"]);
    let is_target = name == "target"
        && has_any(&["../Cargo.toml", "../pom.xml", ".rustc_info.json", "maven-status"]);
    let is_of_dotnet = matches!(name, "obj" | "bin") && has_any(&["Debug", "Release"]);
    // CMake may also be run among the sources.
    let is_cmake_build = has("CMakeCache.txt") && !has("CMakeLists.txt");
    has_reserved_name(name)
        || is_environment
        || is_target
        || is_of_dotnet
        || is_cmake_build
        || has("CACHEDIR.TAG")
}

/// The tools' folders among the paths of an archive, each with its slash.
pub fn among(paths: &[String]) -> HashSet<String> {
    let mut folders = HashSet::new();
    for path in paths {
        folders.extend(path.match_indices('/').map(|(at, _)| &path[..at]));
    }
    let files: HashSet<&str> = paths.iter().map(String::as_str).collect();
    let mut found = HashSet::new();
    for folder in &folders {
        let name = crate::files::base_name(folder);
        let has = |mark: &str| {
            let path = match mark.strip_prefix("../") {
                Some(beside) => format!("{}{beside}", crate::files::folder_of(folder)),
                None => format!("{folder}/{mark}"),
            };
            files.contains(&*path) || folders.contains(&*path)
        };
        if is_tool_folder(name, has) {
            found.insert(format!("{folder}/"));
        }
    }
    found
}
