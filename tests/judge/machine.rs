//! The machine's trouble is never charged to a student.
#![cfg(target_os = "linux")]

mod any_fault;
mod disturbed;
mod host;
mod outsider;
mod packages;
mod runtimes;
mod signals;
mod varies;

use crate::lab::*;

/// The problem `p`, whose one case has the input and the golden `1`. `config` goes under it.
fn one_case(config: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.p]\n{config}")).case("p/1", "1\n", "1\n");
    lab
}

/// A C program with this body, which then prints the right answer.
fn c_program(body: &str) -> String {
    let headers = ["signal", "stdio", "stdlib", "time", "unistd", "sys/wait", "sys/resource"];
    let includes: String = headers.map(|name| format!("#include <{name}.h>\n")).concat();
    format!("{includes}int main(void) {{ {body}; puts(\"1\"); }}\n")
}

/// The levels with seccomp that this machine allows.
fn isolated_levels() -> Vec<&'static str> {
    let mut levels = vec!["full", "landlock"];
    levels
        .retain(|level| need(&format!("isolation `{level}`"), machine::allows_level(level, None)));
    levels
}
