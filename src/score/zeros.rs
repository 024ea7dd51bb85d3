//! Reasons that work which seems missing may lie elsewhere: unmatched, unreadable, or in a group.
//! While one holds, no zero for that work goes into the gradebook.

use std::collections::BTreeMap;

use super::rows::{Rows, Uploads};
use crate::basics::text;
use crate::lms;
use crate::model::{ClassRecord, Concern, Flag, Person, ScoredProblem, ScoredStudent, Unused};

#[derive(Default)]
pub struct ZeroDoubts<'c> {
    /// For anyone who has no work at all.
    of_class: Option<String>,
    /// By problem, the uploads that may have a partner whom nobody can name.
    unknown_partners: BTreeMap<&'c str, Vec<&'c str>>,
    /// Files of the class that belong to no student.
    unused: &'c [Unused],
    unclaimed_teams: Option<&'c BTreeMap<String, String>>,
}

impl<'c> ZeroDoubts<'c> {
    /// `unknown_partners` has, by problem, the uploaders whose header names a stranger. An upload
    /// that an override excuses is settled, and raises no doubt.
    pub fn new(
        class: &'c ClassRecord,
        rows: &Rows<'c>,
        uploads: &Uploads<'c>,
        mut unknown_partners: BTreeMap<&'c str, Vec<&'c str>>,
    ) -> Self {
        if class.course.roster.is_empty() {
            return ZeroDoubts::default();
        }
        let is_open = |id: &&str| {
            !class.course.overrides.get(*id).is_some_and(|all| all.iter().any(|one| one.excused))
        };
        for (problem, uploaders) in &mut unknown_partners {
            let unreadable =
                uploads.iter().filter(|(_, upload)| upload.with_unknown_author.contains(*problem));
            uploaders.extend(unreadable.map(|(id, _)| *id));
            uploaders.retain(is_open);
        }
        let unmatched = rows.iter().filter(|(_, row)| row.person.is_none()).map(|(id, _)| *id);
        let unmatched = text::list(unmatched.filter(is_open));
        let of_class = if unmatched.is_empty() {
            hidden_group(rows, uploads)
        } else {
            Some(format!("the work of {unmatched} matches nobody in the gradebook"))
        };
        ZeroDoubts {
            of_class,
            unknown_partners,
            unused: &class.unused,
            unclaimed_teams: Some(&class.course.unclaimed_teams),
        }
    }

    pub fn apply(&self, student: &mut ScoredStudent) {
        let Some(person) = student.person else { return };
        let missing: Vec<&ScoredProblem> =
            student.problems.iter().filter(|problem| !problem.has_source()).collect();
        let in_a_team =
            missing.iter().find_map(|problem| self.unknown_partner(problem.name(), &student.id));
        if missing.len() == student.problems.len() {
            let unclaimed = self.unclaimed_team(person);
            student.flags.extend(unclaimed.iter().map(|doubt| Flag::new(Concern::Roster, doubt)));
            student.may_lie_elsewhere = self
                .of_class
                .clone()
                .or(in_a_team)
                .or(unclaimed)
                .or_else(|| self.stray_file(person));
        } else if let Some(doubt) = in_a_team {
            let message =
                format!("a problem is missing, but {doubt}, so the score is not uploaded");
            student.flags.push(Flag::new(Concern::Partner, message));
            student.may_lie_elsewhere = Some(doubt);
        }
    }

    fn unknown_partner(&self, problem: &str, student: &str) -> Option<String> {
        let uploaders =
            text::list(self.unknown_partners.get(problem)?.iter().filter(|id| **id != student));
        (!uploaders.is_empty())
            .then(|| format!("it is not known who worked on {problem} with {uploaders}"))
    }

    fn unclaimed_team(&self, person: &Person) -> Option<String> {
        let team = self.unclaimed_teams?.get(&person.id)?;
        Some(format!(
            "another member of {team} handed in work under their own name; if it is the team's, give that name as every member's `folder`"
        ))
    }

    fn stray_file(&self, person: &Person) -> Option<String> {
        let names_them = |file: &&Unused| {
            let path = file.path.to_lowercase().replace('_', " ");
            let mut words = person.names().flat_map(|name| name.split([' ', ',']));
            words.any(|word| word.len() > 1 && text::mentions(&path, &word.to_lowercase()))
        };
        Some(format!("{} may be theirs", self.unused.iter().find(names_them)?.path))
    }
}

/// An LMS may give a member's zero to the whole group.
fn hidden_group(rows: &Rows, uploads: &Uploads) -> Option<String> {
    uploads.iter().find_map(|(id, upload)| {
        let person = rows.get(id)?.person?;
        let name = upload.origin.name.as_ref()?;
        let is_group = lms::of(&upload.origin)?.hides_a_group(&upload.origin, person);
        is_group.then(|| {
            format!(
                "the download looks like group work: the file of {} is named {name}",
                person.name
            )
        })
    })
}
