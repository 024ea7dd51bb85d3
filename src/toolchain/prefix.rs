//! Which folders are a toolchain's own. Its *prefix*, the folder above its `bin`, may hold much else:
//! it may be a course's folder with a virtual environment in it, or somebody's home.

use std::fs;
use std::path::{Path, PathBuf};

use crate::settings::FileGlob;

/// What a program in `PREFIX/bin` may need from a prefix that is for installed programs.
const PARTS: &[&str] = &["bin", "lib", "lib64", "libexec", "include", "share"];

/// What conda's packages and a JDK have besides.
const OF_CONDA: &[&str] = &[
    "sbin",
    "etc",
    "ssl",
    "opt",
    "go",
    "*-linux-gnu*",
    "compiler_compat",
    "targets",
    "nvvm",
    "conda-meta",
];
const OF_JDK: &[&str] = &["conf", "jmods", "jre", "release"];

/// What is a toolchain's in a `lib` or a `share` where people may keep their own files too.
const LIBRARIES: &[&str] = &[
    "*.so",
    "*.so.*",
    "*.a",
    "*.o",
    "python[0-9]*",
    "pypy*",
    "site-python",
    "gcc",
    "clang",
    "rustlib",
    "node_modules",
    "jvm",
    "perl*",
    "ruby",
    "pkgconfig",
    "cmake*",
];

/// A program and its own parts of its prefix, both where it is named and where it really is.
/// `private` are the real paths that programs are kept from.
pub fn surroundings(program: &Path, private: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = vec![program.to_owned()];
    for place in [Some(program.to_owned()), fs::canonicalize(program).ok()].into_iter().flatten() {
        let folder = place.parent().filter(|folder| folder.ends_with("bin"));
        if let Some(prefix) = folder.and_then(Path::parent) {
            let name = place.file_name().unwrap_or_default().to_string_lossy();
            paths.extend(parts_if_shared(prefix, &name, private).unwrap_or_else(|| parts(prefix)));
        }
    }
    paths
}

/// What is the `tool`'s own of a path that its `locate` gave.
pub fn located(path: &Path, tool: &Path, private: &[PathBuf]) -> Vec<PathBuf> {
    let name = tool.file_name().unwrap_or_default().to_string_lossy();
    parts_if_shared(path, &name, private).unwrap_or_else(|| vec![path.to_owned()])
}

/// Whether a folder is known to hold more than one toolchain, or somebody's own files.
pub fn is_shared(prefix: &Path, private: &[PathBuf]) -> bool {
    ["/", "/usr", "/usr/local", "/opt"].map(Path::new).contains(&prefix)
        || parts_if_shared(prefix, "", private).is_some()
}

/// None if nothing says that the prefix holds more than one toolchain.
fn parts_if_shared(prefix: &Path, program: &str, private: &[PathBuf]) -> Option<Vec<PathBuf>> {
    let real = fs::canonicalize(prefix).ok().filter(|real| real.is_dir())?;
    let is_system =
        real.parent().is_none() || ["/usr", "/usr/local"].map(Path::new).contains(&&*real);
    if prefix.join("conda-meta").is_dir() {
        Some([parts(prefix), matching(prefix, OF_CONDA), matching(prefix, OF_JDK)].concat())
    } else if prefix.join("pyvenv.cfg").is_file()
        || !is_system && private.iter().any(|path| path.starts_with(&real))
    {
        Some(among_other_things(prefix, program))
    } else if prefix.join("release").is_file() {
        Some([parts(prefix), matching(prefix, OF_JDK)].concat())
    } else if !matching(&prefix.join("lib"), &["python[0-9]*", "rustlib"]).is_empty() {
        Some(parts(prefix))
    } else {
        None
    }
}

fn parts(prefix: &Path) -> Vec<PathBuf> {
    PARTS.iter().map(|part| prefix.join(part)).collect()
}

fn among_other_things(prefix: &Path, program: &str) -> Vec<PathBuf> {
    let mut paths = matching(prefix, &["pyvenv.cfg", "libexec"]);
    paths.extend(
        matching(&prefix.join("bin"), &["*"])
            .into_iter()
            .filter_map(|path| which::which(path).ok()),
    );
    let name = program.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let own = [name.to_owned(), format!("{name}[-.0-9]*")];
    let names = [LIBRARIES, &own.each_ref().map(String::as_str)].concat();
    for folder in ["lib", "lib64", "share"] {
        paths.extend(matching(&prefix.join(folder), &names));
    }
    // A compiler's headers have any names.
    if prefix.join("pyvenv.cfg").is_file() {
        paths.extend(matching(&prefix.join("include"), &["python*", "site"]));
    } else {
        paths.push(prefix.join("include"));
    }
    paths
}

/// The entries of a folder whose names match, sorted.
fn matching(folder: &Path, globs: &[&str]) -> Vec<PathBuf> {
    let globs = Vec::from_iter(globs.iter().flat_map(|glob| FileGlob::new(glob)));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let found = entries.filter(|it| globs.iter().any(|glob| glob.matcher.is_match(it.file_name())));
    let mut paths = Vec::from_iter(found.map(|entry| entry.path()));
    paths.sort();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Those of the `files` that a program can read, if they lie in the prefix of `bin/tool`.
    fn readable(files: &str, private: &[&str]) -> String {
        let folder = tempfile::tempdir().unwrap();
        let prefix = fs::canonicalize(folder.path()).unwrap();
        for path in files.split(' ').chain(["bin/tool"]).map(|name| prefix.join(name)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        let (tool, private) =
            (prefix.join("bin/tool"), Vec::from_iter(private.iter().map(|it| prefix.join(it))));
        let exposed = [surroundings(&tool, &private), located(&prefix, &tool, &private)].concat();
        let is_exposed = |name: &&str| exposed.iter().any(|it| prefix.join(name).starts_with(it));
        Vec::from_iter(files.split(' ').filter(is_exposed)).join(" ")
    }

    #[test]
    fn a_prefix_gives_only_the_toolchains_own_folders() {
        let course = "grades.csv lab4/q.py release/q.py";
        let among_ours = "bin/notes lib/answers.py share/grades.csv";
        let venv = "pyvenv.cfg lib/python3.12/site-packages/a.py";
        assert_eq!(readable(&format!("{venv} {course} {among_ours} include/q.h"), &[]), venv);
        let home = "lib/libz.so.1 share/tool-1.2/data";
        assert_eq!(readable(&format!("{home} {course} {among_ours}"), &["lab3"]), home);
        let conda = "conda-meta/history lib/R/a x86_64-conda-linux-gnu/sysroot/a";
        assert_eq!(readable(&format!("{conda} grades.csv envs/b/a"), &["lab3"]), conda);
        assert_eq!(readable(&format!("lib/python3.9/os.py {course}"), &[]), "lib/python3.9/os.py");
    }

    #[test]
    fn a_folder_of_one_toolchain_is_given_whole() {
        assert_eq!(readable("VERSION src/fmt/print.go", &[]), "VERSION src/fmt/print.go");
    }
}
