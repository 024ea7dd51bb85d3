//! What the results would have the LMS hold for each student, if they are still of today's work.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use crate::basics::{Fault, Points, Trouble};
use crate::model::{Concern, Origin, ScoredStudent, StudentStatus};
use crate::remote::http::Failure;
use crate::remote::system::{Enrolled, Feedback, Remote};
use crate::remote::works::{self, Work};
use crate::report::{self, StudentView};
use crate::results::{ScoredClass, Uploads};

pub const SUPERSEDED: &str = "their work in the LMS has changed; pull and grade again";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Round {
    /// Feedback on the visible parts, and no grade.
    Early,
    Final,
}

pub enum Wish {
    /// There is nothing to post, for this reason.
    Nothing(&'static str),
    LeftOut(String),
    /// There is no work, so no grade of ours should be there.
    NoGrade,
    Excuse,
    Early(Feedback),
    Grade {
        points: Points,
        feedback: Feedback,
        /// Its lateness is not that of the newest attempt by the LMS's due time.
        has_own_lateness: bool,
    },
}

pub struct Target {
    /// As the reports name them.
    pub label: String,
    pub student: Enrolled,
    /// The versions of all the work that their result rests on, a partner's too.
    pub work: Option<String>,
    pub wish: Wish,
}

/// Also returns the labels of those with results whom the LMS does not list.
pub fn of_class(
    remote: &dyn Remote,
    class: &ScoredClass,
    uploads: &Uploads,
    round: Round,
) -> Result<(Vec<Target>, Vec<String>), Trouble> {
    let students = remote.students()?;
    let works = works::of(&students);
    let mut work_of = HashMap::new();
    for work in &works {
        work_of.extend(work.members.iter().map(|member| (&*member.id, work)));
    }
    let today = Today {
        remote,
        class,
        round,
        origins: uploads.origins().collect(),
        works: works.iter().map(|work| (work.id(), work)).collect(),
        work_of,
    };
    let mut rows = BTreeMap::new();
    let mut strangers = Vec::new();
    let listed: HashMap<&str, &Enrolled> = students.iter().map(|one| (&*one.id, one)).collect();
    for id in class.scores.ids() {
        match class.scores.person(id).filter(|person| listed.contains_key(&*person.id)) {
            Some(person) => drop(rows.insert(&*person.id, id)),
            None => strangers.extend(today.label_if_it_has_work(id)?),
        }
    }
    let targets = students.iter().map(|one| today.target(one, rows.get(&*one.id).copied()));
    Ok((targets.collect::<Result<_, _>>()?, strangers))
}

/// The results beside the class as it is now.
struct Today<'t> {
    remote: &'t dyn Remote,
    class: &'t ScoredClass<'t>,
    round: Round,
    /// These two are by the id of a submission, and the third by that of a student.
    origins: HashMap<&'t str, &'t Origin>,
    works: HashMap<&'t str, &'t Work<'t>>,
    work_of: HashMap<&'t str, &'t Work<'t>>,
}

