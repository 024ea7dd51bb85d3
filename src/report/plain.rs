//! A sheet as plain text. Every line passes through [`text::inert`] on its way out.

use super::sheet::{FailureSheet, ProblemSheet, Sheet};
use crate::model::{DiffLine, Side, Verdict};
use crate::text;

/// Lines shown of an input, an output or standard error, unless all is asked for.
const BRIEF: usize = 12;

struct Page {
    text: String,
    in_full: bool,
}

/// `in_full` adds each failure's expected and actual output beside the diff.
pub fn render(sheet: &Sheet, in_full: bool) -> String {
    let mut page = Page { text: String::new(), in_full };
    page.line(0, &format!("{}: {}", sheet.title, sheet.who));
    page.line(0, &format!("Score: {}", sheet.score));
    for note in &sheet.notes {
        page.line(0, &format!("Note: {note}"));
    }
    sheet.problems.iter().for_each(|problem| page.problem(problem));
    page.text
}

/// One failure by itself, for a test report.
pub fn failure(failure: &FailureSheet) -> String {
    let mut page = Page { text: String::new(), in_full: false };
    page.failure(failure);
    page.text.trim_start().to_owned()
}

impl Page {
    fn line(&mut self, indent: usize, line: &str) {
        self.text += text::inert(&format!("{:indent$}{line}", "")).trim_end();
        self.text.push('\n');
    }

    fn block(&mut self, indent: usize, label: &str, body: &str, most: usize) {
        if body.trim().is_empty() {
            return;
        }
        self.line(indent, &format!("{label}:"));
        let (lines, most) = (body.trim_end().lines(), if self.in_full { usize::MAX } else { most });
        for line in lines.clone().take(most) {
            self.line(
                indent + 2,
                &format!("| {}", text::shorten(&line.replace('\t', "    "), 200)),
            );
        }
        if lines.count() > most {
            self.line(indent + 2, "| …");
        }
    }

    fn problem(&mut self, problem: &ProblemSheet) {
        let program = if problem.program.is_empty() {
            String::new()
        } else {
            format!("  ({})", problem.program)
        };
        self.line(0, "");
        self.line(0, &format!("{}: {}{program}", problem.name, problem.score));
        if !problem.trouble.is_empty() {
            self.line(2, &problem.trouble);
        }
        for note in &problem.notes {
            self.line(2, &format!("Note: {note}"));
        }
        self.block(2, "The compiler said", &problem.compiler_output, 40);
        let widest = |width: fn(&super::sheet::PartSheet) -> &String| {
            problem.parts.iter().map(|part| width(part).chars().count()).max()
        };
        let (name, score) =
            (widest(|part| &part.name).unwrap_or(0), widest(|part| &part.score).unwrap_or(0));
        for part in &problem.parts {
            let mut lines = part.summary.lines();
            let first = lines.next().unwrap_or_default();
            self.line(
                2,
                &format!(
                    "{}  {:name$}  {:>score$}  {first}",
                    part.mark.word(),
                    part.name,
                    part.score
                ),
            );
            lines.for_each(|line| self.line(10, &format!("| {line}")));
        }
        problem.failures.iter().for_each(|failure| self.failure(failure));
        if !problem.hidden.is_empty() {
            self.line(0, "");
            self.line(2, "Other cases, which give their verdict only:");
            problem.hidden.iter().for_each(|line| self.line(4, line));
        }
    }

    fn failure(&mut self, shown: &FailureSheet) {
        let FailureSheet { case, verdict, failure, others, command } = shown;
        self.line(0, "");
        self.line(2, &format!("{}: {}", case.name, verdict.words()));
        self.line(4, &sentence(&failure.message));
        failure.explanation.lines().for_each(|line| self.line(4, &sentence(line)));
        if !others.is_empty() {
            self.line(4, &format!("The same goes for {}.", text::list(others)));
        }
        self.block(4, "For staff", &failure.for_staff, BRIEF);
        self.block(4, "Input", &case.input, BRIEF);
        if self.in_full {
            self.block(4, "Expected", &case.golden, BRIEF);
        }
        if self.in_full || *verdict == Verdict::OutputLimit {
            self.block(4, "Actual", &failure.output, 3);
        }
        if !failure.diff.is_empty() {
            self.line(4, "Diff (- expected, + actual):");
            failure.diff.iter().for_each(|line| self.diff_line(line));
        }
        let stderr: Vec<&str> = failure.stderr.trim_end().lines().collect();
        let from = if self.in_full { 0 } else { stderr.len().saturating_sub(BRIEF) };
        self.block(4, "Standard error", &stderr[from..].join("\n"), BRIEF);
        self.line(4, &format!("To reproduce: {command}"));
    }

    fn diff_line(&mut self, line: &DiffLine) {
        let number = if line.side == Side::Gap { String::new() } else { line.number.to_string() };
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
