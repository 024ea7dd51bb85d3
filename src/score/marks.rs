//! Joins the marks and comments that people gave into a record.

use indexmap::IndexSet;

use super::team::Team;
use crate::basics::Points;
use crate::model::{
    Concern, Course, FileComment, Flag, Item, Mark, Marking, Marks, PartResult, ProblemRecord,
    ProblemRubric, ProblemStatus, StartingPoints, is_same_work,
};

/// The mark that counts for a check.
pub struct CountedMark {
    pub points: Points,
    pub comment: String,
    doubts: Vec<String>,
}

/// Returns the checks that are still to be marked.
pub fn enter(
    course: &Course,
    rubric: &ProblemRubric,
    team: &Team,
    record: &mut ProblemRecord,
) -> Vec<String> {
    let was_handed_in = record.status != ProblemStatus::Missing;
    let mut unmarked = Vec::new();
    for marks in course.marks.iter().filter(|marks| marks.problem == rubric.name) {
        let check = &marks.check;
        if matches!(record.parts.get(check), Some(PartResult::NotApplicable { .. })) {
            continue;
        }
        let clashes = clashes(course, &rubric.name, team, Some(check));
        if !clashes.is_empty() {
            record.flags.extend(clashes);
            record.parts.insert(check.clone(), PartResult::AwaitingMark);
            unmarked.push(check.clone());
            continue;
        }
        let given_to = |id: &str| mark_of(course, rubric, marks, id, record);
        let own = team.members().into_iter().find_map(|one| given_to(one.id));
        let mates = course.team_of(team.uploader.id).iter().filter_map(|mate| given_to(&mate.id));
        let Some(mark) = own.or_else(|| agreed(mates.collect())) else {
            if record.was_run() {
                record.parts.insert(check.clone(), PartResult::AwaitingMark);
                unmarked.push(check.clone());
            }
            continue;
        };
        if !was_handed_in && mark.points.is_zero() {
            continue;
        }
        if !was_handed_in {
            let doubt = format!("the mark for {check} counts, though no source was found for it");
            record.flags.push(Flag::new(Concern::Files, doubt));
        }
        let CountedMark { points, comment, doubts } = mark;
        record.flags.extend(doubts.into_iter().map(|doubt| Flag::new(Concern::Stale, doubt)));
        record.parts.insert(check.clone(), PartResult::Marked { points, comment });
    }
    unmarked
}

/// The markings that bear on a student's work: their own, and that of whoever handed it in.
fn markings<'c>(course: &'c Course, problem: &str, team: &Team) -> Vec<&'c Marking> {
    let mut ids = Vec::from(team.members().map(|member| member.id));
    ids.dedup();
    ids.into_iter().filter_map(|id| course.marking(problem, id)).collect()
}

/// With no `check`, those in the comments on files.
fn clashes(course: &Course, problem: &str, team: &Team, check: Option<&String>) -> Vec<Flag> {
    let all = markings(course, problem, team).into_iter().flat_map(|marking| &marking.clashes);
    let prefix = check.map_or(String::new(), |check| format!("in {check}, "));
    let own = all.filter(|clash| clash.check.as_ref() == check);
    own.map(|clash| Flag::new(Concern::Clash, format!("{prefix}{}", clash.what))).collect()
}

/// The mark of a student's teammates, unless they have different ones.
pub fn agreed(marks: Vec<CountedMark>) -> Option<CountedMark> {
    let are_alike = marks.windows(2).all(|pair| pair[0].points == pair[1].points);
    marks.into_iter().next().filter(|_| are_alike)
}

