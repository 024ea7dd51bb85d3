//! Tells the download of a system that we do not know from a class with a file or a folder for
//! each student. Taken for the second, it would make a student of every file and every attempt.

use std::collections::{BTreeMap, BTreeSet};

use regex::regex;

use crate::basics::{Diagnostic, text};
use crate::files::stem_and_extension;
use crate::lms::{self, Entry};

pub fn refuse(entries: &[Entry], problems: &[&str]) -> Result<(), Diagnostic> {
    let signs = [unnamed_submissions(entries), times(entries), several_files(entries, problems)];
    let Some(sign) = signs.into_iter().flatten().next() else { return Ok(()) };
    let error = format!("this looks like a download in a form that judge does not know: {sign}");
    Err(Diagnostic::new(error).help(format!(
        "judge knows those of {}. Put each student's files in a folder of their own; or, if each \
         entry is one student's, set one_each = true under [submissions]",
        text::list(lms::ALL.iter().map(|lms| lms.name()))
    )))
}

fn unnamed_submissions(entries: &[Entry]) -> Option<String> {
    let first = entries.first()?.name;
    let are_all = entries.iter().all(|entry| regex!("^submission_[0-9]{4,}$").is_match(entry.name));
    are_all.then(|| {
        format!("{first} is named as by Gradescope, but there is no submission_metadata.yml")
    })
}

/// Most files bear a time, or two folders differ only in theirs.
fn times(entries: &[Entry]) -> Option<String> {
    // A year with a time of day after it, in numbers or with the month's name.
    let time = regex!(
        r"(?x) (?:^|[^0-9]) (?:
            20[0-9]{2} [-_./]? [01][0-9] [-_./]? [0-3][0-9]
            | [0-9]{1,2} [-_.] [0-9]{1,2} [-_.] 20[0-9]{2}
            | (?: \p{L}{3,}\.?\ [0-9]{1,2} | [0-9]{1,2}\.?\ [\p{L}\ ]{3,}\.? ) ,?\ 20[0-9]{2}
        ) [-_T,\ ]+ (?:\p{L}{1,3}\ )? [0-9]{1,2} [-_:.h]? [0-9]{2} (?:[-_:.]?[0-9]{2})? (?:\s?[AP]M)?"
    );
    let timed = Vec::from_iter(entries.iter().filter(|entry| time.is_match(entry.name)));
    let mut by_rest = BTreeMap::new();
    for entry in &timed {
        if let Some(other) = by_rest.insert(time.replace(entry.name, ""), entry.name) {
            return Some(format!("{other} and {} seem to be one student's attempts", entry.name));
        }
    }
    let of_brightspace = regex!("^[0-9]+-[0-9]+ - ");
    let files =
        Vec::from_iter(timed.iter().filter(|it| it.is_file || of_brightspace.is_match(it.name)));
    let first = files.first().filter(|_| 2 * files.len() >= entries.len())?;
    Some(format!("its names hold times, as {} does", first.name))
}

/// Most owners have a file of the same name, and one of them has another as well.
fn several_files(entries: &[Entry], problems: &[&str]) -> Option<String> {
    let mut owners_by_file: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut entries_by_owner: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| entry.is_file) {
        for (owner, file) in readings(entry.name) {
            owners_by_file.entry(file).or_default().insert(owner);
            entries_by_owner.entry(owner).or_default().insert(entry.name);
        }
    }
    for (file, owners) in &owners_by_file {
        let of_each = Vec::from_iter(owners.iter().map(|owner| &entries_by_owner[owner]));
        let is_expected = text::squash(file) == "main"
            || problems.iter().any(|name| text::squash(name) == text::squash(file));
        // A person is a long number, or two words.
        let are_people =
            owners.iter().all(|owner| regex!(r"[0-9]{4}|\p{L},? \p{L}").is_match(owner));
        let covered = BTreeSet::from_iter(of_each.iter().copied().flatten()).len();
        let is_most = owners.len() > 1 && 2 * covered > entries.len();
        if let Some(own) = of_each.iter().find(|own| own.len() > 1)
            && is_most
            && (is_expected || are_people)
        {
            return Some(format!("{} seem to be one student's files", text::list(own.iter())));
        }
    }
    None
}

/// Each way to cut a name into an owner and that owner's own name for the file, in either order.
fn readings(name: &str) -> Vec<(&str, &str)> {
    let stem = stem_and_extension(name).0;
    let mut readings = Vec::new();
    for (at, separator) in stem.match_indices(['_', '-']) {
        let (start, end) = (stem[..at].trim(), stem[at + separator.len()..].trim());
        readings.extend([(start, end), (end, start)]);
    }
    readings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_refused(names: &[&'static str]) -> bool {
        let entry =
            |name: &&'static str| Entry { name, is_file: name.contains('.'), may_be_work: true };
        refuse(&Vec::from_iter(names.iter().map(entry)), &["sum"]).is_err()
    }

    #[test]
    fn downloads_of_other_systems_are_refused() {
        for names in [
            &["ada_2031-02-14T21-05_sum.py", "bo_2031-02-14T22-15_sum.py"][..],
            &["ada 20310214 2105", "ada 20310215 0910", "bo 20310214 2105"],
            &["304-88 - Ada Quill - 14 févr. 2031 21h05 - a.py"],
            &["Ada Quill - lab.py", "Ada Quill - util.py", "Bo Orn - lab.py"],
            &["sum - Ada Quill.py", "util - Ada Quill.py", "sum - Bo Orn.py"],
            &["ada_sum.py", "ada_util.py", "bo_sum.py", "cy_sum.py"],
            &["submission_5507", "submission_5508"],
        ] {
            assert!(is_refused(names), "{names:?}");
        }
    }

    #[test]
    fn a_file_or_a_folder_for_each_student_is_not() {
        for names in [
            &["ada_smith.py", "bo_smith.py", "ada_jones.py"][..],
            &["hw_2024_1_ada.py", "hw_2024_1_bo.py", "hw_2024_2_cy.py"],
            &["ada_sum.py", "bo_sum.py", "Ada Quill_70051_sum.py"],
            &["s2031021421.py", "s2031021422.py"],
            &["ada 2031-02-14 2105", "bo 2031-02-14 2105"],
        ] {
            assert!(!is_refused(names), "{names:?}");
        }
    }
}
