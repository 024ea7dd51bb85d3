//! Who gets a row in the reports: uploaders, the members of groups, and those on the roster who
//! handed in nothing.

use std::collections::{BTreeMap, BTreeSet};

use crate::basics::text;
use crate::lms;
use crate::model::{
    ClassRecord, Concern, Directory, Flag, Origin, Owner, Person, ProblemStatus, Risk,
    StudentRecord,
};

/// By the student's id.
pub type Rows<'c> = BTreeMap<&'c str, StudentRow<'c>>;

/// By the uploader's id.
pub type Uploads<'c> = BTreeMap<&'c str, UploadSummary>;

#[derive(Default)]
pub struct StudentRow<'c> {
    pub person: Option<&'c Person>,
    /// Of a member of a team who is not on the roster.
    pub name: Option<&'c str>,
    /// The upload of their group.
    pub group: Option<&'c str>,
    /// By problem, the partner or the group whose upload counts for this student.
    pub borrowed: BTreeMap<&'c str, &'c str>,
    /// The problems on which it is in doubt who they worked with.
    pub doubted_problems: BTreeSet<&'c str>,
    pub flags: Vec<Flag>,
    /// Nothing may go into the gradebook for this student until a person has looked.
    pub withheld: bool,
}

impl<'c> StudentRow<'c> {
    fn of(person: &'c Person) -> StudentRow<'c> {
        StudentRow { person: Some(person), ..StudentRow::default() }
    }

    fn of_owner(owner: &'c Owner, directory: &Directory<'c>) -> StudentRow<'c> {
        StudentRow {
            person: directory.of_owner(owner),
            name: Some(&*owner.name).filter(|name| !name.is_empty()),
            flags: owner.doubt.iter().map(|doubt| Flag::new(Concern::Roster, doubt)).collect(),
            ..StudentRow::default()
        }
    }

    /// Someone else's upload that counts for this student on a problem.
    pub fn borrowed_upload(&self, problem: &str) -> Option<&'c str> {
        self.borrowed.get(problem).copied()
    }
}

/// The little of a record that it takes to tell whose work it is.
#[derive(Clone, Default)]
pub struct UploadSummary {
    pub origin: Origin,
    /// By problem, for work that is not missing.
    pub(super) works: BTreeMap<String, WorkSummary>,
    /// By problem, the ids in the headers of all attempts, whether they count or not.
    pub(super) named_in_attempts: BTreeMap<String, BTreeSet<String>>,
    /// The problems on which somebody who is not named may have worked.
    pub(super) with_unknown_author: BTreeSet<String>,
}

#[derive(Clone)]
pub(super) struct WorkSummary {
    pub fingerprint: String,
    pub authors: Vec<String>,
}

impl UploadSummary {
    pub fn of(record: StudentRecord) -> UploadSummary {
        let mut summary = UploadSummary { origin: record.origin, ..UploadSummary::default() };
        let attempts = record.attempts.into_iter().flat_map(|attempts| attempts.all);
        for (problem, authors) in attempts.flat_map(|attempt| attempt.authors) {
            summary.named_in_attempts.entry(problem).or_default().extend(authors);
        }
        for (name, work) in record.problems {
            if work.has_unknown_author {
                summary.with_unknown_author.insert(name.clone());
            }
            if work.status != ProblemStatus::Missing {
                summary.works.insert(
                    name,
                    WorkSummary { fingerprint: work.fingerprint, authors: work.authors },
                );
            }
        }
        summary
    }

    /// With no roster and no check to name partners, every upload is its own student's.
    pub fn is_needed(class: &ClassRecord) -> bool {
        let mut parts = class.rubric.problems.iter().flat_map(|problem| &problem.parts);
        !class.course.roster.is_empty() || parts.any(|part| part.group().is_none())
    }
}

pub fn for_class<'c>(
    class: &'c ClassRecord,
    uploads: &Uploads<'c>,
    directory: &Directory<'c>,
) -> Rows<'c> {
    let roster = &class.course.roster;
    let mut rows = Rows::new();
    let mut groups = Vec::new();
    let mut teams = Vec::new();
    for (&id, upload) in uploads {
        let members = members_of(id, &upload.origin, roster);
        if let Some(owners) = class.course.owners.get(id) {
            match &owners[..] {
                [only] => drop(rows.insert(id, StudentRow::of_owner(only, directory))),
                team => teams.push((id, team)),
            }
        } else if members.is_empty() {
            rows.insert(id, row_of_uploader(id, &upload.origin, directory));
        } else {
            groups.push((id, members));
        }
    }
    let uploaders: BTreeSet<&str> =
        rows.values().filter_map(|row| Some(&*row.person?.id)).collect();
    let others: Vec<&Person> =
        roster.iter().filter(|person| !uploaders.contains(&*person.id)).collect();
    for (id, row) in &mut rows {
        if row.person.is_none() && row.flags.is_empty() && !roster.is_empty() {
            row.flags.push(not_in_gradebook(id, &others));
        }
    }
    // Until everyone is recorded, somebody without a record may yet turn out to be a partner.
    if class.recorded.len() == class.students.len() {
        for person in others {
            rows.entry(&person.id).or_insert_with(|| StudentRow::of(person));
        }
    }
    for (upload, team) in teams {
        for owner in team {
            let row = StudentRow::of_owner(owner, directory);
            rows.insert(&owner.id, StudentRow { group: Some(upload), ..row });
        }
    }
    enter_groups(&mut rows, groups);
    doubt_default_group(class, &mut rows, uploads);
    for (id, row) in &mut rows {
        let Some(group) = row.group else { continue };
        // An override may give one member a file of their own.
        let has_own =
            |problem: &str| uploads.get(id).is_some_and(|own| own.works.contains_key(problem));
        let problems = class.rubric.problem_names().into_iter().filter(|problem| !has_own(problem));
        row.borrowed.extend(problems.map(|problem| (problem, group)));
    }
    rows
}

