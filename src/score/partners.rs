//! Credits the partners that headers name, one problem at a time.

use std::collections::BTreeMap;

use super::rows::{Rows, Uploads, WorkSummary};
use crate::basics::text;
use crate::model::{Concern, Directory, Flag};

/// Finds the row that a header's id means.
pub struct RowFinder<'d, 'c> {
    directory: &'d Directory<'c>,
    has_roster: bool,
    by_person: BTreeMap<&'c str, &'c str>,
    by_lower_case_id: BTreeMap<String, &'c str>,
}

impl<'d, 'c> RowFinder<'d, 'c> {
    pub fn new(rows: &Rows<'c>, directory: &'d Directory<'c>, has_roster: bool) -> Self {
        RowFinder {
            directory,
            has_roster,
            by_person: rows.iter().filter_map(|(id, row)| Some((&*row.person?.id, *id))).collect(),
            by_lower_case_id: rows.keys().map(|id| (id.to_lowercase(), *id)).collect(),
        }
    }

    fn find(&self, author: &str) -> Option<&'c str> {
        let by_login =
            self.directory.by_key(author).and_then(|person| self.by_person.get(&*person.id));
        match (by_login, self.by_lower_case_id.get(author)) {
            // One student's SIS id may be another's number in the LMS.
            (Some(one), Some(other)) if one != other => None,
            (one, other) => one.or(other).copied(),
        }
    }
}

/// Whom a person has to look at, and why.
struct Doubt<'c> {
    students: Vec<&'c str>,
    message: String,
}

struct Pairing<'p, 'c> {
    problem: &'c str,
    uploads: &'p Uploads<'c>,
    /// Each partner, with the uploaders who name them.
    claims: BTreeMap<&'c str, Vec<&'c str>>,
    doubts: Vec<Doubt<'c>>,
    with_unknown_partner: Vec<&'c str>,
}

/// Returns the uploaders who name a partner that nobody is known as.
pub fn pair_up<'c>(
    problem: &'c str,
    rows: &mut Rows<'c>,
    uploads: &Uploads<'c>,
    finder: &RowFinder<'_, 'c>,
) -> Vec<&'c str> {
    let mut pairing = Pairing {
        problem,
        uploads,
        claims: BTreeMap::new(),
        doubts: Vec::new(),
        with_unknown_partner: Vec::new(),
    };
    for &uploader in rows.keys() {
        if let Some(work) = pairing.work_of(uploader).filter(|work| !work.authors.is_empty()) {
            pairing.read_header(uploader, &work.authors, finder);
        }
    }
    for (partner, uploaders) in std::mem::take(&mut pairing.claims) {
        pairing.settle(partner, &uploaders, rows);
    }
    pairing.read_other_attempts(rows, finder);
    for doubt in &pairing.doubts {
        pairing.raise(doubt, rows);
    }
    pairing.with_unknown_partner
}

impl<'p, 'c> Pairing<'p, 'c> {
    fn work_of(&self, id: &str) -> Option<&'p WorkSummary> {
        self.uploads.get(id)?.works.get(self.problem)
    }

    fn doubt(&mut self, first: &'c str, others: &[&'c str], message: String) {
        self.doubts.push(Doubt { students: [&[first], others].concat(), message });
    }

    fn read_header(&mut self, uploader: &'c str, authors: &[String], finder: &RowFinder<'_, 'c>) {
        let mut named: Vec<&str> =
            authors.iter().filter_map(|author| finder.find(author)).collect();
        named.sort_unstable();
        named.dedup();
        let unknown = text::list(authors.iter().filter(|author| finder.find(author).is_none()));
        if !unknown.is_empty() && authors.len() > 1 {
            self.with_unknown_partner.push(uploader);
        }
        if named.contains(&uploader) {
            for partner in named.into_iter().filter(|&other| other != uploader) {
                self.claims.entry(partner).or_default().push(uploader);
            }
            if !unknown.is_empty() {
                let doubt = format!("the partner {unknown} is not in the gradebook or the class");
                self.doubt(uploader, &[], doubt);
            }
        } else if finder.has_roster {
            let message = format!(
                "{uploader} uploaded work whose header names {}, but not the uploader; nobody else \
                 is credited",
                text::list(authors)
            );
            self.doubt(uploader, &named, message);
        } else if authors.len() > 1 {
            let message = "the header names a partner, who can only be credited with --gradebook";
            self.doubt(uploader, &[], message.to_owned());
        }
    }

    /// Credits a partner with the work that names them, unless that is in doubt.
    fn settle(&mut self, partner: &'c str, uploaders: &[&'c str], rows: &mut Rows<'c>) {
        let row = rows.get_mut(partner).expect("only rows are found");
        let own = self.work_of(row.borrowed_upload(self.problem).unwrap_or(partner));
        // Members of one team may each hand in the same work.
        let fingerprint =
            |id| self.work_of(id).map(|work| &work.fingerprint).filter(|hash| !hash.is_empty());
        let first = uploaders[0];
        let are_copies = uploaders.iter().all(|&other| {
            other == first
                || fingerprint(other).is_some() && fingerprint(other) == fingerprint(first)
        });
        let are_a_team = uploaders.iter().all(|&other| {
            self.work_of(other).map(|work| &work.authors)
                == self.work_of(first).map(|work| &work.authors)
        });
        if !(are_copies && are_a_team) {
            let message = format!(
                "{partner} is named as the partner of {}, and is credited with neither's work",
                text::list(uploaders)
            );
            self.doubt(partner, uploaders, message);
        } else if own.is_none() {
            row.borrowed.insert(self.problem, first);
        } else if own.map(|work| &work.fingerprint) != fingerprint(first) {
            let message =
                "named as partners, but they handed in different work; each keeps their own result";
            self.doubt(partner, uploaders, message.to_owned());
        }
    }

    /// A header may be left out of the attempt that counts, or the partners may have split up.
    fn read_other_attempts(&mut self, rows: &Rows<'c>, finder: &RowFinder<'_, 'c>) {
        for (&uploader, upload) in self.uploads {
            let authors = upload.named_in_attempts.get(self.problem).into_iter().flatten();
            for partner in authors.filter_map(|author| finder.find(author)) {
                let source = rows[partner].borrowed_upload(self.problem).unwrap_or(partner);
                let is_in_doubt = self.doubts.iter().any(|one| one.students.contains(&partner));
                if partner != uploader && self.work_of(source).is_none() && !is_in_doubt {
                    let message = format!(
                        "named as a partner only in an attempt of {uploader} that does not count; \
                         an override with `attempt` can choose it"
                    );
                    self.doubt(partner, &[], message);
                }
            }
        }
    }

    /// Someone who is in doubt and has no work to show gets no score.
    fn raise(&self, doubt: &Doubt<'c>, rows: &mut Rows<'c>) {
        let flag = Flag::new(Concern::Partner, &doubt.message);
        for id in &doubt.students {
            let row = rows.get_mut(id).expect("only rows are found");
            row.withheld |= self.work_of(row.borrowed_upload(self.problem).unwrap_or(id)).is_none();
            row.doubted_problems.insert(self.problem);
            if !row.flags.contains(&flag) {
                row.flags.push(flag.clone());
            }
        }
    }
}
