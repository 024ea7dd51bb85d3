//! One student's score: their problems, with marks and lateness.

use super::team::{Member, Team};
use super::{gradebook_times, holds, late, marks, problem};
use crate::basics::StaffOnly;
use crate::model::{
    ClassRecord, Concern, Flag, Person, ProblemRecord, ScoredProblem, ScoredStudent, StudentRecord,
};

/// The work that counts for a student on one problem.
pub struct CountedWork<'t> {
    pub record: ProblemRecord,
    pub team: Team<'t>,
    /// The same for all who worked on it.
    pub team_name: String,
}

/// One student with no class around them.
pub fn alone<'c>(
    class: &'c ClassRecord,
    record: &StudentRecord,
    person: &Person,
) -> ScoredStudent<'c> {
    let student = Member { id: &record.id, person: Some(person) };
    let work = |name: &str| CountedWork {
        record: record.problems.get(name).cloned().unwrap_or_default(),
        team: Team { student, uploader: student, upload: record },
        team_name: record.id.clone(),
    };
    let mut scored = ScoredStudent {
        id: record.id.clone(),
        unused: record.unused.clone(),
        ..ScoredStudent::default()
    };
    fill_in(class, &mut scored, class.rubric.problem_names().into_iter().map(work).collect());
    scored
}

/// `works` has one for each problem of the rubric.
pub fn fill_in<'c>(
    class: &'c ClassRecord,
    student: &mut ScoredStudent<'c>,
    works: Vec<CountedWork>,
) {
    let mut teams = Vec::new();
    for (rubric, CountedWork { mut record, team, team_name }) in
        class.rubric.problems.iter().zip(works)
    {
        if team.members().iter().any(|member| class.course.to_regrade.contains_key(member.id)) {
            let reason = "the override of its files has not been graded yet";
            let advice =
                "an override changes its files or its attempt; `judge grade` has to run them";
            record.leave_ungraded(reason.to_owned(), StaffOnly::new(advice.to_owned()));
        }
        if let Some(key) = team.members().iter().find_map(|it| class.course.contradiction(it.id)) {
            let advice =
                format!("two overrides give different values to `{key}`; withdraw one of them");
            let reason = "the staff have yet to settle an override";
            record.leave_ungraded(reason.to_owned(), StaffOnly::new(advice));
        }
        let unmarked = marks::enter(&class.course, rubric, &team, &mut record);
        let comments = marks::comments(&class.course, &rubric.name, &team, &mut record);
        let mut scored = ScoredProblem {
            team: team_name,
            uploader: team.uploader.id.to_owned(),
            comments,
            ..problem::problem(rubric, record)
        };
        if scored.has_results() && !unmarked.is_empty() {
            scored.unmarked = unmarked;
            let flag = Flag::new(Concern::Ungraded, scored.reason());
            scored.record.flags.push(flag);
        }
        student.problems.push(scored);
        teams.push(team);
    }
    let lateness = late::assess(&class.course, student, &teams);
    let handed_in = student.problems.iter().zip(&teams).filter(|(problem, _)| problem.has_source());
    let doubt = handed_in
        .filter_map(|(_, team)| gradebook_times::doubt(&class.course, team))
        .max_by_key(|flag| flag.risk.is_some());
    student.flags.extend(doubt);
    holds::apply(&class.course, student, &teams);
    student.score = student.problems.iter().map(|problem| &problem.score).sum();
    let remarks = student.person.iter().flat_map(|person| &person.remarks);
    student.flags.extend(remarks.map(|remark| Flag::new(Concern::Roster, remark)));
    if !student.has_source() {
        withhold_if_something_came_in(student);
    }
    late::deduct(&class.course, student, lateness);
}

/// Then a zero is for a person to give.
fn withhold_if_something_came_in(student: &mut ScoredStudent) {
    if student.person.is_some_and(|person| person.is_reopened) {
        let reopened = "this was reopened: an earlier attempt is in Moodle and not in the download, \
                        so any grade there is left as it is";
        student.flags.push(Flag::new(Concern::Roster, reopened));
        student.withheld = true;
    } else if !student.unused.is_empty() {
        student.withheld = true;
    } else if student.person.is_some_and(|person| person.has_submitted) {
        let absent = "the worksheet shows a submission, but the download has none; it may be an earlier attempt";
        student.flags.push(Flag::new(Concern::Roster, absent));
        student.withheld = true;
    }
}
