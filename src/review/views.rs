//! What the page is sent: the report's own data, and with it what marking needs.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::desk::Desk;
use crate::basics::{Points, Trouble, fingerprint};
use crate::model::{
    Directory, Hold, Marking, Marks, Origin, PartResult, ScoredProblem, ScoredStudent,
    StartingPoints,
};
use crate::report::{self, Overview, Row, html};
use crate::score;

/// How many earlier comments are offered.
const MOST_EARLIER: usize = 500;

/// Those whose overrides bear on a student: they themselves, and whoever handed their work in.
fn deciders<'s>(student: &'s ScoredStudent) -> BTreeSet<&'s str> {
    student.problems.iter().map(|problem| &*problem.uploader).chain([&*student.id]).collect()
}

fn hold_view(hold: &Hold) -> Value {
    json!({ "code": hold.code, "score": hold.score.rounded(), "max": hold.score.max.round() })
}

impl Desk {
    pub(super) fn class_view(&self) -> Result<Value, Trouble> {
        let class = self.scored();
        let mut overview = Overview::default();
        for id in class.scores.ids() {
            let student = class.student(id)?;
            overview.add(&student, report::main_reason(&student));
        }
        overview.upload.clone_from(&self.upload_advice);
        overview.similarity = self.stored.records.similarity()?;
        let mut view = html::class_data(&self.today.class, &overview);
        view["isAheadOfReports"] = self.is_ahead_of_reports().into();
        view["zone"] = json!(self.today.class.course.late.as_ref().map(|rule| &rule.zone));
        Ok(view)
    }

    pub(super) fn student_view(&self, id: &str) -> Result<Value, Trouble> {
        let student = self.student(id)?;
        let course = &self.today.class.course;
        let mut view = html::student_data(&student, 1);
        view["row"] = html::row_data(&Row::new(&student, String::new()));
        view["names"] = json!(self.names_around(&student));
        let mut overrides = Vec::new();
        for owner in deciders(&student) {
            let decisions = course.overrides.get(owner).into_iter().flatten().enumerate();
            overrides.extend(decisions.map(|(nth, decision)| {
                json!({ "owner": owner, "nth": nth, "words": score::override_in_words(course, decision) })
            }));
        }
        view["overrides"] = overrides.into();
        view["overridesVersion"] = self.overrides_version(&student).into();
        for (at, problem) in student.problems.iter().enumerate() {
            let shown = &mut view["problems"][at];
            let sources = problem.record.sources.iter();
            let sources = sources.map(|source| self.file_view(problem, &source.path));
            shown["sources"] = sources.collect::<Result<_, _>>()?;
            shown["files"] = self.file_list(problem);
            shown["uploader"] = problem.uploader.clone().into();
            shown["hold"] = json!(problem.hold.as_ref().map(hold_view));
            shown["sheet"] = self.sheet(id, problem);
        }
        Ok(view)
    }

    pub(super) fn overrides_version(&self, student: &ScoredStudent) -> String {
        let overrides = &self.today.class.course.overrides;
        fingerprint(&Vec::from_iter(deciders(student).into_iter().map(|id| overrides.get(id))))
    }

    /// All that could tell whose work it is, for a marker who wants it hidden.
    fn names_around(&self, student: &ScoredStudent) -> BTreeSet<String> {
        let roster = Directory::new(&self.today.class.course);
        let mut ids = BTreeSet::from([student.id.as_str()]);
        for problem in &student.problems {
            ids.extend(
                problem.record.authors.iter().chain([&problem.uploader]).map(String::as_str),
            );
        }
        let people = ids.iter().filter_map(|id| roster.of_submission(id, &Origin::default()));
        let names = people.flat_map(|person| person.names()).chain(student.name.as_deref());
        names.chain(ids.iter().copied()).map(str::to_owned).collect()
    }

    /// A team's work is marked once, under whoever handed it in, unless a member has marks of their own.
    fn holder<'s>(&self, student: &'s str, problem: &'s ScoredProblem) -> &'s str {
        let course = &self.today.class.course;
        let is_in_a_table = self.checks(problem).any(|marks| marks.given.contains_key(student));
        let has_own = is_in_a_table || course.marking(problem.name(), student).is_some();
        if has_own { student } else { &problem.uploader }
    }

