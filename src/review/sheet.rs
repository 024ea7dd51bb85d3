//! What can be marked of one student's work on one problem, as the page is sent it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::desk::Desk;
use super::following;
use crate::basics::Points;
use crate::course::markings::{Field, Kind};
use crate::model::{
    FileComment, Item, Marking, Marks, PartResult, ScoredProblem, StartingPoints, is_same_work,
};
use crate::score;

/// How many earlier comments are offered.
const MOST_EARLIER: usize = 500;

fn item_view(item: &Item) -> Value {
    json!({ "id": item.id(), "label": item.label, "points": item.points.as_f64() })
}

impl Desk {
    /// A `Sheet` of `types.js`.
    pub(super) fn sheet(&self, student: &str, problem: &ScoredProblem) -> Value {
        let holder = self.holder(student, problem);
        let applies = |marks: &&Marks| {
            !matches!(
                problem.record.parts.get(&marks.check),
                Some(PartResult::NotApplicable { .. })
            )
        };
        let checks =
            self.checks(problem).filter(applies).map(|marks| self.check(marks, holder, problem));
        let fields = &self.today.fields[problem.name()];
        let slots = fields.of(holder).chain(fields.of(""));
        let slots = slots.map(|(field, slot)| json!({ "field": field, "values": slot.values() }));
        let course = &self.today.class.course;
        let ids = score::commented_under(course, problem.name(), student, &problem.uploader);
        let partners = ids.into_iter().filter(|id| *id != holder);
        let of_partners = partners.filter_map(|id| course.marking(problem.name(), id));
        json!({
            "problem": problem.name(),
            "student": holder,
            "checks": Value::from_iter(checks),
            "slots": Value::from_iter(slots),
            "partnerComments": Vec::from_iter(of_partners.flat_map(|marking| &marking.comments)),
            "followed": self.followed_comments(holder, problem),
            "earlier": self.earlier_comments(problem.name()),
        })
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

    fn check(&self, marks: &Marks, holder: &str, problem: &ScoredProblem) -> Value {
        let course = &self.today.class.course;
        let part = problem.rubric.parts.iter().find(|part| part.name() == marks.check);
        let mark_of = |id: &str| score::mark_of(course, problem.rubric, marks, id, &problem.record);
        let of_others = || {
            let of_uploader = mark_of(&problem.uploader).filter(|_| problem.uploader != holder);
            let mates = course.team_of(&problem.uploader).iter().filter(|mate| mate.id != holder);
            let of_mates = || score::agreed(mates.filter_map(|mate| mark_of(&mate.id)).collect());
            of_uploader.or_else(of_mates).map(|mark| (mark.points, mark.comment))
        };
        let in_table = marks.given.get(holder);
        // What counts while the holder has no mark under `marks/`.
        let otherwise = in_table.cloned().or_else(of_others);
        let work = problem.record.fingerprint_for_marks();
        json!({
            "name": marks.check,
            "worth": part.map(|part| part.part.points.as_f64()),
            "items": Value::from_iter(marks.items.iter().map(item_view)),
            "work": { "source": work, "replaces": in_table.map(|(points, _)| points) },
            "isStale": course.marked_work(marks, holder).is_some_and(|marked| !is_same_work(marked, &work)),
            "usualStart": part.map(|part| self.usual_start(marks, &part.part.points)),
            "otherwise": otherwise.map(|(points, comment)| json!({ "points": points.as_f64(), "comment": comment })),
        })
    }

    /// By id, where the lines are now of each comment that was written on an earlier version.
    fn followed_comments(
        &self,
        holder: &str,
        problem: &ScoredProblem,
    ) -> BTreeMap<&str, (usize, usize)> {
        let mut followed = BTreeMap::new();
        let slots = self.today.fields[problem.name()].slots.iter();
        for (field, slot) in
            slots.filter(|(it, _)| it.student == holder && it.kind == Kind::FileComment)
        {
            let Ok(comment) = slot.parse::<FileComment>(slot.value()) else { continue };
            if !comment.is_current(&problem.record)
                && let Some(text) = self.file_text(problem, &comment.file)
                && let Some(lines) = following::place_of(&comment.quote, &text)
            {
                followed.insert(field.id.as_str(), lines);
            }
        }
        followed
    }

    /// What a new mark's items are added to: none of the points if they add up to them, or else
    /// all. Once marks have items, their start holds, so that a new item changes nobody's.
    fn usual_start(&self, marks: &Marks, worth: &Points) -> StartingPoints {
        let zero = StartingPoints::Given(Points::default());
        let markings = self.today.class.course.markings.get(&marks.problem);
        let markings = markings.into_iter().flat_map(BTreeMap::values);
        // Points that a marker gave to one student say nothing of the others.
        let slots = &self.today.fields[&marks.problem].slots;
        let has_own_points = |marking: &&Marking| {
            let points = slots.get(&Field::new(&marking.student, Kind::Points, &marks.check, ""));
            points.is_some_and(|slot| slot.saved.iter().any(|version| !version.value.is_null()))
        };
        let given = markings
            .filter(|it| !has_own_points(it))
            .filter_map(|marking| marking.marks.get(&marks.check));
        let with_items = given.filter(|mark| !mark.items.is_empty());
        let starts = Vec::from_iter(
            with_items.map(|mark| mark.points.as_ref().unwrap_or(&StartingPoints::Full)),
        );
        let uses = |start: &StartingPoints| starts.iter().filter(|used| **used == start).count();
        let gains = marks.items.iter().map(|item| item.points.clone());
        let gains = Vec::from_iter(gains.filter(|points| *points > Points::default()));
        let adds_up = !gains.is_empty()
            && (gains.len() == marks.items.len() || gains.into_iter().sum::<Points>() >= *worth);
        match uses(&zero).cmp(&uses(&StartingPoints::Full)) {
            _ if Item::only_deduct(&marks.items) => StartingPoints::Full,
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
