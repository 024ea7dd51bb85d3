//! GitHub Actions: annotations and the step summary, within the runner's limits.

use super::feedback::{Badge, ProblemFeedback};
use super::overview::{Attention, Overview, Row};
use super::plain;
use super::views::StudentView;
use crate::basics::text;
use crate::model::{ClassRecord, Concern};

/// The runner shows ten annotations of each level, and cuts a message at 4096 characters.
const MOST_ANNOTATIONS: usize = 10;
const LONGEST_MESSAGE: usize = 1300;

/// It rejects the whole summary of a step if that is over 1 MiB.
pub const LARGEST_SUMMARY: usize = 1_000_000;

pub struct Step {
    /// Workflow commands, one to a line.
    pub annotations: String,
    /// Markdown, in pieces that each stand alone, so that it can be cut between them.
    pub summary: Vec<String>,
}

fn annotation(level: &str, file: Option<&str>, title: &str, message: &str) -> String {
    let escape = |text: &str| text::inert_block(text).replace('%', "%25").replace('\n', "%0A");
    let property =
        |text: &str| escape(&text::shorten(text, 200)).replace(':', "%3A").replace(',', "%2C");
    let file = file.map_or(String::new(), |file| format!("file={},", property(file)));
    format!(
        "::{level} {file}title={}::{}\n",
        property(title),
        escape(&text::shorten(&text::inert_block(message), LONGEST_MESSAGE))
    )
}

/// Text that Markdown shows as it is, even in a table.
fn literal(text: &str) -> String {
    let spell = |c: char| {
        if c.is_ascii_punctuation() && !"/,.%".contains(c) {
            format!("&#{};", c as u8)
        } else {
            c.to_string()
        }
    };
    text::inert(text).chars().map(spell).collect()
}

fn row(cells: &[&str]) -> String {
    format!("| {} |\n", cells.iter().map(|cell| literal(cell)).collect::<Vec<_>>().join(" | "))
}

fn fenced(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("\n{fence}text\n{text}{fence}\n")
}

/// `folder` leads from the repository to the submission's files.
pub fn submission(view: &StudentView, folder: &str) -> Step {
    let title = literal(&view.title);
    let mut summary = vec![format!(
        "## {title}: {}\n\n| Problem | Part | Result | Score |\n|---|---|---|--:|\n",
        view.score
    )];
    for problem in &view.problems {
        for part in problem.settled_parts() {
            summary.push(row(&[&problem.name, &part.name, part.badge.word(), &part.score]));
        }
    }
    summary.push(fenced(&text::excerpt(plain::for_student(view).as_bytes(), LARGEST_SUMMARY / 2)));
    let errors = view.problems.iter().flat_map(|problem| errors(problem, folder));
    Step { annotations: errors.take(MOST_ANNOTATIONS).collect(), summary }
}

fn errors(problem: &ProblemFeedback, folder: &str) -> Vec<String> {
    let file = problem.main_file.as_ref().map(|path| format!("{folder}{path}"));
    let error = |what: &str, message: &str| {
        annotation("error", file.as_deref(), &format!("{} {what}", problem.name), message)
    };
    let mut errors = Vec::new();
    if !problem.trouble.is_empty() {
        errors.push(error(
            "submission",
            &format!("{}\n{}", problem.trouble, problem.compiler_output),
        ));
    }
    errors.extend(
        problem.failures.in_full.iter().map(|shown| error(&shown.case, &plain::failure(shown))),
    );
    for part in
        problem.settled_parts().filter(|part| matches!(part.badge, Badge::Fail | Badge::Part))
    {
        if problem.failures.in_full.iter().all(|shown| shown.part != part.name) {
            errors.push(error(&part.name, &part.summary));
        }
    }
    errors
}

pub fn class(class: &ClassRecord, overview: &Overview) -> Step {
    let attention = overview.attention(class);
    let (errors, warnings): (Vec<&Attention>, Vec<&Attention>) =
        attention.iter().partition(|item| item.kind <= Concern::Held);
    let annotate = |level, items: Vec<&Attention>| -> String {
        let one = |item: &Attention| {
            let message = format!("{} {}", text::list(&item.students), item.message);
            annotation(level, None, "Needs your attention", &message)
        };
        items.into_iter().take(MOST_ANNOTATIONS).map(one).collect()
    };
    let mut summary = vec![format!("## {}\n\n", literal(&class.rubric.title))];
    summary.extend(attention.iter().take(100).map(|item| {
        format!("- **Look:** {} {}\n", literal(&text::list(&item.students)), literal(&item.message))
    }));
    summary.push("\n| Student | Score | Main reason for lost points |\n|---|--:|---|\n".to_owned());
    let student =
        |one: &Row| row(&[&one.id, &one.score_or_status(), &text::shorten(&one.reason, 120)]);
    summary.extend(overview.rows.iter().map(student));
    Step { annotations: annotate("error", errors) + &annotate("warning", warnings), summary }
}
