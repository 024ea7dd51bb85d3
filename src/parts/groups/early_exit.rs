//! Tells whether the staff's command ran to its end, or the student's code ended it with code 0.
//!
//! An exit code does not say who gave it. So the command is run again with the student's own exits
//! giving another code: if that shows, one of them was taken.

use regex::regex;
use tracing::info;

use crate::basics::Fault;
use crate::files::{File, is_header};
use crate::settings::{Language, Rules};
use crate::syntax;
use crate::toolchain::{Program, Sources};

/// What the student's exits give in that run.
const OTHER_CODE: u8 = 97;

pub const DOUBT: &str =
    "its own call of `exit` ends the command with code 0, so the tests may not have run";

/// Whether any code of the staff's may run in the student's process. If the work is a whole program
/// that the command only starts, its exit cuts nothing short.
pub fn may_share_a_process(sources: &Sources, command: &[String]) -> bool {
    let language = &sources.language;
    let loads_it = |text: &str| {
        regex!(r"(python[\d.]*|node|ruby) +-[cemr]|pytest|(^|[;\s])(source|\.) ").is_match(text)
    };
    language.build_uses("{out}") && !syntax::is_program(language, &sources.files[0].text())
        || loads_it(&command.join(" "))
        || sources
            .provided()
            .iter()
            .any(|file| language.reads(file.extension()) || loads_it(&file.text()))
}

/// The program with those exits changed, or None if it has none.
pub fn with_loud_exits<'a>(program: &Program<'a>) -> Option<Program<'a>> {
    let mut sources = program.sources.clone();
    let mut has_any = false;
    for file in sources.files.iter_mut().filter(|file| is_code(file, program.language())) {
        if let Some(text) = syntax::with_exit_code(program.language(), &file.text(), OTHER_CODE) {
            file.bytes = text.into_bytes().into();
            has_any = true;
        }
    }
    if has_any {
        info!(target: "confirm", "the work can exit with code 0, so the command is run again with another code there");
    }
    has_any.then(|| program.beside(&sources))
}

/// Whether work that exits as soon as it is loaded would pass too. If not, the command looks at more
/// than the exit code, as when it starts the student's program and reads the output.
pub fn would_pass<'a>(
    program: &Program<'a>,
    passes: impl FnOnce(&Program<'a>) -> Result<bool, Fault>,
) -> Result<bool, Fault> {
    let Some(sources) = exiting_at_once(&program.sources) else { return Ok(true) };
    info!(target: "confirm", "one of its exits is taken, so the command is tried on work that exits at once");
    passes(&program.beside(&sources))
}

fn exiting_at_once(sources: &Sources) -> Option<Sources> {
    let main = sources.files[0].text();
    let text = match sources.language.rules? {
        Rules::Python => "import os\nos._exit(0)\n".to_owned(),
        Rules::Javascript => format!("process.exit(0);\n{}", main.replace("#!", "//")),
        Rules::Ruby => "exit!(0)\n".to_owned(),
        Rules::Shell => "#!/bin/sh\nexit 0\n".to_owned(),
        Rules::C | Rules::Cpp => format!(
            "{main}\n#include <unistd.h>\n\
             __attribute__((constructor)) static void judge_leaves(void) {{ _exit(0); }}\n"
        ),
        _ => return None,
    };
    let mut sources = sources.clone();
    sources.files[0].bytes = text.into_bytes().into();
    Some(sources)
}

fn is_code(file: &File, language: &Language) -> bool {
    language.reads(file.extension()) || is_header(&file.path)
}
