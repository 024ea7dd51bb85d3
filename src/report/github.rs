//! GitHub Actions: annotations and the step summary, within the runner's limits.

use super::overview::Attention;
use super::sheet::{Mark, Sheet};
use super::{Overview, StudentView, out_of, plain};
use crate::model::{Concern, Rubric, Run};
use crate::text;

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
pub fn submission(rubric: &Rubric, view: &StudentView, folder: &str) -> Step {
    let sheet: Sheet = view.sheet(rubric);
    let mut errors = Vec::new();
    let mut summary = vec![format!(
        "## {}: {}\n\n| Problem | Part | Result | Score |\n|---|---|---|--:|\n",
        literal(&sheet.title),
        sheet.score
    )];
    for (problem, graded) in sheet.problems.iter().zip(&view.graded().problems) {
        let file = graded.work.sources.first().map(|main| format!("{folder}{}", main.path));
        let mut error = |title: &str, message: &str| {
            errors.push(annotation(
                "error",
                file.as_deref(),
                &format!("{} {title}", problem.name),
                message,
            ))
        };
        if !problem.trouble.is_empty() {
            error("submission", &format!("{}\n{}", problem.trouble, problem.compiler_output));
        }
        problem.failures.iter().for_each(|shown| error(&shown.case.name, &plain::failure(shown)));
        let is_shown = |name: &str| {
            problem.failures.iter().any(|shown| shown.case.name.starts_with(&format!("{name}/")))
        };
        let failed = problem
            .parts
            .iter()
            .filter(|part| matches!(part.mark, Mark::Fail | Mark::Part) && !is_shown(&part.name));
        failed.for_each(|part| error(&part.name, &part.summary));
        summary.extend(
            problem
                .parts
                .iter()
                .map(|part| row(&[&problem.name, &part.name, part.mark.word(), &part.score])),
        );
    }
    summary
        .push(fenced(&text::excerpt(plain::render(&sheet, false).as_bytes(), LARGEST_SUMMARY / 2)));
    Step { annotations: errors.into_iter().take(MOST_ANNOTATIONS).collect(), summary }
}

pub fn class(run: &Run, overview: &Overview) -> Step {
    let attention = overview.attention(run);
    let (errors, warnings): (Vec<&Attention>, Vec<&Attention>) =
        attention.iter().partition(|item| item.kind == Concern::Ungraded);
    let annotate = |level, items: Vec<&Attention>| -> String {
        let one = |item: &Attention| {
            annotation(
                level,
                None,
                "Needs your attention",
                &format!("{} {}", text::list(&item.students), item.message),
            )
        };
        items.into_iter().take(MOST_ANNOTATIONS).map(one).collect()
    };
    let mut summary = vec![format!("## {}\n\n", literal(&run.rubric.title))];
    summary.extend(attention.iter().take(100).map(|item| {
        format!("- **Look:** {} {}\n", literal(&text::list(&item.students)), literal(&item.message))
    }));
    summary.push("\n| Student | Score | Main reason for lost points |\n|---|--:|---|\n".to_owned());
    let student = |one: &super::overview::Row| {
        row(&[
            &one.id,
            &one.score.as_ref().map_or(one.status.to_owned(), out_of),
            &text::shorten(&one.reason, 120),
        ])
    };
    summary.extend(overview.rows.iter().map(student));
    Step { annotations: annotate("error", errors) + &annotate("warning", warnings), summary }
}
