//! One run under a memory tool: how it is set up, and what its log says.

use crate::basics::{Fault, MIB, Millis, Size};
use crate::model::Source;
use crate::parts::memory_error;
use crate::sandbox::{Ending, Outcome};
use crate::settings::Limits;
use crate::toolchain::{Call, MEMORY_LOGS, MemoryTool, Program, overrun};

#[derive(Clone, Copy, Default)]
pub struct Watch {
    pub tool: MemoryTool,
    /// A block that the stack points to is no leak. Once `main` has returned, such a pointer is a leftover.
    pub spares_the_stack: bool,
    /// A block that a global points to is one.
    pub counts_globals: bool,
    /// The quick way of tracing an allocation stops within the C library, as in `getline`.
    pub has_whole_traces: bool,
}

/// What one run shows. Its output plays no part.
pub enum Seen {
    /// It was searched for leaks at its end, and has none.
    Clean,
    /// It has no error, but ended in a way that skips that search.
    Unsearched,
    /// In words for the student.
    Flaw(String),
}

impl Watch {
    /// The call with the tool's settings, and with room for what the tool costs.
    pub fn on(self, mut call: Call) -> Call {
        let limits = call.limits.unwrap_or_default();
        let slower = if self.tool == MemoryTool::Valgrind { 40 } else { 10 };
        call.limits = Some(Limits {
            time: Millis(limits.time.0 * slower + 2000),
            memory: Size(limits.memory.0 * 3 + 256 * MIB),
            ..limits
        });
        let [stack, globals, quick] =
            [self.spares_the_stack, !self.counts_globals, !self.has_whole_traces].map(u8::from);
        let of_errors = format!(
            "log_path={{case}}/{MEMORY_LOGS}/log:detect_leaks=1:allocator_may_return_null=1:atexit=1:\
             detect_stack_use_after_return=1:quarantine_size_mb=64:fast_unwind_on_malloc={quick}"
        );
        let of_leaks = format!("use_stacks={stack}:use_registers={stack}:use_globals={globals}");
        call.env.push(("ASAN_OPTIONS".to_owned(), of_errors));
        call.env.push(("LSAN_OPTIONS".to_owned(), of_leaks));
        call.folders.push(MEMORY_LOGS.to_owned());
        call.collect.push(MEMORY_LOGS.to_owned());
        call.spill = true;
        call
    }

    pub fn read(
        self,
        program: &Program,
        call: &Call,
        outcome: &Outcome,
        sources: &[Source],
    ) -> Result<Seen, Fault> {
        let log = log_of(outcome);
        let error = if self.counts_globals {
            memory_error::describe_unfreed(&log, sources)
        } else {
            memory_error::describe(&log, sources)
        };
        if let Some(error) = error {
            return Ok(Seen::Flaw(format!("there is {error}")));
        }
        if log.contains("LeakSanitizer has encountered a fatal error")
            || log.contains("Can't open /proc/")
        {
            let why = "the leak checker cannot watch a program that `run` does not start itself, except at isolation `full`";
            return Err(Fault::Toolchain(why.to_owned()));
        }
        let was_searched =
            self.tool == MemoryTool::Valgrind || log.contains("AddressSanitizer exit stats");
        Ok(match outcome.ending {
            Ending::Exit(_) if was_searched => Seen::Clean,
            Ending::Exit(_) => Seen::Unsearched,
            Ending::Signal(_) => {
                Seen::Flaw("the program crashes, so its use of memory cannot be checked".to_owned())
            }
            Ending::Over(limit) => {
                Seen::Flaw(format!("the program {}", overrun(limit, &program.limits_of(call))))
            }
        })
    }
}

pub fn log_of(outcome: &Outcome) -> String {
    let logs = outcome.files.iter().filter(|file| file.path.starts_with(MEMORY_LOGS));
    logs.map(|file| String::from_utf8_lossy(&file.bytes)).collect::<Vec<_>>().join("== \n")
}
