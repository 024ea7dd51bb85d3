//! What the page shows when one student is opened, within that student's share of its size.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::embed;
use crate::model::{Failure, Graded, GradedProblem, Rubric, Verdict};
use crate::report::plain::sentence;
use crate::report::sheet::{ProblemSheet, Sheet};
use crate::text;

/// What all the students' details may add to the page, and the least that each one gets.
const BUDGET: usize = 10_000_000;
const LEAST: usize = 4000;

struct Room {
    left: usize,
    was_short: bool,
}

impl Room {
    /// Whether something of this size fits.
    fn take(&mut self, size: usize) -> bool {
        let fits = size <= self.left;
        self.left -= if fits { size } else { 0 };
        self.was_short |= !fits;
        fits
    }

    /// As much of a text as fits in `most` bytes of the page.
    fn text(&mut self, text: &str, most: usize) -> String {
        let most = most.min(self.left);
        let kept = text::excerpt(
            text.as_bytes(),
            (text.len() as u64 * most as u64 / size(text) as u64) as usize,
        );
        self.was_short |= kept != text;
        self.left = self.left.saturating_sub(size(&kept));
        kept
    }
}

/// About how many bytes a text takes once it is escaped.
fn size(text: &str) -> usize {
    let cost = |byte: u8| match byte {
        b'\n' | b'"' | b'\\' | b'\t' => 2,
        b'<' | ..b' ' | 0x7f => 6,
        0x80.. => 3,
        _ => 1,
    };
    text.bytes().map(cost).sum::<usize>() + 3
}

pub fn student(rubric: &Rubric, graded: &Graded, class_size: usize) -> String {
    let sheet = Sheet::for_staff(rubric, graded, true);
    let mut room = Room { left: 0, was_short: false };
    let share = (BUDGET / class_size.max(1)).max(LEAST) / graded.problems.len().max(1);
    let each = |(graded, sheet)| {
        room.left += share;
        problem(graded, sheet, &mut room)
    };
    let problems: Vec<Value> = graded.problems.iter().zip(&sheet.problems).map(each).collect();
    let notes: Vec<String> =
        sheet.notes.iter().map(|note| sentence(&text::shorten(note, 400))).collect();
    embed(
        "class=\"student\"",
        json!({ "score": sheet.score, "notes": notes, "problems": problems, "cut": room.was_short }),
    )
}

/// In order of need: the parts and the sources, a failure of each cause, each case's message, and
/// the other failures.
fn problem(graded: &GradedProblem, sheet: &ProblemSheet, room: &mut Room) -> Value {
    let work = &graded.work;
    let parts = sheet.parts.iter().map(|part| {
        json!([part.mark.word(), part.name, part.score, room.text(&part.summary, room.left / 8)])
    });
    let parts: Vec<Value> = parts.collect();
    let compiler = room.text(&work.compiler_output, room.left / 3);
    let for_failures =
        if work.cases.iter().any(|run| run.failure.is_some()) { room.left / 3 } else { 0 };
    let source = |source: &crate::model::Source| json!({ "path": source.path, "text": room.text(&source.text, room.left.saturating_sub(for_failures)) });
    let sources: Vec<Value> = work.sources.iter().map(source).collect();

    let ran = work.cases.iter().enumerate().filter(|(_, run)| run.verdict != Verdict::Skipped);
    let mut causes = HashSet::new();
    let failed = ran.filter_map(|(at, run)| Some((at, run.failure.as_deref()?)));
    let (firsts, repeats): (Vec<_>, Vec<_>) =
        failed.partition(|(_, failure)| causes.insert(&failure.cause));
    let mut failures: Vec<Value> =
        firsts.into_iter().filter_map(|(at, failure)| evidence(at, failure, room)).collect();
    let message = |message: &'_ str, room: &mut Room| {
        if message.is_empty() || room.take(size(message)) {
            message.to_owned()
        } else {
            String::new()
        }
    };
    let runs: Vec<Value> = work
        .cases
        .iter()
        .map(|run| json!([run.cpu_ms, run.memory_kib, message(run.message(), room)]))
        .collect();
    failures.extend(repeats.into_iter().filter_map(|(at, failure)| evidence(at, failure, room)));

    let notes: Vec<String> = [&sheet.trouble]
        .into_iter()
        .chain(&sheet.notes)
        .filter(|note| !note.is_empty())
        .map(|note| sentence(note))
        .collect();
    json!({
        "score": sheet.score, "program": sheet.program, "notes": notes, "compiler": compiler,
        "parts": parts, "sources": sources, "runs": runs, "failures": failures,
    })
}

fn evidence(case: usize, failure: &Failure, room: &mut Room) -> Option<Value> {
    let diff: usize = failure
        .diff
        .iter()
        .map(|line| 45 + line.pieces.iter().map(|piece| size(piece)).sum::<usize>())
        .sum();
    room.take(80 + diff + size(&failure.message) + size(&failure.explanation)).then(|| {
        let [output, stderr] = [&failure.output, &failure.stderr].map(|text| room.text(text, room.left / 4));
        let explanation = failure.explanation.lines().chain(failure.for_staff.lines().take(3)).map(sentence).collect::<Vec<_>>().join(" ");
        let message = sentence(&failure.message);
        json!([case, { "message": message, "explanation": explanation, "output": output, "stderr": stderr, "diff": failure.diff }])
    })
}
