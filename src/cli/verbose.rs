//! `--verbose`: a line on standard error for each choice that is made, and each command that runs.

use std::fmt;

use tracing::{Event, Subscriber};
use tracing_subscriber::fmt::format::{Writer, debug_fn};
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, FormattedFields};
use tracing_subscriber::registry::{LookupSpan, Scope};

use crate::basics::{A_BUILD, A_RUN, COST, UNEXPLAINED, text};

/// Until this is called, no line is even put together.
pub fn start() {
    let values_alone = debug_fn(|line, _name, value| write!(line, "{value:?}"));
    let lines = tracing_subscriber::fmt().log_internal_errors(false).with_writer(std::io::stderr);
    lines.fmt_fields(values_alone).event_format(Line).init();
}

/// The jobs that one student has needed so far.
#[derive(Clone, Copy, Default)]
struct Cost {
    builds: usize,
    runs: usize,
}

/// `[ada > sum > sample/1] run: …`
struct Line;

impl<S, N> FormatEvent<S, N> for Line
where
    S: Subscriber + for<'s> LookupSpan<'s>,
    N: for<'w> FormatFields<'w> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<S, N>,
        mut to: Writer,
        event: &Event,
    ) -> fmt::Result {
        let mut whose = Vec::new();
        for span in context.event_scope().into_iter().flat_map(Scope::from_root) {
            if span.name() == UNEXPLAINED {
                return Ok(());
            }
            whose.extend(span.extensions().get::<FormattedFields<N>>().map(ToString::to_string));
        }
        let target = event.metadata().target();
        let cost =
            context.event_scope().and_then(|scope| scope.from_root().next()).map(|student| {
                let mut kept = student.extensions_mut();
                let mut cost = kept.remove::<Cost>().unwrap_or_default();
                cost.builds += usize::from(target == A_BUILD);
                cost.runs += usize::from(target == A_RUN);
                kept.insert(cost);
                cost
            });
        if [A_BUILD, A_RUN].contains(&target) {
            return Ok(());
        }
        let whose = if whose.is_empty() { "judge".to_owned() } else { whose.join(" > ") };
        let mut line = format!("[{whose}] {target}: ");
        if let Some(Cost { builds, runs }) = cost.filter(|_| target == COST) {
            line += &format!("{} and {} ", text::count(builds, "build"), text::count(runs, "run"));
        }
        context.format_fields(Writer::new(&mut line), event)?;
        writeln!(to, "{}", text::inert(&line))
    }
}
