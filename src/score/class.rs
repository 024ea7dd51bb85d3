//! Scores any student of a class, on their own work or on that of their team.

use std::collections::BTreeMap;

use super::overrides;
use super::partners::{self, RowFinder};
use super::rows::{self, Rows, StudentRow, Uploads};
use super::student::{self, CountedWork};
use super::team::{Member, Team};
use super::zeros::ZeroDoubts;
use crate::model::{
    ClassRecord, Directory, GroupUpload, Person, ProblemRecord, ScoredStudent, StudentRecord,
};

pub struct ClassScores<'c> {
    class: &'c ClassRecord,
    rows: Rows<'c>,
    uploads: Uploads<'c>,
    zero_doubts: ZeroDoubts<'c>,
}

impl<'c> ClassScores<'c> {
    /// `uploads` has a summary for each recorded student.
    pub fn new(class: &'c ClassRecord, uploads: Uploads<'c>) -> ClassScores<'c> {
        let directory = Directory::new(&class.course.roster);
        let mut rows = rows::for_class(class, &uploads, &directory);
        let finder = RowFinder::new(&rows, &directory, !class.course.roster.is_empty());
        let mut unknown_partners = BTreeMap::new();
        for problem in class.rubric.problem_names() {
            unknown_partners
                .insert(problem, partners::pair_up(problem, &mut rows, &uploads, &finder));
        }
        let zero_doubts = ZeroDoubts::new(class, &rows, &uploads, unknown_partners);
        ClassScores { class, rows, uploads, zero_doubts }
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
            name: roster_name.or(own.origin.name.clone()),
            person: row.person,
            origin: own.origin.clone(),
            group_upload: group.map(|group| GroupUpload {
                id: group.id.clone(),
                name: group.origin.name.clone().unwrap_or_default(),
            }),
            unused: group.unwrap_or(own).unused.clone(),
            flags: row.flags.clone(),
            withheld: row.withheld,
            ..ScoredStudent::default()
        };
        let student = Member { id, person: row.person };
        let work = |problem: &str| {
            let upload = record_of(row.borrowed_upload(problem).unwrap_or(id));
            self.counted_work(problem, student, row, upload)
        };
        student::fill_in(
            self.class,
            &mut scored,
            self.class.rubric.problem_names().into_iter().map(work).collect(),
        );
        self.zero_doubts.apply(&mut scored);
        overrides::apply(&self.class.course, &mut scored);
        scored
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
        if uploader.id != student.id {
            let name = uploader.person.map(|person| &person.name).or(upload.origin.name.as_ref());
            let name = name.map_or(uploader.id, String::as_str);
            record.notes.insert(0, format!("this is the work that {name} handed in"));
        }
        let is_doubted =
            row.doubted_problems.contains(problem) && !self.class.course.roster.is_empty();
        let team_name = if record.authors.len() > 1 && !is_doubted {
            record.authors.join(" ")
        } else {
            row.person.and_then(|person| person.group.clone()).unwrap_or(uploader.id.to_owned())
        };
        CountedWork { record, team: Team { student, uploader, origin: &upload.origin }, team_name }
    }
}