    fn checks<'d>(&'d self, problem: &'d ScoredProblem) -> impl Iterator<Item = &'d Marks> {
        self.today.class.course.marks.iter().filter(|marks| marks.problem == problem.name())
    }

    /// The file that marking this work changes, and what can go into it.
    fn sheet(&self, student: &str, problem: &ScoredProblem) -> Value {
        let holder = self.holder(student, problem);
        let saved = self.today.class.course.marking(problem.name(), holder);
        let applies = |marks: &&Marks| {
            !matches!(
                problem.record.parts.get(&marks.check),
                Some(PartResult::NotApplicable { .. })
            )
        };
        let checks =
            self.checks(problem).filter(applies).map(|marks| self.check(marks, holder, problem));
        let of_uploader = self.today.class.course.marking(problem.name(), &problem.uploader);
        json!({
            "problem": problem.name(),
            "student": holder,
            "marking": saved.cloned().unwrap_or(Marking { student: holder.to_owned(), ..Marking::default() }),
            "version": fingerprint(&saved),
            "source": problem.record.fingerprint_for_marks(),
            "checks": Value::from_iter(checks),
            "partnerComments": of_uploader.filter(|_| problem.uploader != holder).map(|one| &one.comments),
            "earlier": self.earlier_comments(problem.name()),
        })
    }

    fn check(&self, marks: &Marks, holder: &str, problem: &ScoredProblem) -> Value {
        let course = &self.today.class.course;
        let part = problem.rubric.parts.iter().find(|part| part.name() == marks.check);
        let of_uploader = || {
            let mark =
                score::mark_of(course, problem.rubric, marks, &problem.uploader, &problem.record)?;
            (problem.uploader != holder).then_some((mark.points, mark.comment))
        };
        // What counts while the holder's file has no mark.
        let otherwise = marks.given.get(holder).cloned().or_else(of_uploader);
        json!({
            "name": marks.check,
            "worth": part.map(|part| part.part.points.as_f64()),
            "items": marks.items,
            "markedWork": course.marked_work(marks, holder),
            "usualStart": part.map(|part| self.usual_start(marks, &part.part.points)),
            "otherwise": otherwise.map(|(points, comment)| json!({ "points": points.as_f64(), "comment": comment })),
        })
    }

    /// What a new mark's items are added to: none of the points if they add up to them, or else
    /// all. Once marks have items, their start holds, so that a new item changes nobody's.
    fn usual_start(&self, marks: &Marks, worth: &Points) -> StartingPoints {
        let zero = StartingPoints::Given(Points::default());
        let markings = self.today.class.course.markings.get(&marks.problem);
        let markings = markings.into_iter().flat_map(BTreeMap::values);
        let given = markings.filter_map(|marking| marking.marks.get(&marks.check));
        let starts = Vec::from_iter(
            given.filter(|mark| !mark.items.is_empty()).flat_map(|mark| &mark.points),
        );
        let uses = |start: &StartingPoints| starts.iter().filter(|used| **used == start).count();
        let gains = marks.items.iter().map(|item| item.points.clone());
        let gains = Vec::from_iter(gains.filter(|points| *points > Points::default()));
        let adds_up = !gains.is_empty()
            && (gains.len() == marks.items.len() || gains.into_iter().sum::<Points>() >= *worth);
        match uses(&zero).cmp(&uses(&StartingPoints::Full)) {
            Ordering::Greater => zero,
            Ordering::Equal if adds_up => zero,
            _ => StartingPoints::Full,
        }
    }

    /// Those on any student's work, the most used first.
    fn earlier_comments(&self, problem: &str) -> Vec<&str> {
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        for marking in
            self.today.class.course.markings.get(problem).into_iter().flat_map(BTreeMap::values)
        {
            let on_lines = marking.comments.iter().map(|comment| &comment.text);
            for text in on_lines.chain(marking.marks.values().map(|mark| &mark.comment)) {
                *uses.entry(text.trim()).or_default() += 1;
            }
        }
        uses.remove("");
        let mut texts = Vec::from_iter(uses.keys().copied());
        texts.sort_by_key(|text| std::cmp::Reverse(uses[text]));
        texts.truncate(MOST_EARLIER);
        texts
    }
}
