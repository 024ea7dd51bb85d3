//! Makes `exit(0)` and `_exit(0)` end a program as `return 0` from `main` does.
//!
//! A leak checker takes a pointer on the stack for a use of the block, and does not run at all
//! after `_exit`. `pthread_exit` in the main thread unwinds the stack, destructors and all, and then
//! exits with 0.

use crate::files::{File, is_header};
use crate::syntax;
use crate::toolchain::Sources;

/// It includes no header, since a source may have macros to define before its first.
const PREAMBLE: &str = "#ifndef JUDGE_EXIT
#define JUDGE_EXIT
extern void judge_real_exit(int) __asm__(\"exit\") __attribute__((noreturn));
extern void judge_unwind(void *) __asm__(\"pthread_exit\") __attribute__((noreturn));
__attribute__((noreturn)) static void judge_exit(int code) { if (code) judge_real_exit(code); judge_unwind(0); }
#endif
#line 1
";

/// The ways to end a program while its variables are still in use.
const EXITS: &[&str] = &["exit", "_exit", "_Exit", "quick_exit", "err", "errx", "error"];

/// After these, a process may end while another, or another thread, goes on with its memory.
const SPLITS: &[&str] = &["fork", "vfork", "pthread_create", "thrd_create", "detach"];

/// The same sources, with the student's exits changed.
pub fn as_returns(sources: &Sources) -> Sources {
    let mut changed = sources.clone();
    for file in changed.files.iter_mut().filter(|file| is_code(sources, file)) {
        if let Some(text) =
            syntax::with_exits_calling(&sources.language, &file.text(), "judge_exit")
        {
            file.bytes = format!("{PREAMBLE}{text}").into_bytes().into();
        }
    }
    changed
}

pub fn may_exit(sources: &Sources) -> bool {
    calls_any(sources, EXITS)
}

pub fn may_split(sources: &Sources) -> bool {
    calls_any(sources, SPLITS)
}

fn calls_any(sources: &Sources, names: &[&str]) -> bool {
    let mut all =
        sources.files.iter().chain(sources.provided()).filter(|file| is_code(sources, file));
    all.any(|file| {
        let source = file.text();
        names.iter().any(|name| syntax::calls(&sources.language, &source, name))
    })
}

fn is_code(sources: &Sources, file: &File) -> bool {
    sources.language.reads(file.extension()) || is_header(&file.path)
}
