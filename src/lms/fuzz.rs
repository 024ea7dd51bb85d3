//! Each LMS, given random names, receipts and gradebooks.

use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::basics::fuzz;
use crate::files::Table;
use crate::settings::GradebookSettings;

const NAMES: &[&str] = &[
    "leesam_LATE_03_902_Sum-1.py",
    "Ada Quill_11_assignsubmission_file_sum.py",
    "Team 1-Ada Quill_11_assignsubmission_onlinetext",
    "70052-88210 - Ada Quill - Feb 14, 2031 905 PM - sum.py",
    "Lab_aq1_attempt_2031-02-14-21-05-00_sum.py",
    "Lab_aq1_attempt_2031-02-14-21-05-00.txt",
    "submission_metadata.yml",
    "submission_1",
];
const RECEIPTS: &[&str] = &[
    "Name: Ada (aq1)\nAssignment: Lab\nDate: 14 February 2031 EST\n\nFiles:\n\tOriginal: a/sum.py\n\tFilename: Lab_aq1_attempt_2031-02-14-21-05-00_sum.py\n",
    "---\nsubmission_1:\n  :submitters:\n  - :name: Ada\n    :sid: '1'\n  :created_at: 2031-02-14 21:05:00.000000000 Z\n",
];
const GRADEBOOKS: &[&str] = &[
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab (7)\nPoints Possible,,,,,10\n\"Quill, Ada\",1,4.021E+03,aq1,A,EX\n",
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission)\nParticipant 11,Ada,a@b.c,Submitted,,\"10,00\",\"Friday, 14 February 2031, 9:05 PM\"\n",
    "Last Name,First Name,Username,Lab [Total Pts: 10 Score] |7\nQuill,Ada,aq1,Needs Grading\n",
    "OrgDefinedId,Username,Lab Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#1,#aq1,,#\n",
];
const PIECES: &str = "_¦-¦ - ¦.¦/¦..¦(¦)¦[¦]¦<¦>¦:¦：¦,¦;¦|¦#¦&a¦*a¦...\n¦LATE¦ PM¦_attempt_¦_assignsubmission_¦e99¦1299";

proptest! {
    #![proptest_config(fuzz::config(300))]

    #[test]
    fn any_download_is_refused_or_each_label_has_an_entry(
        names in prop::collection::vec((fuzz::damaged(NAMES, PIECES), any::<bool>()), 1..5),
        receipt in fuzz::damaged(RECEIPTS, PIECES),
    ) {
        let entries = names.iter().map(|(name, is_file)| Entry { name, is_file: *is_file, may_be_work: true });
        let (entries, known_ids) = (&Vec::from_iter(entries), &HashSet::new());
        let download = Download { entries, known_ids, read: &|_| Ok(receipt.clone()) };
        for lms in ALL.iter().filter(|lms| lms.recognises(entries, known_ids)) {
            for (at, _) in lms.labels(&download).unwrap_or_default() {
                let name = entries[at].name;
                let plain = lms.suffix_remover().and_then(|remove| remove(name));
                prop_assert!(plain.is_none_or(|plain| plain.len() < name.len()));
            }
        }
    }

    #[test]
    fn any_gradebook_is_refused_or_has_no_more_people_than_rows(text in fuzz::damaged(GRADEBOOKS, PIECES)) {
        let (file, settings) = (tempfile::NamedTempFile::new()?, &GradebookSettings::default());
        std::fs::write(&file, text)?;
        for lms in ALL {
            let Ok(Some(table)) = Table::read(file.path(), |row| lms.is_heading(row, settings)) else { continue };
            if let Ok(gradebook) = lms.read_gradebook(&Export { table: &table, settings, column: None, title: "Lab", late: None }) {
                prop_assert!(gradebook.people.len() <= table.rows.len());
            }
        }
    }
}
