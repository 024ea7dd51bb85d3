//! The check on how often the hottest line of a Python program runs.

use serde::{Deserialize, Serialize};

use super::kind::{PartInput, PartKind};
use crate::cases::{RunTarget, as_program};
use crate::fault::Fault;
use crate::model::{Concern, Flag, Part, PartResult, Source};
use crate::settings::Limits;
use crate::sources::base_name;
use crate::text;
use crate::toolchain::{Entry, RESULT_FILE};
use crate::units::Millis;

const DRIVER: &str = include_str!("line_runs.py");

/// Counting lines makes Python several times slower.
const TRACING_COST: u64 = 4;

/// Bounds on how often the hottest line of a Python program runs.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LineRuns {
    /// The input to count on.
    input: String,
    /// No line may run more often than this.
    at_most: u64,
    /// Some line has to run more often than this.
    #[serde(default)]
    over: u64,
}

/// The line that ran most often.
#[derive(Deserialize)]
struct Hottest {
    file: String,
    line: usize,
    runs: u64,
    /// The program took the counter off.
    disturbed: bool,
}

impl PartKind for LineRuns {
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        (self.over >= self.at_most).then_some("`over` has to be less than `at_most`")
    }

    fn obstacle(&self, input: &PartInput) -> Result<Option<PartResult>, Fault> {
        Ok(input.unless_python())
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        if let Some(failure) = input.python_syntax_failure()? {
            return Ok(failure);
        }
        let hottest = match self.count(input)? {
            Ok(hottest) => hottest,
            Err(why) => return Ok(PartResult::fail(why)),
        };
        if self.is_close(hottest.runs) {
            let (name, runs) = (input.part_name, hottest.runs);
            let message = format!("{name} is a close call: the hottest line runs {runs} times");
            input.remarks.flags.push(Flag::new(Concern::CloseCall, message));
        }
        Ok(self.judge(&hottest, input.sources()))
    }
}

impl LineRuns {
    /// The count, or what the program did that left none.
    fn count(&self, input: &PartInput) -> Result<Result<Hottest, String>, Fault> {
        let settings = input.judge.settings;
        let limits =
            Limits { time: Millis(settings.limits.time.0 * TRACING_COST), ..settings.limits };
        let mut call =
            as_program(settings, &format!("{}\n", self.input.trim_end()).as_bytes().into());
        call.files.extend(settings.support.0.clone());
        call.args = vec![self.at_most.to_string()];
        call.limits = Some(limits);
        call.collect = vec![RESULT_FILE.to_owned()];
        call.spill = true;

        let program = input.program.behind_driver(Entry { driver: DRIVER, function: "" });
        let outcome = program.run(&call)?;
        let target = RunTarget::driven(&program);
        if let Some((_, failure)) = target.failure_verdict(limits, &outcome, input.sources()) {
            return Ok(Err(failure.message));
        }
        let report = outcome.file(RESULT_FILE).and_then(|json| serde_json::from_slice(json).ok());
        Ok(report.ok_or("the program ended in a way that left no count of its lines".to_owned()))
    }

    fn judge(&self, hottest: &Hottest, sources: &[Source]) -> PartResult {
        let LineRuns { at_most, over, .. } = self;
        let input = text::shorten(self.input.trim(), 30);
        let line = hottest.describe(sources);
        let runs = hottest.runs;
        if runs > *at_most {
            PartResult::fail(format!(
                "{line} runs more than {at_most} times on the input `{input}`"
            ))
        } else if hottest.disturbed {
            PartResult::fail(
                "the program replaces Python's trace function, so its lines cannot be counted",
            )
        } else if runs <= *over {
            PartResult::fail(format!(
                "no line runs more than {over} times on the input `{input}`, so there is no search; \
                 the most is {runs}"
            ))
        } else {
            PartResult::pass(format!(
                "the hottest, {line}, runs {runs} times of the {at_most} allowed"
            ))
        }
    }

    /// Whether a count is so near a bound that a person should see what the program does.
    fn is_close(&self, runs: u64) -> bool {
        (self.at_most / 5 * 4..=self.at_most).contains(&runs)
            || self.over > 0 && (self.over / 5 * 4..=self.over * 10).contains(&runs)
    }
}

impl Hottest {
    fn describe(&self, sources: &[Source]) -> String {
        let source = sources.iter().find(|source| base_name(&source.path) == self.file);
        let code = source.and_then(|source| source.text.lines().nth(self.line.checked_sub(1)?));
        let code = text::shorten(code.unwrap_or_default().trim(), 60);
        format!("line {} of {} (`{code}`)", self.line, text::shorten(&self.file, 80))
    }
}
