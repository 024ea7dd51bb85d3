//! Feedback as plain text. Every line passes through [`text::inert`] on its way out.

use super::feedback::{BriefFailure, Detail, Feedback, ProblemFeedback, ShownFailure, SumLine};
use super::format::FeedbackFormat;
use super::notebook::Reading;
use super::views::{self, StudentView};
use crate::basics::text;
use crate::model::{DiffLine, DiffSide, ScoredStudent, Verdict};

pub const FORMAT: FeedbackFormat = FeedbackFormat { extension: "txt", render: for_student };

/// Lines shown of an input, an output or standard error, unless all is asked for.
const BRIEF: usize = 12;

struct Page {
    text: String,
    in_full: bool,
}

pub fn for_student(view: &StudentView) -> String {
    render(view, false)
}

/// What an instructor reads of one student: every failure, hidden ones too.
pub fn for_staff(title: &str, student: &ScoredStudent) -> String {
    render(&views::for_staff(title, student, Detail::EveryFailure), true)
}

/// `in_full` adds each failure's expected and actual output beside the diff.
fn render(feedback: &Feedback, in_full: bool) -> String {
    let mut page = Page { text: String::new(), in_full };
    page.line(0, &format!("{}: {}", feedback.title, feedback.who));
    page.line(0, &format!("Score: {}", feedback.score));
    page.sum(&feedback.sum);
    for note in feedback.flags.iter().chain(&feedback.notes) {
        page.line(0, &format!("Note: {note}"));
    }
    if !feedback.to_fix.is_empty() {
        page.line(0, "");
        page.line(0, "What to fix first:");
    }
    for (number, fix) in (1..).zip(&feedback.to_fix) {
        page.line(2, &format!("{number}. {fix}"));
    }
    feedback.problems.iter().for_each(|problem| page.problem(problem));
    page.text
}

/// Some lines, and then the problems.
pub fn under_heading(lines: &[String], problems: &[ProblemFeedback]) -> String {
    let mut page = Page { text: String::new(), in_full: false };
    lines.iter().for_each(|line| page.line(0, line));
    problems.iter().for_each(|problem| page.problem(problem));
    page.text
}

/// One failure by itself, for a test report.
pub fn failure(failure: &ShownFailure) -> String {
    let mut page = Page { text: String::new(), in_full: false };
    page.failure(failure);
    page.text.trim_start().to_owned()
}

impl Page {
    fn line(&mut self, indent: usize, line: &str) {
        self.text += text::inert(&format!("{:indent$}{line}", "")).trim_end();
        self.text.push('\n');
    }

    fn quoted_line(&mut self, indent: usize, line: &str) {
        self.line(indent, &format!("| {}", text::shorten(&line.replace('\t', "    "), 200)));
    }

    fn block(&mut self, indent: usize, label: &str, body: &str, most: usize) {
        if body.trim().is_empty() {
            return;
        }
        self.line(indent, &format!("{label}:"));
        let lines = body.trim_end().lines();
        let most = if self.in_full { usize::MAX } else { most };
        lines.clone().take(most).for_each(|line| self.quoted_line(indent + 2, line));
        if lines.count() > most {
            self.line(indent + 2, "| …");
        }
    }

    fn sum(&mut self, lines: &[SumLine]) {
        let width = lines.iter().map(|line| line.points.len()).max().unwrap_or(0);
        for SumLine { words, points } in lines {
            self.line(2, &format!("{points:>width$}  {words}"));
        }
    }