impl Today<'_> {
    fn label_if_it_has_work(&self, id: &str) -> Result<Option<String>, Fault> {
        let scored = self.class.student(id)?;
        Ok(scored.has_source().then(|| scored.label()))
    }

    /// `row` is their id in the reports.
    fn target(&self, student: &Enrolled, row: Option<&str>) -> Result<Target, Trouble> {
        let own = self.work_of.get(&*student.id);
        let Some(row) = row else {
            let wish = own.map_or(Wish::Nothing("handed in nothing"), |_| {
                Wish::LeftOut("their work is not in these results; pull and grade again".to_owned())
            });
            let label = format!("{} ({})", student.name, student.id);
            return Ok(Target { label, student: student.clone(), work: None, wish });
        };
        let scored = self.class.student(row)?;
        let mut graded = self.class.scores.uploads_for(row);
        graded.retain(|upload| self.origins[upload].version.is_some());
        let is_current = graded.iter().all(|upload| self.is_unchanged(upload))
            && own.is_none_or(|work| graded.contains(&work.id()));
        let wish = if !is_current {
            Wish::LeftOut(SUPERSEDED.to_owned())
        } else if scored.person.is_some_and(|person| person.is_excused) {
            as_excused_at_the_pull(student)
        } else if self.round == Round::Early {
            self.early(row)?
        } else if self.has_other_due_time(&scored, student, &graded)? {
            Wish::LeftOut("their due time in the LMS has changed; pull and grade again".to_owned())
        } else if self.would_get_a_zero_early(&scored, student)? {
            Wish::LeftOut(
                "they have handed in nothing, but their extension has not ended".to_owned(),
            )
        } else {
            self.last(&scored)
        };
        let versions = graded.iter().filter_map(|upload| self.origins[upload].version.as_deref());
        let work = Some(versions.collect::<String>()).filter(|all| !all.is_empty());
        Ok(Target { label: scored.label(), student: student.clone(), work, wish })
    }

    fn is_unchanged(&self, upload: &str) -> bool {
        let origin = self.origins[upload];
        self.works.get(upload).is_some_and(|work| {
            let members = work.members.iter().map(|member| &member.id);
            origin.version == Some(work.newest().version())
                && (work.group.is_none() || members.eq(&origin.members))
        })
    }

    /// An extension may have come since the pull. It can only matter to work that counts as late, or to
    /// which attempt counts.
    fn has_other_due_time(
        &self,
        scored: &ScoredStudent,
        student: &Enrolled,
        graded: &[&str],
    ) -> Result<bool, Trouble> {
        let course = &self.class.scores.class().course;
        let is_late = scored.flags.iter().any(|flag| flag.kind == Concern::Late)
            || scored.slip_days.as_ref().is_some_and(|days| days.used > 0)
            || scored.attempts.last().is_some_and(|newest| !newest.counts);
        let Some(pull) = course.pull().filter(|_| is_late) else { return Ok(false) };
        let mates = graded.iter().flat_map(|upload| &self.works[upload].members).copied();
        for member in mates.filter(|mate| mate.id != student.id).chain([student]) {
            let then = course.roster.iter().find(|person| person.id == member.id);
            let now = pull.own_due(self.remote.due_time(member)?);
            if then.is_some_and(|then| then.due != now) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn would_get_a_zero_early(
        &self,
        scored: &ScoredStudent,
        student: &Enrolled,
    ) -> Result<bool, Failure> {
        let course = &self.class.scores.class().course;
        let zero_for_missing = course.upload.as_ref().is_some_and(|it| it.zero_for_missing);
        let is_zero = zero_for_missing && scored.status() == StudentStatus::Missing;
        let Some(pull) = course.pull().filter(|_| is_zero) else { return Ok(false) };
        let by_override =
            course.overrides.get(&scored.id).into_iter().flatten().filter_map(|it| it.due);
        let own = by_override.max().or(pull.own_due(self.remote.due_time(student)?));
        Ok(own.is_some_and(|due| due > Timestamp::now()))
    }

    fn early(&self, row: &str) -> Result<Wish, Fault> {
        let Some(scored) = &self.class.by_newest_attempt(row)? else {
            return Ok(Wish::LeftOut("their newest attempt is not the one that counts".to_owned()));
        };
        if scored.excused {
            return Ok(Wish::Nothing("excused"));
        }
        let title = &self.class.scores.class().rubric.title;
        let headline = "Here is feedback on the visible tests. It is not your grade.".to_owned();
        Ok(match report::early_feedback(title, scored) {
            Some(text) => Wish::Early(Feedback { headline, text }),
            None if !scored.has_source() && !scored.withheld => Wish::Nothing("handed in nothing"),
            None => Wish::LeftOut(not_graded(scored).to_owned()),
        })
    }

    fn last(&self, scored: &ScoredStudent) -> Wish {
        let class = self.class.scores.class();
        let zero_for_missing = class.course.upload.as_ref().is_some_and(|it| it.zero_for_missing);
        let scaled = match (scored.status(), &scored.scaled) {
            (StudentStatus::Excused, _) if self.remote.setup().can_excuse() => return Wish::Excuse,
            (StudentStatus::Excused, _) => {
                return Wish::LeftOut("they are excused; exclude their grade by hand".to_owned());
            }
            (StudentStatus::Ungraded, _) | (_, None) => {
                return Wish::LeftOut(not_graded(scored).to_owned());
            }
            _ if scored.withheld => return Wish::LeftOut(not_graded(scored).to_owned()),
            (StudentStatus::Missing, _) if !zero_for_missing => return Wish::NoGrade,
            (_, Some(scaled)) => scaled,
        };
        if let Some(why) = &scored.may_lie_elsewhere {
            return Wish::LeftOut(format!("there is no zero for missing work, since {why}"));
        }
        let mut headline = format!("Your score is {} / {}", scaled.points, scaled.possible);
        if self.remote.setup().pull.deducts_lateness {
            headline += ", before any deduction for lateness";
        }
        let text = report::text_for_student(&StudentView::new(&class.rubric.title, scored));
        Wish::Grade {
            points: Points::ratio(scaled.points.0.unsigned_abs(), 100),
            feedback: Feedback { headline: headline + ".", text },
            has_own_lateness: self.has_own_lateness(scored),
        }
    }

    fn has_own_lateness(&self, scored: &ScoredStudent) -> bool {
        let course = &self.class.scores.class().course;
        let uploaders = scored.problems.iter().map(|problem| &problem.uploader);
        let mates = uploaders.clone().flat_map(|id| course.team_of(id)).map(|owner| &owner.id);
        let ids = uploaders.chain(mates).chain([&scored.id]);
        let mut decisions = ids.filter_map(|id| course.overrides.get(id)).flatten();
        decisions.any(|decision| decision.due.or(decision.submitted).is_some())
            || scored.attempts.last().is_some_and(|newest| !newest.counts)
    }
}

fn as_excused_at_the_pull(student: &Enrolled) -> Wish {
    if student.is_excused {
        return Wish::Nothing("excused");
    }
    Wish::LeftOut("they are no longer excused; pull and grade again".to_owned())
}

fn not_graded(scored: &ScoredStudent) -> &'static str {
    if scored.is_held() {
        "their score is held"
    } else if scored.status() == StudentStatus::Ungraded {
        "their work is ungraded"
    } else {
        "a person has yet to settle which work counts for them"
    }
}
