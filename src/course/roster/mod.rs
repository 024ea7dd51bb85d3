//! The file of `--roster`: which folder, repository or upload is whose.

mod line;
mod names;

use std::collections::BTreeMap;
use std::path::Path;

use self::line::{Columns, Line, is_heading};
use self::names::Names;
use crate::basics::Diagnostic;
use crate::files::Table;
use crate::model::{HandInTime, Identity, LateRule, Origin};

pub struct Roster {
    table: Table,
    lines: Vec<Line>,
}

/// What the roster says of one submission.
#[derive(Default)]
pub struct Claim {
    pub people: Vec<Identity>,
    pub commit: Option<String>,
    pub submitted: Option<HandInTime>,
}

impl Roster {
    pub fn read(path: &Path, late: Option<&LateRule>) -> Result<Roster, Diagnostic> {
        let Some(table) = Table::read(path, is_heading)? else {
            let error = Diagnostic::new(format!("{} has no heading row", path.display()));
            return Err(error.help("start it with a line such as: folder,login"));
        };
        let columns = Columns::find(&table.heading);
        let mut lines = Vec::new();
        for row in &table.rows {
            lines.extend(columns.line(row, late).map_err(|error| table.place(row, error))?);
        }
        if lines.is_empty() {
            return Err(Diagnostic::new(format!("{} has no students", path.display())));
        }
        Ok(Roster { table, lines })
    }

    pub fn people(&self) -> impl Iterator<Item = &Identity> {
        self.lines.iter().map(|line| &line.identity)
    }

    /// The members of each team, by its name or its folder's.
    pub fn teams(&self) -> BTreeMap<&str, Vec<&Identity>> {
        let mut teams: BTreeMap<&str, Vec<&Identity>> = BTreeMap::new();
        for line in &self.lines {
            if let Some(name) = [&line.folder, &line.team].into_iter().find(|name| !name.is_empty())
            {
                teams.entry(name).or_default().push(&line.identity);
            }
        }
        teams
    }

    /// By the submission's id. `is_found_anyway` tells those that the gradebook has under their id.
    pub fn claims(
        &self,
        submissions: &[(&str, &Origin)],
        is_found_anyway: impl Fn(&Origin) -> bool,
    ) -> Result<BTreeMap<String, Claim>, Diagnostic> {
        let names = Names::new(submissions, &self.lines);
        let mut claims: BTreeMap<String, Claim> = BTreeMap::new();
        let mut claimed_by: BTreeMap<String, &str> = BTreeMap::new();
        for line in &self.lines {
            let mut identity = line.identity.clone();
            let named = names.named_by(line).map_err(|error| self.table.place(&line.row, error))?;
            let by_key = || names.with_key_of(line).filter(|(_, origin)| !is_found_anyway(origin));
            let Some((id, origin)) = named.or_else(by_key) else { continue };
            // One LMS's number for someone may be somebody else's SIS id.
            if origin.lms.is_some()
                && line.number == id
                && identity.keys.len() > 1
                && origin.submitters.is_empty()
            {
                identity.keys.retain(|key| key != id);
            }
            let claim = claims.entry(id.to_owned()).or_default();
            match claimed_by.insert(line.identity.id().to_lowercase(), id) {
                Some(other) if other != id => {
                    let error = format!("{} is given both {other} and {id}", line.identity.id());
                    return Err(self.table.error(&line.row, error));
                }
                Some(_) => {}
                None => claim.people.push(identity),
            }
            if claim.commit.is_some() && line.commit.is_some() && claim.commit != line.commit {
                let error = format!("an earlier row gives {id} another commit");
                return Err(self.table.error(&line.row, error));
            }
            claim.commit = line.commit.clone().or(claim.commit.take());
            claim.submitted = line.submitted.clone().max(claim.submitted.take());
        }
        Ok(claims)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basics::fuzz;

    const ROSTERS: &[&str] = &[
        "folder,login,name,team,commit\nada,aq1,\"Quill, Ada\",A,0123abc\nbo,bo2,Bo,A,\n",
        "identifier,github_username,student_repository_url,submission_timestamp\naq1,ada,https://a.example/b/ada.git,2031-02-14 21:05:00 UTC\n",
    ];

    proptest::proptest! {
        #![proptest_config(fuzz::config(200))]

        #[test]
        fn fuzzed_rosters_are_refused_or_claim_only_what_is_there(text in fuzz::damaged(ROSTERS, ",¦;¦/¦-¦@¦ada¦.0")) {
            let (file, origin) = (tempfile::NamedTempFile::new()?, Origin::default());
            std::fs::write(&file, text)?;
            let claims = Roster::read(file.path(), None).and_then(|it| it.claims(&[("ada", &origin)], |_| false));
            assert!(claims.unwrap_or_default().keys().all(|id| id == "ada"));
        }
    }
}
