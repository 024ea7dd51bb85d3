//! nbgrader's `submitted/STUDENT/ASSIGNMENT/`: which folder is this assignment, and when it came.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::listing::{self, ClassZip, Top};
use crate::basics::{Diagnostic, text, times};
use crate::config::Assignment;
use crate::files::archive::Kind;
use crate::files::{file_name, stem_and_extension};
use crate::model::HandInTime;
use crate::settings::Sheet;

const TIME_FILE: &str = "timestamp.txt";

/// The name of this assignment's folder within each of the `students`, if the class is laid out so.
pub fn assignment_folder(
    class: &Path,
    students: &[&Top],
    assignment: &Assignment,
) -> Result<Option<String>, Diagnostic> {
    let projects = || assignment.selected().flat_map(|problem| &problem.project);
    let sheets = Vec::from_iter(projects().flat_map(|project| Sheet::all_in(&project.test_files)));
    let mut folders = Vec::from_iter(students.iter().flat_map(|top| listing::within(top)));
    let is_flat = folders.iter().any(|one| sheets.iter().any(|sheet| sheet.notebook == one.name));
    folders.retain(|one| one.kind == Kind::Folder);
    let holding = |is_wanted: &dyn Fn(&str) -> bool| {
        let has_one = |folder: &&Top| listing::within(folder).iter().any(|it| is_wanted(&it.name));
        BTreeSet::from_iter(folders.iter().filter(has_one).map(|folder| folder.name.clone()))
    };
    let is_named_so = stem_and_extension(&file_name(class)).0 == "submitted";
    let timed = holding(&|name| name == TIME_FILE);
    // One student's project may have such a file of its own.
    let is_timed = |student: &&&Top| listing::within(student).iter().any(has_a_time);
    let most_are_timed = 2 * students.iter().filter(is_timed).count() > students.len();
    if !most_are_timed && (!is_named_so || timed.is_empty() && (sheets.is_empty() || is_flat)) {
        return Ok(None);
    }
    let all = BTreeSet::from_iter(folders.iter().map(|folder| folder.name.clone()));
    let named = |names: HashSet<&str>| {
        BTreeSet::from_iter(all.iter().filter(|name| names.contains(name.as_str())).cloned())
    };
    let is_work = |name: &str| {
        projects().any(|project| project.required.iter().any(|path| path == name))
            || assignment.selected().any(|one| one.name == stem_and_extension(name).0)
    };
    let by_source = named(sheets.iter().map(|sheet| &*sheet.assignment).collect());
    let by_title = named([&*assignment.title].into());
    let found =
        [by_source, by_title, holding(&is_work), timed].into_iter().find(|it| !it.is_empty());
    let Some(found) = found else { return Ok(None) };
    if found.len() > 1 {
        let error =
            format!("{} holds several assignments: {}", class.display(), text::list(&found));
        let advice = "give the config the name of one as its `title`, or choose with --problem";
        return Err(Diagnostic::new(error).help(advice));
    }
    Ok(found.into_iter().next())
}

/// What the student handed in for the assignment, under the student's name.
pub fn work_of(student: &Top, folder: &str) -> Option<Top> {
    let mut within = listing::within(student).into_iter();
    let found = within.find(|one| one.name == folder && one.kind == Kind::Folder)?;
    Some(Top { name: student.name.clone(), ..found })
}

fn has_a_time(folder: &Top) -> bool {
    listing::within(folder).iter().any(|one| one.name == TIME_FILE)
}

/// The names of the folders that were collected, or that several students have.
pub fn all_assignments(students: &[&Top]) -> HashSet<String> {
    let (mut seen, mut all) = (HashSet::new(), HashSet::new());
    for folder in students.iter().flat_map(|top| listing::within(top)) {
        if folder.kind == Kind::Folder && (!seen.insert(folder.name.clone()) || has_a_time(&folder))
        {
            all.insert(folder.name);
        }
    }
    all
}

/// Anything else was put there by hand, and is graded.
pub fn has_only(student: &Top, assignments: &HashSet<String>) -> bool {
    let within = listing::within(student);
    student.kind == Kind::Folder && within.iter().all(|one| assignments.contains(&one.name))
}

/// The error is for staff.
pub fn time_of(work: &Top, zip: Option<&ClassZip>) -> Result<Option<HandInTime>, String> {
    let mut within = listing::within(work).into_iter();
    let Some(file) = within.find(|one| one.name == TIME_FILE && one.kind == Kind::File) else {
        return Ok(None);
    };
    let written = file.text(zip).unwrap_or_default();
    parse(written.trim()).map(Some).ok_or_else(|| {
        format!("{TIME_FILE} has `{}`, which is no time", text::shorten(written.trim(), 60))
    })
}

/// The zone is an offset, a name or an abbreviation. With none, it is UTC.
fn parse(written: &str) -> Option<HandInTime> {
    let written = text::single_spaced(written);
    if let Ok(time) = times::parse(&written, Some("UTC")) {
        return Some(HandInTime::Exact(time));
    }
    let (clock, zone) = written.rsplit_once(' ')?;
    let time = clock.parse::<DateTime>().ok().filter(|_| clock.contains(':'))?;
    match TimeZone::get(zone) {
        Ok(zone) => zone.to_timestamp(time).ok().map(HandInTime::Exact),
        Err(_) if zone.len() <= 5 && zone.bytes().all(|it| it.is_ascii_uppercase()) => {
            Some(HandInTime::Clock { time, abbreviation: Some(zone.to_owned()) })
        }
        Err(_) => None,
    }
}

#[test]
fn a_time_may_have_any_kind_of_zone() {
    let meant = Some(HandInTime::Exact("2026-03-01T17:05:09.12Z".parse().unwrap()));
    for zoned in [
        "17:05:09.12",
        "17:05:09.120000 UTC",
        "18:05:09.12 +0100",
        "12:05:09.12-05:00",
        "18:05:09.12 Europe/Oslo",
    ] {
        assert_eq!(parse(&format!("2026-03-01 {zoned}")), meant, "{zoned}");
    }
    assert!(matches!(parse("2026-03-01 17:05:09 PST"), Some(HandInTime::Clock { .. })));
    assert!(["", "2026-03-01", "2026-03-01 17:05 Mars/Base"].iter().all(|it| parse(it).is_none()));
}