fn members_of<'c>(id: &str, origin: &Origin, roster: &'c [Person]) -> Vec<&'c Person> {
    let Some(system) = lms::of(origin).filter(|_| lms::is_group_upload(id, origin)) else {
        return Vec::new();
    };
    roster.iter().filter(|person| system.is_from_group_of(origin, person)).collect()
}

fn row_of_uploader<'c>(id: &str, origin: &Origin, directory: &Directory<'c>) -> StudentRow<'c> {
    let Some(person) = directory.of_submission(id, origin) else { return StudentRow::default() };
    if let Some(other) = directory.by_key(id).filter(|_| origin.lms.is_none())
        && other.id != person.id
    {
        let doubt = format!(
            "this is an id of both {} and {}, so the score is not uploaded; rename the submission \
             to a login",
            person.name, other.name
        );
        return StudentRow {
            flags: vec![Flag::new(Concern::Roster, doubt)],
            ..StudentRow::default()
        };
    }
    if lms::of(origin).is_none_or(|system| system.may_be_from(origin, person)) {
        return StudentRow::of(person);
    }
    let doubt = format!(
        "the gradebook has {} under this number, so the score is not uploaded",
        person.name
    );
    StudentRow { flags: vec![Flag::new(Concern::Roster, doubt)], ..StudentRow::default() }
}

/// `others` are those on the roster who have no upload.
fn not_in_gradebook(id: &str, others: &[&Person]) -> Flag {
    let bare = |name: &str| text::squash(name).trim_start_matches('0').to_owned();
    let is_same_but_for_form =
        |person: &&&Person| person.names().any(|name| bare(name) == bare(id));
    let is_near = |person: &&&Person| {
        text::nearest(id, person.names().filter(|name| name.contains(char::is_alphabetic)))
            .is_some()
    };
    let near = others.iter().find(is_same_but_for_form).or_else(|| others.iter().find(is_near));
    let offer = near.map_or(String::new(), |person| {
        format!("; did you mean {}? If so, rename the submission to {}", person.name, person.id)
    });
    Flag::new(Concern::Roster, format!("not in the gradebook, so the score is not uploaded{offer}"))
}

/// Two groups' names may be the same once the LMS has cleaned them. Then neither upload counts.
fn enter_groups<'c>(rows: &mut Rows<'c>, groups: Vec<(&'c str, Vec<&'c Person>)>) {
    let mut uploads_of: BTreeMap<&str, (&Person, Vec<&str>)> = BTreeMap::new();
    for (upload, members) in groups {
        let names: BTreeSet<_> = members.iter().map(|member| &member.group).collect();
        for member in members {
            let (_, uploads) = uploads_of.entry(&member.id).or_insert((member, Vec::new()));
            // Once for each group that it could be from.
            uploads.extend(names.iter().map(|_| upload));
        }
    }
    for (id, (member, mut uploads)) in uploads_of {
        let row = rows.entry(id).or_insert_with(|| StudentRow::of(member));
        if let [only] = uploads[..] {
            row.group = Some(only).filter(|_| row.person.is_some());
            continue;
        }
        uploads.dedup();
        let doubt = format!(
            "the download does not tell their group from another with a like name ({}); rename a \
             group, and download again",
            text::list(uploads)
        );
        row.flags.push(Flag::new(Concern::Roster, doubt));
        row.withheld = true;
    }
}

/// Any one of them may have handed the work in, and over that of another.
fn doubt_default_group(class: &ClassRecord, rows: &mut Rows, uploads: &Uploads) {
    let Some(system) = class.course.upload.as_ref().and_then(|it| lms::by_id(&it.lms)) else {
        return;
    };
    let mut members = Vec::new();
    for (id, row) in rows {
        let has_work = row.group.is_some() || uploads.contains_key(id);
        if has_work && row.person.is_some_and(|it| system.is_in_default_group(it, row.group)) {
            members.push(row);
        }
    }
    if members.len() < 2 {
        return;
    }
    let doubt = format!(
        "{} students share this submission only because they have no single group in {}; find \
         out whose work it is",
        members.len(),
        system.name()
    );
    for row in members {
        row.flags.push(Flag::new(Concern::Roster, &doubt).holding(Risk::Either));
    }
}
