//! What this machine can do, found out without `judge`. A test that took `judge`'s word for it
//! would skip, and so pass, just when `judge` is broken.

use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, OnceLock};

/// A program that prints `hello`, and a shell command that builds and runs it.
pub struct Hello {
    pub language: &'static str,
    file: &'static str,
    source: &'static str,
    /// Finds its compiler or interpreter in `$tool`.
    script: &'static str,
    /// Shell words, of which one has to work.
    tools: &'static str,
}

pub const HELLOS: [Hello; 20] = [
    Hello {
        language: "python3",
        file: "h.py",
        source: "print(f'hello')",
        script: "\"$tool\" h.py",
        tools: "python3 python",
    },
    Hello {
        language: "python2",
        file: "h.py",
        source: "print 'hello'",
        script: "\"$tool\" h.py",
        tools: "python2 python2.7 ~/.pyenv/versions/2.7*/bin/python2",
    },
    Hello {
        language: "c",
        file: "h.c",
        source: "#include <stdio.h>\nint main(void) { puts(\"hello\"); }",
        script: "\"$tool\" h.c && ./a.out",
        tools: "gcc cc clang",
    },
    Hello {
        language: "cpp",
        file: "h.cpp",
        source: "#include <cstdio>\nint main() { std::puts(\"hello\"); }",
        script: "\"$tool\" -std=gnu++20 h.cpp && ./a.out",
        tools: "g++ c++ clang++",
    },
    Hello {
        language: "java",
        file: "H.java",
        source: "class H { public static void main(String[] a) { System.out.println(\"hello\"); } }",
        script: "\"$tool\" H.java && java -cp . H",
        tools: "javac",
    },
    Hello {
        language: "javascript",
        file: "h.js",
        source: "console.log('hello')",
        script: "\"$tool\" h.js",
        tools: "node nodejs",
    },
    Hello {
        language: "rust",
        file: "h.rs",
        source: "fn main() { println!(\"hello\"); }",
        script: "\"$tool\" --edition=2021 h.rs && ./h",
        tools: "rustc",
    },
    Hello {
        language: "go",
        file: "h.go",
        source: "package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"hello\") }",
        script: "\"$tool\" run h.go",
        tools: "go",
    },
    Hello {
        language: "ruby",
        file: "h.rb",
        source: "puts 'hello'",
        script: "\"$tool\" h.rb",
        tools: "ruby",
    },
    Hello {
        language: "pypy3",
        file: "h.py",
        source: "print('hello')",
        script: "\"$tool\" h.py",
        tools: "pypy3 pypy",
    },
    Hello {
        language: "csharp",
        file: "h.cs",
        source: "",
        script: "{ \"$tool\" --list-sdks || \"$tool\" --about; } | grep -q . && echo hello",
        tools: "dotnet ~/.dotnet/dotnet mcs",
    },
    Hello {
        language: "kotlin",
        file: "h.kt",
        source: "",
        script: "command -v \"$tool\" >/dev/null && echo hello",
        tools: "kotlinc",
    },
    Hello {
        language: "typescript",
        file: "h.ts",
        source: "",
        script: "\"$tool\" --version >/dev/null && node -p \"'hello'\"",
        tools: "tsc",
    },
    Hello {
        language: "shell",
        file: "h.sh",
        source: "echo hello",
        script: "\"$tool\" h.sh",
        tools: "bash",
    },
    Hello {
        language: "sql",
        file: "h.sql",
        source: "SELECT 'hello';",
        script: "\"$tool\" < h.sql",
        tools: "sqlite3",
    },
    Hello {
        language: "r",
        file: "h.R",
        source: "writeLines(\"hello\")",
        script: "\"$tool\" h.R",
        tools: "Rscript",
    },
    Hello {
        language: "racket",
        file: "h.rkt",
        source: "#lang racket/base\n(displayln \"hello\")",
        script: "\"$tool\" h.rkt",
        tools: "racket",
    },
    Hello {
        language: "ocaml",
        file: "h.ml",
        source: "print_endline \"hello\"",
        script: "\"$tool\" h.ml && ./a.out",
        tools: "ocamlopt",
    },
    Hello {
        language: "haskell",
        file: "h.hs",
        source: "",
        script: "\"$tool\" --version >/dev/null && echo hello",
        tools: "ghc ~/.ghcup/bin/ghc",
    },
    Hello {
        language: "php",
        file: "h.php",
        source: "<?php echo \"hello\\n\";",
        script: "\"$tool\" h.php",
        tools: "php",
    },
];

impl Hello {
    fn works(&self) -> bool {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(self.file), self.source).unwrap();
        let script = format!("for tool in {}; do {} && break; done", self.tools, self.script);
        let ran = Command::new("sh").args(["-c", &script]).current_dir(&folder).output();
        ran.unwrap().stdout == b"hello\n"
    }
}

pub fn runs_language(language: &str) -> bool {
    static ANSWERS: [OnceLock<bool>; HELLOS.len()] = [const { OnceLock::new() }; HELLOS.len()];
    let index = HELLOS.iter().position(|hello| hello.language == language);
    let index = index.unwrap_or_else(|| panic!("add a program in {language} to HELLOS"));
    *ANSWERS[index].get_or_init(|| HELLOS[index].works())
}

/// The `PATH`, with a version manager's shims last: they, and the Pythons behind them, are slow to start.
pub fn search_path() -> OsString {
    let mut folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    folders.sort_by_key(|folder| folder.ends_with("shims"));
    std::env::join_paths(folders).unwrap()
}

pub fn best_level() -> &'static str {
    static BEST: LazyLock<&str> = LazyLock::new(|| {
        ["full", "landlock"].into_iter().find(|level| allows_level(level, None)).unwrap_or("none")
    });
    &BEST
}

/// Whether the kernel gives what a level of isolation needs, to us or to another `user`.
pub fn allows_level(level: &str, user: Option<u32>) -> bool {
    let has_seccomp_filter =
        cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")));
    match level {
        "full" => has_seccomp_filter && kernel_version() >= vec![5, 14] && allows_namespaces(user),
        "landlock" => has_seccomp_filter && has_landlock(),
        "none" => true,
        _ => panic!("there is no level {level}"),
    }
}

pub fn succeeds_as(user: Option<u32>, command: &mut Command) -> bool {
    if let Some(user) = user {
        command.uid(user).gid(user);
    }
    let ran = command.current_dir("/").stdin(Stdio::null()).output();
    ran.is_ok_and(|ran| ran.status.success())
}

fn kernel_version() -> Vec<u32> {
    let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    release.trim().split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}

fn allows_namespaces(user: Option<u32>) -> bool {
    let arguments = "--map-root-user --mount --pid --ipc --net --uts --fork --mount-proc true";
    succeeds_as(user, Command::new("unshare").args(arguments.split(' ')))
}

#[cfg(target_os = "linux")]
fn has_landlock() -> bool {
    // SAFETY: with flag 1 and no ruleset, the call only returns Landlock's version.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1u32) > 0 }
}

#[cfg(not(target_os = "linux"))]
fn has_landlock() -> bool {
    false
}
