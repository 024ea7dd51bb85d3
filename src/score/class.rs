//! Scores any student of a class, on their own work or on that of their team.

use std::collections::BTreeMap;

use super::attempts::Choosing;
use super::deadline::{Deadline, deadline};
use super::partners::{self, RowFinder};
use super::rows::{self, Rows, StudentRow, Uploads};
use super::student::{self, CountedWork};
use super::team::{Member, Team};
use super::zeros::ZeroDoubts;
use super::{commits, late, overrides, scaling};
use crate::basics::StaffOnly;
use crate::model::{
    ClassRecord, Concern, Directory, Flag, GroupUpload, Person, ProblemRecord, Risk, ScoredStudent,
    StudentRecord,
};

pub struct ClassScores<'c> {
    class: &'c ClassRecord,
    directory: Directory<'c>,
    rows: Rows<'c>,
    uploads: Uploads<'c>,
    zero_doubts: ZeroDoubts<'c>,
}

impl<'c> ClassScores<'c> {
    /// `uploads` has a summary for each recorded student.
    pub fn new(class: &'c ClassRecord, uploads: Uploads<'c>) -> ClassScores<'c> {
        let directory = Directory::new(&class.course);
        let mut rows = rows::for_class(class, &uploads, &directory);
        let finder = RowFinder::new(&rows, &directory, !class.course.roster.is_empty());
        let mut unknown_partners = BTreeMap::new();
        for problem in class.rubric.problem_names() {
            unknown_partners
                .insert(problem, partners::pair_up(problem, &mut rows, &uploads, &finder));
        }
        let zero_doubts = ZeroDoubts::new(class, &rows, &uploads, unknown_partners);
        ClassScores { class, directory, rows, uploads, zero_doubts }
    }

    pub fn class(&self) -> &'c ClassRecord {
        self.class
    }

    /// Everyone who gets a row in the reports, sorted.
    pub fn ids(&self) -> Vec<&'c str> {
        self.rows.keys().copied().collect()
    }

    pub fn has(&self, id: &str) -> bool {
        self.rows.contains_key(id)
    }

    pub fn person(&self, id: &str) -> Option<&'c Person> {
        self.rows.get(id)?.person
    }

    /// The uploads whose records [`ClassScores::student`] needs for this student.
    pub fn uploads_for<'s>(&'s self, id: &'s str) -> Vec<&'s str> {
        let row = &self.rows[id];
        let mut ids: Vec<&str> = row.borrowed.values().copied().chain(row.group).collect();
        ids.extend(self.uploads.contains_key(id).then_some(id));
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub fn student(&self, id: &str, records: &[StudentRecord]) -> ScoredStudent<'c> {
        let row = &self.rows[id];
        let nothing = StudentRecord { id: id.to_owned(), ..StudentRecord::default() };
        let record_of =
            |id: &str| records.iter().find(|record| record.id == id).unwrap_or(&nothing);
        let own = record_of(id);
        let group = row.group.map(record_of);
        let roster_name =
            row.person.map(|person| person.name.clone()).filter(|name| !name.is_empty());
        let mut scored = ScoredStudent {
            id: id.to_owned(),
            name: roster_name.or(row.name.map(str::to_owned)).or(own.origin.name.clone()),
            person: row.person,
            origin: own.origin.clone(),
            group_upload: group
                .map(|group| GroupUpload { id: group.id.clone(), origin: group.origin.clone() }),
            unused: group.unwrap_or(own).unused.clone(),
            flags: row.flags.clone(),
            withheld: row.withheld,
            excused: row.person.is_some_and(|person| person.is_excused),
            ..ScoredStudent::default()
        };
        let student = Member { id, person: row.person };
        let work = |problem: &str| {
            let upload = record_of(row.borrowed_upload(problem).unwrap_or(id));
            self.counted_work(problem, student, row, upload)
        };
        let works = self.class.rubric.problem_names().into_iter().map(work).collect();
        for upload in self.uploads_for(id) {
            let upload = record_of(upload);
            self.explain(upload, upload.id == group.unwrap_or(own).id, &mut scored);
        }
        student::fill_in(self.class, &mut scored, works);
        self.zero_doubts.apply(&mut scored);
        overrides::apply(&self.class.course, &mut scored);
        let upload = self.class.course.upload.as_ref().filter(|_| row.person.is_some());
        scored.scaled = upload.and_then(|upload| scaling::scaled(upload, &scored.score));
        scored
    }

    fn deadline(&self, upload: &StudentRecord) -> Option<Deadline<'c>> {
        deadline(&self.class.course, &self.directory, &upload.id, &upload.origin)
    }

    fn choosing<'s>(
        &'s self,
        upload: &StudentRecord,
        deadline: Option<&'s Deadline>,
    ) -> Choosing<'s> {
        let by_hand = self.class.course.graded_choice(&upload.id).attempt;
        Choosing { rubric: &self.class.rubric, deadline, by_hand }
    }

    /// Says which attempt or commit of an upload was graded. `is_own` if it is not a partner's.
    fn explain(&self, upload: &StudentRecord, is_own: bool, student: &mut ScoredStudent) {
        let deadline = self.deadline(upload);
        let choosing = self.choosing(upload, deadline.as_ref());
        if let Some(attempts) = &upload.attempts {
            choosing.explain(attempts, student);
        }
        if let Some(history) = &upload.history {
            commits::explain(history, deadline.as_ref(), student);
        }
        if is_own {
            student.attempts =
                upload.attempts.iter().flat_map(|all| choosing.listed(all)).collect();
            student.history.clone_from(&upload.history);
        }
        let timed = deadline.as_ref().zip(upload.origin.submitted.as_ref());
        student.flags.extend(timed.and_then(|(deadline, time)| deadline.doubt_zone(time)));
        student.flags.extend(upload.flags.iter().cloned());
        student.notes.extend(upload.notes.iter().cloned());
    }

    /// Why another attempt or commit would be graded today.
    fn outdated(&self, upload: &StudentRecord) -> Option<&'static str> {
        let deadline = self.deadline(upload);
        let choosing = self.choosing(upload, deadline.as_ref());
        let of_commit = || commits::outdated(upload.history.as_ref()?, deadline.as_ref());
        upload.attempts.as_ref().and_then(|attempts| choosing.outdated(attempts)).or_else(of_commit)
    }

    fn counted_work<'t>(
        &'t self,
        problem: &str,
        student: Member<'t>,
        row: &StudentRow,
        upload: &'t StudentRecord,
    ) -> CountedWork<'t> {
        let uploader = Member { id: &upload.id, person: self.person(&upload.id) };
        let recorded = upload.problems.get(problem).cloned();
        let mut record =
            recorded.unwrap_or_else(|| ProblemRecord::missing("nothing was handed in"));
        if let Some(why) = self.outdated(upload) {
            let details = StaffOnly::new(format!("{why}; `judge grade` has to run it"));
            record.leave_ungraded(why.to_owned(), details);
        }
        if uploader.id != student.id {
            let name = uploader.person.map(|person| &person.name).or(upload.origin.name.as_ref());
            let name = name.filter(|name| !name.is_empty()).map_or(uploader.id, String::as_str);
            record.notes.insert(0, format!("this is the work that {name} handed in"));
        }
        let is_doubted =
            row.doubted_problems.contains(problem) && !self.class.course.roster.is_empty();
        let team_name = if record.authors.len() > 1 && !is_doubted {
            record.authors.join(" ")
        } else {
            row.person.and_then(|person| person.group.clone()).unwrap_or(uploader.id.to_owned())
        };
        let team = Team { student, uploader, upload };
        record.flags.extend(self.unused_extension(&team));
        CountedWork { record, team, team_name }
    }

    /// A partner is known only once the work is read, and by then its attempt or commit is chosen.
    fn unused_extension(&self, team: &Team) -> Option<Flag> {
        let own = late::extension(&self.class.course, team)?;
        let usual = self.deadline(team.upload).filter(|usual| usual.due < own)?;
        let mut extended = usual.clone();
        extended.due = own;
        let attempts = team.upload.attempts.as_ref();
        let of_attempt =
            attempts.and_then(|all| self.choosing(team.upload, Some(&extended)).outdated(all));
        of_attempt.or_else(|| commits::outdated(team.upload.history.as_ref()?, Some(&extended)))?;
        let doubt = format!(
            "their extension would make later work count, but the work is chosen by the due time of {0}; give {0} the extension too",
            team.uploader.id
        );
        Some(Flag::new(Concern::Late, doubt).holding(Risk::TooLow))
    }
}
