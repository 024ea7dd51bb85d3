//! The check on how much a Python program searches, by how often its lines run.

use serde::Deserialize;

use super::kind::{PartInput, PartKind};
use crate::basics::{Fault, Millis, text};
use crate::cases::{RunTarget, as_program};
use crate::files::base_name;
use crate::model::{Cause, Concern, Failure, Flag, Part, PartResult, Risk, Source};
use crate::settings::{Case, Group, Limits};
use crate::syntax::{self, Outline};
use crate::toolchain::RESULT_FILE;

const DRIVER: &str = include_str!("line_runs.py");

/// Counting lines makes Python several times slower.
const TRACING_COST: u64 = 4;

/// The counter shares the program's process, where these names lead to it.
const WAYS_TO_THE_COUNTER: &[&str] =
    &["JUDGE_RESULT", "judge_harness", "settrace", "gettrace", "f_trace"];

/// Bounds on how often the hottest line of a Python program runs.
#[derive(Clone, Debug, Deserialize)]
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
    /// The most items that may be taken, in all, from the permutations, combinations and products
    /// of `itertools`.
    items_at_most: Option<u64>,
    /// A program is flagged if its turns of loops and its calls add up to more than this.
    flag_steps_over: Option<u64>,
    /// A larger input, on which any real search goes past `at_most` or `items_at_most`.
    grows_on: Option<String>,
}

/// What the driver counted in one run.
#[derive(Deserialize)]
struct Count {
    lines: Vec<Counted>,
    /// Taken from `itertools`.
    items: u64,
    /// Turns of loops and calls, also in code given to `eval`.
    steps: u64,
    /// The program took the counter off.
    disturbed: bool,
}

#[derive(Deserialize)]
struct Counted {
    file: String,
    line: usize,
    runs: u64,
}

impl PartKind for LineRuns {
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        if self.grows_on.as_ref().is_some_and(|larger| larger.trim() == self.input.trim()) {
            return Some("`grows_on` has to be a larger input than `input`");
        }
        (self.over >= self.at_most).then_some("`over` has to be less than `at_most`")
    }

    fn obstacle(&self, input: &PartInput) -> Result<Option<PartResult>, Fault> {
        Ok(input.unless_python())
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault> {
        if let Some(failure) = input.python_syntax_failure()? {
            return Ok(failure);
        }
        let count = match self.count(input, &self.input, None)? {
            Ok(count) => count,
            Err(failure) => {
                input.blame(failure.cause);
                return Ok(PartResult::fail(failure.message));
            }
        };
        let runs = count.most_runs();
        if self.is_close(runs) {
            let doubt = format!("is a close call: the hottest line runs {runs} times");
            flag(input, Concern::CloseCall, &doubt);
        }
        if let Some(why) = self.excess(&count, input.sources()).or(self.shortfall(&count)) {
            if runs <= self.over {
                let uncalled = syntax::uncalled_start(input.language(), &input.sources()[0].text);
                uncalled.into_iter().for_each(|name| input.blame(Cause::NeverCalled(name)));
            }
            return Ok(PartResult::fail(why));
        }
        if let Some(why) = self.examine_for_padding(input, &count)? {
            return Ok(PartResult::fail(why));
        }
        self.flag_hidden_work(input, &count);
        let line = count.describe_hottest(input.sources());
        let at_most = self.at_most;
        Ok(PartResult::pass(format!(
            "no line runs more than the {at_most} times allowed; the most is {runs}, at {line}"
        )))
    }
}

impl LineRuns {
    /// The count on some standard input, or what the program did that left none.
    fn count(
        &self,
        input: &PartInput,
        stdin: &str,
        most_steps: Option<u64>,
    ) -> Result<Result<Count, Failure>, Fault> {
        let settings = input.judge.settings;
        let limits =
            Limits { time: Millis(settings.limits.time.0 * TRACING_COST), ..settings.limits };
        let mut call = as_program(settings, &format!("{}\n", stdin.trim_end()).as_bytes().into());
        call.files.extend(settings.support.clone());
        let bounds = serde_json::json!({ "runs": self.at_most, "items": self.items_at_most, "steps": most_steps });
        call.args = vec![bounds.to_string()];
        call.limits = Some(limits);
        call.collect = vec![RESULT_FILE.to_owned()];
        call.spill = true;

        let program = input.program.watched_by(DRIVER);
        let outcome = program.run(&call)?;
        let target = RunTarget::driven(&program);
        let group = Group { limits, ..Group::default() };
        if let Some((_, failure)) =
            target.failure_verdict(&group, &Case::default(), &outcome, input.sources())
        {
            return Ok(Err(failure));
        }
        let report = outcome.file(RESULT_FILE).and_then(|json| serde_json::from_slice(json).ok());
        let lack = "the program ended in a way that left no count of its lines";
        Ok(report.ok_or_else(|| Failure::new(Cause::NoResult, lack)))
    }

    /// The upper bound that a count is past, in words.
    fn excess(&self, count: &Count, sources: &[Source]) -> Option<String> {
        let input = shown(&self.input);
        if count.most_runs() > self.at_most {
            let (line, at_most) = (count.describe_hottest(sources), self.at_most);
            return Some(format!(
                "the program does too much work: a line runs more than {at_most} times on the input \
                 `{input}`\nThe first to get there is {line}, which may well be right. Cut down how \
                 often it is reached."
            ));
        }
        let limit = self.items_at_most.filter(|limit| count.items > *limit)?;
        Some(format!(
            "the program takes more than {limit} items from itertools on the input `{input}`"
        ))
    }