    fn problem(&mut self, problem: &ProblemFeedback) {
        let program = if problem.program.is_empty() {
            String::new()
        } else {
            format!("  ({})", problem.program)
        };
        self.line(0, "");
        let colon = if problem.score.is_empty() { "" } else { ": " };
        self.line(0, &format!("{}{colon}{}{program}", problem.name, problem.score));
        if !problem.trouble.is_empty() {
            self.line(2, &problem.trouble);
        }
        for note in &problem.notes {
            self.line(2, &format!("Note: {note}"));
        }
        self.block(2, "The compiler said", &problem.compiler_output, 40);
        self.block(2, "The compiler warned", &problem.compiler_warnings, BRIEF);
        let width = |text: &str| text.chars().count();
        let name = problem.settled_parts().map(|part| width(&part.name)).max().unwrap_or(0);
        let score = problem.settled_parts().map(|part| width(&part.score)).max().unwrap_or(0);
        for part in problem.settled_parts() {
            let mut lines = part.summary.lines();
            let first = lines.next().unwrap_or_default();
            let (badge, title, points) = (part.badge.word(), &part.name, &part.score);
            self.line(2, &format!("{badge}  {title:name$}  {points:>score$}  {first}"));
            lines.for_each(|line| self.line(10, &format!("| {line}")));
        }
        problem.failures.in_full.iter().for_each(|failure| self.failure(failure));
        self.in_short("More failures", &problem.failures.brief);
        self.in_short("Hidden cases, which give their cause only", &problem.failures.hidden);
        problem.notebooks.iter().for_each(|notebook| self.by_cell(notebook));
        for comment in &problem.comments {
            self.line(0, "");
            self.line(2, &format!("Comment on {}:", comment.place()));
            comment.code.lines().for_each(|line| self.quoted_line(4, line));
            comment.text.lines().for_each(|line| self.line(4, line));
        }
    }

    /// Which test stands in which cell. A cell's own failure has a note already.
    fn by_cell(&mut self, notebook: &Reading) {
        let mut lines = Vec::new();
        for (cell, results) in &notebook.results {
            let named = results.iter().filter(|result| !result.name.is_empty());
            lines.extend(named.map(|it| format!("cell {cell}: {}  {}", it.badge, it.name)));
        }
        if !lines.is_empty() {
            self.line(0, "");
            self.line(2, &format!("By cell of {}, counting every cell:", notebook.path));
        }
        lines.iter().for_each(|line| self.line(4, line));
    }

    fn in_short(&mut self, heading: &str, failures: &[BriefFailure]) {
        if !failures.is_empty() {
            self.line(0, "");
            self.line(2, &format!("{heading}:"));
        }
        failures.iter().for_each(|failure| self.line(4, &failure.line()));
    }

    fn failure(&mut self, shown: &ShownFailure) {
        let ShownFailure { case, text: case_text, verdict, failure, others, command, .. } = shown;
        self.line(0, "");
        self.line(2, &format!("{}: {}", case, verdict.words()));
        self.line(4, &sentence(&failure.message));
        failure.explanation.lines().for_each(|line| self.line(4, &sentence(line)));
        if !others.is_empty() {
            self.line(4, &format!("The same goes for {}.", text::list(others)));
        }
        self.block(4, "For staff", &failure.staff_note, BRIEF);
        self.block(4, "Input", &case_text.input, BRIEF);
        if self.in_full {
            self.block(4, "Expected", &case_text.golden, BRIEF);
        }
        if self.in_full || *verdict == Verdict::OutputLimit {
            self.block(4, "Actual", &failure.output, 3);
        }
        if !failure.diff.is_empty() {
            self.line(4, "Diff (- expected, + actual):");
            failure.diff.iter().for_each(|line| self.diff_line(line));
        }
        for excerpt in &failure.excerpts {
            self.block(4, &excerpt.heading, &excerpt.text, usize::MAX);
        }
        // The first error is at its start, and the one that ended the program at its end.
        let mut stderr: Vec<&str> = failure.stderr.trim_end().lines().collect();
        if !self.in_full && stderr.len() > BRIEF + BRIEF / 2 {
            stderr.splice(BRIEF / 2..stderr.len() - BRIEF + 1, ["…"]);
        }
        self.block(4, "Standard error", &stderr.join("\n"), usize::MAX);
        self.line(4, &format!("To reproduce: {command}"));
    }

    fn diff_line(&mut self, line: &DiffLine) {
        let number =
            if line.side == DiffSide::Gap { String::new() } else { line.number.to_string() };
        self.line(4, &format!("{number:>5} {} {}", line.side.sign(), line.pieces.concat()));
    }
}

/// With a full stop, and a capital unless it starts with something like a file's name.
pub fn sentence(clause: &str) -> String {
    let mut capital = clause.trim().to_owned();
    let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    if let Some(first) =
        capital.split(' ').next().is_some_and(is_word).then(|| capital.get_mut(..1)).flatten()
    {
        first.make_ascii_uppercase();
    }
    if capital.ends_with(['.', '?', '!']) { capital } else { capital + "." }
}
