//! What the page shows when one student is opened, within that student's share of its size.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::concerns;
use super::embed::embed;
use crate::basics::text;
use crate::model::{CaseRun, Concern, Failure, FileComment, Score, ScoredProblem, ScoredStudent};
use crate::report::feedback::{Detail, ProblemFeedback, ShownComment};
use crate::report::format::StudentResult;
use crate::report::notebook::{Limits, Reading};
use crate::report::plain::sentence;
use crate::report::views;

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

pub fn embedded(result: &StudentResult) -> String {
    embed("class=\"student\"", data(&result.scored, result.class_size, true))
}

/// For the marking page, which shows the sources by itself.
pub fn student_data(student: &ScoredStudent) -> Value {
    data(student, 1, false)
}

/// A student gets one share of the page in `sharers`.
fn data(student: &ScoredStudent, sharers: usize, has_sources: bool) -> Value {
    let feedback = views::for_staff("", student, Detail::OnePerCause);
    let share = (BUDGET / sharers.max(1)).max(LEAST) / student.problems.len().max(1);
    let mut room = Room { left: 0, was_short: false };
    let mut problems = Vec::new();
    for (scored, feedback) in student.problems.iter().zip(&feedback.problems) {
        room.left += share;
        problems.push(problem(scored, feedback, &mut room, has_sources));
    }
    let notes =
        Vec::from_iter(feedback.notes.iter().map(|note| sentence(&text::shorten(note, 400))));
    let score =
        student.score_so_far().map_or(feedback.score, |it| not_final(it, student.is_held()));
    json!({
        "score": score,
        "concerns": concerns::of_student(student),
        "sum": feedback.sum,
        "notes": notes,
        "problems": problems,
        "cut": room.was_short,
    })
}

/// In order of need: the parts and the sources, a failure of each cause, each case's message, and
/// the other failures.
fn problem(
    scored: &ScoredProblem,
    feedback: &ProblemFeedback,
    room: &mut Room,
    has_sources: bool,
) -> Value {
    let mut parts = Vec::new();
    for part in feedback.settled_parts() {
        let summary = room.text(&part.summary, room.left / 8);
        parts.push(json!([part.badge.word(), part.name, part.score, summary]));
    }
    let compiler = room.text(&feedback.compiler_output, room.left / 3);
    let warnings = room.text(&feedback.compiler_warnings, room.left / 8);
    let sources = if has_sources { sources(scored, feedback, room) } else { Vec::new() };

    let mut causes = HashSet::new();
    let failed =
        scored.runs().enumerate().filter_map(|(at, run)| Some((at, run.failure_for_staff()?)));
    let (firsts, repeats): (Vec<_>, Vec<_>) =
        failed.partition(|(_, failure)| causes.insert(&failure.cause));
    let mut failures =
        Vec::from_iter(firsts.into_iter().filter_map(|(at, failure)| evidence(at, failure, room)));
    let runs = Vec::from_iter(scored.runs().map(|one| run(one, room)));
    failures.extend(repeats.into_iter().filter_map(|(at, failure)| evidence(at, failure, room)));

    // The part's own line says that it is still to be marked, and a flag why else it has no score.
    let waits = scored.waits_for_a_person();
    let flags = &scored.record.flags;
    let is_flagged = waits || flags.iter().any(|flag| flag.kind == Concern::Ungraded);
    let trouble = (!is_flagged).then_some(&feedback.trouble);
    let is_new = |note: &&String| {
        !note.is_empty() && !flags.iter().any(|flag| flag.message.for_staff().contains(*note))
    };
    let notes = trouble.into_iter().chain(&feedback.notes).filter(is_new);
    json!({
        "score": if waits { not_final(&scored.score, scored.hold.is_some()) } else { feedback.score.clone() },
        "program": feedback.program,
        "notes": Vec::from_iter(notes.map(|note| sentence(note))),
        "compiler": compiler,
        "warnings": warnings,
        "comments": Vec::from_iter(scored.comments.iter().zip(&feedback.comments).map(comment)),
        "parts": parts,
        "sources": sources,
        "runs": runs,
        "failures": failures,
    })
}

fn not_final(score: &Score, is_held: bool) -> String {
    if is_held { format!("{score}, held") } else { format!("{score} so far") }
}

fn comment((comment, shown): (&FileComment, &ShownComment)) -> Value {
    let (place, is_stale) = (&shown.within, shown.line.is_none());
    json!({ "file": comment.file, "lines": comment.lines, "place": place, "text": comment.text, "isStale": is_stale })
}

fn sources(scored: &ScoredProblem, feedback: &ProblemFeedback, room: &mut Room) -> Vec<Value> {
    let for_failures = if scored.runs().any(CaseRun::lost_points) { room.left / 3 } else { 0 };
    let mut sources = Vec::new();
    for source in &scored.record.sources {
        let most = room.left.saturating_sub(for_failures);
        let reading = feedback.notebooks.iter().find(|it| it.path == source.path);
        sources.push(match reading.and_then(|reading| notebook(reading, most, room)) {
            Some(notebook) => json!({ "path": source.path, "text": "", "notebook": notebook }),
            None => json!({ "path": source.path, "text": room.text(&source.text, most) }),
        });
    }
    sources
}

/// In at most about `most` bytes of the page. Pictures go first, and then the last cells.
fn notebook(reading: &Reading, most: usize, room: &mut Room) -> Option<Value> {
    let limits = Limits { text: most / 3, pictures: most / 2, has_colours: false };
    let mut shown = reading.set_out(limits, &mut |_| None)?;
    let (all, least_left) = (shown.cells.len(), room.left - most);
    let fits = |cell: &Value| room.left > least_left && room.take(size(&cell.to_string()));
    let cells = Vec::from_iter(shown.cells.iter().map(|cell| json!(cell)).take_while(fits));
    if cells.len() < all {
        shown.note = "Only its start fits in this page. `judge review` shows it all.".to_owned();
    }
    Some(json!({ "cells": cells, "note": shown.note }))
}

fn run(run: &CaseRun, room: &mut Room) -> Value {
    let message = Some(run.message_for_staff())
        .filter(|message| message.is_empty() || room.take(size(message)));
    json!([run.cpu_ms, run.memory_kib, message.unwrap_or_default()])
}

fn evidence(case: usize, failure: &Failure, room: &mut Room) -> Option<Value> {
    let pieces: usize =
        failure.diff.iter().flat_map(|line| &line.pieces).map(|piece| size(piece)).sum();
    let needed =
        80 + 45 * failure.diff.len() + pieces + size(&failure.message) + size(&failure.explanation);
    if !room.take(needed) {
        return None;
    }
    let explanation = failure.explanation.lines().chain(failure.staff_note.lines().take(3));
    let excerpts = failure.excerpts.iter();
    let excerpts =
        Vec::from_iter(excerpts.map(|one| (&one.heading, room.text(&one.text, room.left / 4))));
    let shown = json!({
        "excerpts": excerpts,
        "message": sentence(&failure.message),
        "explanation": Vec::from_iter(explanation.map(sentence)).join(" "),
        "output": room.text(&failure.output, room.left / 4),
        "stderr": room.text(&failure.stderr, room.left / 4),
        "diff": failure.diff,
    });
    Some(json!([case, shown]))
}