    /// Why a count shows no search, in words.
    fn shortfall(&self, count: &Count) -> Option<String> {
        if count.disturbed {
            let why =
                "the program replaces Python's trace function, so its lines cannot be counted";
            return Some(why.to_owned());
        }
        let (over, runs, input) = (self.over, count.most_runs(), shown(&self.input));
        (runs <= over).then(|| {
            format!(
                "no line runs more than {over} times on the input `{input}`, so there is no search; \
                 the most is {runs}"
            )
        })
    }

    /// A search tests what it tries, and has more to try on a larger input. A program that shows
    /// neither sign fails, for the reason returned. An honest one may lack either, and is held.
    fn examine_for_padding(
        &self,
        input: &mut PartInput,
        count: &Count,
    ) -> Result<Option<String>, Fault> {
        let Some(larger) = &self.grows_on else { return Ok(None) };
        // A search in code given to `eval` has no lines to stop it by.
        let most_steps = self.at_most.max(count.steps).saturating_mul(2);
        let grows = self.count(input, larger, Some(most_steps))?.is_ok_and(|count| {
            count.steps > most_steps || self.excess(&count, input.sources()).is_some()
        });
        let stays_small = format!("its search does not grow on the input `{}`", shown(larger));
        let is_idle = format!("no line that runs more than {} times tests anything", self.over);
        let doubt = match (grows, count.tests_on_a_busy_line(self.over, input)) {
            (true, true) => return Ok(None),
            (false, false) => {
                let larger = shown(larger);
                return Ok(Some(format!(
                    "{is_idle}, and the work does not grow on the input `{larger}`, so there is \
                     no search"
                )));
            }
            (false, true) => stays_small,
            (true, false) => is_idle,
        };
        let doubt = format!(
            "passed, but the program may hold its answers, or suit one input only: {doubt}"
        );
        hold(input, Concern::HardCoded, &doubt);
        Ok(None)
    }

    /// Holds the score at any sign that a program does more than its hottest line shows.
    fn flag_hidden_work(&self, input: &mut PartInput, count: &Count) {
        if self.flag_steps_over.is_some_and(|limit| count.steps > limit) {
            let steps = count.steps;
            let doubt = format!(
                "passed, but the work may only be spread over many lines: the program's loops and \
                 calls take {steps} steps in all"
            );
            hold(input, Concern::CloseCall, &doubt);
        }
        if let Some(name) = way_to_the_counter(input) {
            let doubt = format!("passed, but the count may be forged: the source names `{name}`");
            hold(input, Concern::HardCoded, &doubt);
        }
    }

    /// Whether a count is so near a bound that a person should see what the program does.
    fn is_close(&self, runs: u64) -> bool {
        (self.at_most / 5 * 4..=self.at_most).contains(&runs)
            || self.over > 0 && (self.over / 5 * 4..=self.over * 10).contains(&runs)
    }
}

fn shown(stdin: &str) -> String {
    text::shorten(stdin.trim(), 30)
}

fn flag(input: &mut PartInput, concern: Concern, doubt: &str) {
    input.remarks.flags.push(Flag::new(concern, format!("{} {doubt}", input.part_name)));
}

fn hold(input: &mut PartInput, concern: Concern, doubt: &str) {
    input.hold(concern, Risk::TooHigh, format!("{} {doubt}", input.part_name));
}

fn way_to_the_counter(input: &PartInput) -> Option<&'static str> {
    input.sources().iter().find_map(|source| {
        let outline = Outline::of(input.language(), &source.text);
        WAYS_TO_THE_COUNTER
            .iter()
            .copied()
            .filter(|way| outline.modules().any(|name| name == *way))
            .min()
    })
}

impl Count {
    /// The first of the lines that ran most often.
    fn hottest(&self) -> Option<&Counted> {
        self.lines.iter().rev().max_by_key(|line| line.runs)
    }

    fn most_runs(&self) -> u64 {
        self.hottest().map_or(0, |line| line.runs)
    }

    fn describe_hottest(&self, sources: &[Source]) -> String {
        let Some(hottest) = self.hottest() else { return "no line".to_owned() };
        let source = sources.iter().find(|source| hottest.is_in(source));
        let code = source.and_then(|source| source.text.lines().nth(hottest.line.checked_sub(1)?));
        let code = text::shorten(code.unwrap_or_default().trim(), 60);
        format!("line {} of {} (`{code}`)", hottest.line, text::shorten(&hottest.file, 80))
    }

    /// A line whose source cannot be found gets the benefit of the doubt.
    fn tests_on_a_busy_line(&self, over: u64, input: &PartInput) -> bool {
        let mut busy: Vec<&Counted> = self.lines.iter().filter(|line| line.runs > over).collect();
        for source in input.sources() {
            let testing = syntax::lines_that_test(input.language(), &source.text);
            if busy.iter().any(|line| line.is_in(source) && testing.contains(&line.line)) {
                return true;
            }
        }
        busy.retain(|line| !input.sources().iter().any(|source| line.is_in(source)));
        !busy.is_empty()
    }
}

impl Counted {
    fn is_in(&self, source: &Source) -> bool {
        base_name(&source.path) == self.file
    }
}