/// One student's own mark. One from their file under `marks/` comes before one from the CSV file.
pub fn mark_of(
    course: &Course,
    rubric: &ProblemRubric,
    marks: &Marks,
    student: &str,
    record: &ProblemRecord,
) -> Option<CountedMark> {
    let check = &marks.check;
    let in_table = marks.given.get(student);
    let written = course.marking(&marks.problem, student).and_then(|one| one.marks.get(check));
    let mut doubts = Vec::new();
    let marked = course.marked_work(marks, student);
    if marked.is_some_and(|marked| !is_same_work(marked, &record.fingerprint_for_marks())) {
        doubts.push(format!(
            "the mark for {check} counts, but the source has changed since it was given"
        ));
    }
    let Some(mark) = written.filter(|mark| mark.is_given()) else {
        let (points, comment) = in_table?.clone();
        let comment = written
            .map(|mark| mark.comment.clone())
            .filter(|own| !own.is_empty())
            .unwrap_or(comment);
        return Some(CountedMark { points, comment, doubts });
    };
    let worth = &rubric.parts.iter().find(|part| part.name() == check)?.part.points;
    let mut counted = CountedMark { doubts, ..add_up(mark, &marks.items, worth) };
    if let Some((points, _)) = in_table
        && *points != counted.points
        && mark.replaces.as_ref() != Some(points)
    {
        counted.doubts.push(format!(
            "{check} has {} in its CSV file, but the {} under marks/ counts",
            points.round(),
            counted.points.round()
        ));
    }
    Some(counted)
}

fn add_up(mark: &Mark, items: &[Item], worth: &Points) -> CountedMark {
    let start = match &mark.points {
        Some(StartingPoints::Given(points)) => points,
        Some(StartingPoints::Full) | None => worth,
    };
    let is_applied = |item: &&Item| mark.items.iter().any(|label| item.is_called(label));
    let applied = Vec::from_iter(items.iter().filter(is_applied));
    let sum = start + &applied.iter().map(|item| item.points.clone()).sum();
    let points = sum.clone().clamp(Points::default(), worth.clone());
    let mut lines = Vec::new();
    if !applied.is_empty() {
        let applied = Vec::from_iter(applied.iter().map(ToString::to_string)).join("; ");
        let bound =
            if sum == points { String::new() } else { format!(", and kept to {}", points.round()) };
        lines.push(format!("{applied}; counted from {}{bound}", start.round()));
    }
    lines.extend(Some(mark.comment.trim().to_owned()).filter(|comment| !comment.is_empty()));
    CountedMark { points, comment: lines.join("\n"), doubts: Vec::new() }
}

/// Those whose comments a student gets: their own, the uploader's, and those of the teammates whose
/// marks stand in for one that neither has.
pub fn commented_under<'c>(
    course: &'c Course,
    problem: &str,
    student: &'c str,
    uploader: &'c str,
) -> IndexSet<&'c str> {
    let mut ids = IndexSet::from([student, uploader]);
    for marks in course.marks.iter().filter(|marks| marks.problem == problem) {
        if !course.has_mark(marks, student) && !course.has_mark(marks, uploader) {
            ids.extend(course.team_of(uploader).iter().map(|mate| mate.id.as_str()));
        }
    }
    ids
}

/// The comments on a team's work, in the order of its source. Those on other work are flagged.
pub fn comments(
    course: &Course,
    problem: &str,
    team: &Team,
    record: &mut ProblemRecord,
) -> Vec<FileComment> {
    let ids = commented_under(course, problem, team.student.id, team.uploader.id);
    let markings = ids.into_iter().filter_map(|id| course.marking(problem, id));
    let mut comments = Vec::from_iter(markings.flat_map(|marking| marking.comments.clone()));
    let place_of = |file: &str| record.sources.iter().position(|source| source.path == file);
    comments.sort_by_key(|one| {
        (place_of(&one.file).unwrap_or(usize::MAX), one.file.clone(), one.lines)
    });
    if !comments.iter().all(|comment| comment.is_current(record)) {
        let doubt = "the source has changed since its lines were commented on";
        record.flags.push(Flag::new(Concern::Stale, doubt));
    }
    record.flags.extend(clashes(course, problem, team, None));
    comments
}
