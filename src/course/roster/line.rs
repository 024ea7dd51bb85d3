//! One row of a roster.

use crate::basics::{Diagnostic, times};
use crate::files::Row;
use crate::model::{HandInTime, Identity, LateRule};

// Headings, in any case and with any punctuation. They include those of GitHub Classroom's files
// and of each LMS's export.
const FOLDER: &[&str] =
    &["folder", "repository", "repo", "submission", "student_repository_name", "directory", "url"];
const TEAM: &[&str] = &["team", "group", "group_name"];
const GITHUB_LOGIN: &[&str] = &["github_username", "github_login", "github"];
const KEYS: &[&str] = &[
    "id",
    "student",
    "identifier",
    "roster_identifier",
    "login",
    "username",
    "SIS Login ID",
    "sid",
    "sis_id",
    "SIS User ID",
    "student_id",
    "ID number",
    "OrgDefinedId",
    "email",
    "Email address",
];
const NAME: &[&str] = &["name", "Full name"];
const SUBMITTED: &[&str] = &["submitted", "submission_timestamp", "Last modified (submission)"];
const COMMIT: &[&str] = &["commit", "sha"];

pub struct Line {
    pub row: Row,
    pub identity: Identity,
    /// The cell under `id` or `identifier`, which may be an LMS's own number.
    pub number: String,
    pub folder: String,
    pub team: String,
    pub github_login: String,
    pub commit: Option<String>,
    pub submitted: Option<HandInTime>,
}

/// It takes two known columns to say anything.
pub fn is_heading(row: &Row) -> bool {
    let known = [FOLDER, TEAM, GITHUB_LOGIN, KEYS, NAME, SUBMITTED, COMMIT].concat();
    known.iter().filter(|name| row.find(&[name]).is_some()).count() > 1
}

pub struct Columns {
    folder: Option<usize>,
    team: Option<usize>,
    github_login: Option<usize>,
    number: Option<usize>,
    keys: Vec<usize>,
    /// The whole name, or its two halves.
    names: Vec<usize>,
    submitted: Option<usize>,
    commit: Option<usize>,
}

impl Columns {
    pub fn find(heading: &Row) -> Columns {
        let each =
            |names: &[&str]| Vec::from_iter(names.iter().filter_map(|one| heading.find(&[one])));
        Columns {
            folder: heading.find(FOLDER),
            team: heading.find(TEAM),
            github_login: heading.find(GITHUB_LOGIN),
            number: heading.find(&["id", "identifier"]),
            keys: each(KEYS),
            names: heading.find(NAME).map_or(each(&["First Name", "Last Name"]), |at| vec![at]),
            submitted: heading.find(SUBMITTED),
            commit: heading.find(COMMIT),
        }
    }

    /// None for a row that is nobody's, such as Canvas's points possible.
    pub fn line(&self, row: &Row, late: Option<&LateRule>) -> Result<Option<Line>, Diagnostic> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.get(column));
        let id = |column: usize| {
            let lost = || format!("a spreadsheet has cut digits off `{}`", row.get(column));
            row.id(column).ok_or_else(|| Diagnostic::new(lost()))
        };
        let id_in = |column: Option<usize>| column.map_or(Ok(String::new()), id);
        let number = without_participant(&id_in(self.number)?).to_owned();
        let cells: Vec<String> = self.keys.iter().map(|&at| id(at)).collect::<Result<_, _>>()?;
        // A column such as `student` may hold a name instead.
        let (names, keys): (Vec<&str>, Vec<&str>) =
            cells.iter().map(|cell| without_participant(cell)).partition(|cell| cell.contains(' '));
        let own_name = Vec::from_iter(self.names.iter().map(|&at| row.get(at))).join(" ");
        let mut identity = Identity::new(names.first().copied().unwrap_or(&own_name), keys);
        let folder = id_in(self.folder)?;
        let folder = folder.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next();
        let folder = folder.unwrap_or_default().to_owned();
        let (team, github_login) = (id_in(self.team)?, id_in(self.github_login)?);
        let names_work = !(folder.is_empty() && team.is_empty() && github_login.is_empty());
        if identity.id().is_empty() {
            identity.name =
                if github_login.is_empty() { folder.clone() } else { github_login.clone() };
        }
        if identity.id().is_empty() || identity.keys.is_empty() && !names_work {
            return Ok(None);
        }
        Ok(Some(Line {
            row: row.clone(),
            identity,
            number,
            folder,
            team,
            github_login,
            commit: commit(cell(self.commit))?,
            submitted: submitted(cell(self.submitted), late)?,
        }))
    }
}

/// Moodle's worksheet has `Participant 5531`.
fn without_participant(cell: &str) -> &str {
    cell.strip_prefix("Participant ").unwrap_or(cell)
}

fn commit(cell: &str) -> Result<Option<String>, Diagnostic> {
    if cell.is_empty() {
        return Ok(None);
    }
    if !(7..=64).contains(&cell.len()) || !cell.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let error = Diagnostic::new(format!("`{cell}` is not the id of a commit"));
        return Err(
            error.help("give at least its first 7 digits; a student can move a tag or a branch")
        );
    }
    Ok(Some(cell.to_lowercase()))
}

fn submitted(cell: &str, late: Option<&LateRule>) -> Result<Option<HandInTime>, Diagnostic> {
    let Some(rule) = late.filter(|_| !matches!(cell, "" | "-")) else { return Ok(None) };
    let time = times::parse(cell, Some(&rule.zone));
    let time = time.map_err(|why| Diagnostic::new(why).help("write it like 2020-10-19 23:00"))?;
    Ok(Some(HandInTime::Exact(time)))
}
