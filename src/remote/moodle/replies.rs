//! What Moodle sends, as far as it is used.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct SiteInfo {
    #[serde(default)]
    pub fullname: String,
    #[serde(default)]
    pub functions: Vec<Named>,
    pub downloadfiles: Option<i64>,
    pub uploadfiles: Option<i64>,
}

#[derive(Deserialize)]
pub struct Named {
    pub name: String,
}

#[derive(Deserialize)]
pub struct ModuleReply {
    pub cm: Module,
}

#[derive(Deserialize)]
pub struct Module {
    pub id: i64,
    pub modname: String,
    pub course: i64,
    pub instance: i64,
    /// Neither of these is shown to a teacher who may not edit.
    pub grade: Option<f64>,
    pub advancedgrading: Option<Vec<AdvancedGrading>>,
}

#[derive(Deserialize)]
pub struct AdvancedGrading {
    pub method: Option<String>,
}

#[derive(Deserialize)]
pub struct Courses {
    pub courses: Vec<Course>,
}

#[derive(Deserialize)]
pub struct Course {
    pub assignments: Vec<Assignment>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Assignment {
    pub id: i64,
    pub name: String,
    /// The maximum. Below 0 it is a scale, and 0 is none.
    pub grade: f64,
    pub duedate: i64,
    pub teamsubmission: i64,
    pub blindmarking: i64,
    pub revealidentities: i64,
    pub markingworkflow: i64,
    pub attemptreopenmethod: String,
    pub configs: Vec<Config>,
}

#[derive(Deserialize)]
pub struct Config {
    pub plugin: String,
    pub subtype: String,
    pub name: String,
    pub value: Option<String>,
}

#[derive(Deserialize)]
pub struct Participant {
    pub id: i64,
    #[serde(default)]
    pub fullname: String,
    pub email: Option<String>,
    pub username: Option<String>,
    pub idnumber: Option<String>,
    pub recordid: Option<i64>,
    pub groupid: Option<i64>,
    pub groupname: Option<String>,
}

#[derive(Deserialize)]
pub struct Dates {
    pub duedate: i64,
}

/// The answer of each call that takes `assignmentids`.
#[derive(Deserialize)]
#[serde(bound = "T: Deserialize<'de>")]
pub struct ByAssignment<T> {
    pub assignments: Vec<Rows<T>>,
    #[serde(default)]
    pub warnings: Vec<Warning>,
}

#[derive(Deserialize)]
pub struct Rows<T> {
    #[serde(alias = "submissions", alias = "userflags", alias = "grades")]
    pub rows: Vec<T>,
}

#[derive(Deserialize)]
pub struct Warning {
    pub warningcode: String,
}

#[derive(Deserialize)]
pub struct Flags {
    pub userid: i64,
    #[serde(default)]
    pub extensionduedate: i64,
    pub workflowstate: Option<String>,
}

#[derive(Deserialize)]
pub struct Submission {
    pub userid: i64,
    #[serde(default)]
    pub groupid: i64,
    pub status: String,
    pub attemptnumber: u32,
    pub timemodified: i64,
    #[serde(default)]
    pub plugins: Vec<Plugin>,
}

#[derive(Deserialize)]
pub struct Plugin {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub fileareas: Vec<FileArea>,
    #[serde(default)]
    pub editorfields: Vec<EditorField>,
}

#[derive(Deserialize)]
pub struct FileArea {
    #[serde(default)]
    pub files: Vec<File>,
}

#[derive(Deserialize)]
pub struct File {
    pub filename: String,
    #[serde(default)]
    pub filepath: String,
    pub filesize: u64,
    pub fileurl: String,
    #[serde(default)]
    pub timemodified: i64,
}

#[derive(Deserialize)]
pub struct EditorField {
    pub text: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Grade {
    pub userid: i64,
    pub attemptnumber: u32,
    pub grade: Option<String>,
    #[serde(default)]
    pub timemodified: i64,
}

#[derive(Deserialize)]
pub struct Status {
    pub lastattempt: Option<LastAttempt>,
    pub feedback: Option<Feedback>,
    #[serde(default)]
    pub previousattempts: Vec<PreviousAttempt>,
}

#[derive(Deserialize)]
pub struct LastAttempt {
    pub submission: Option<Submission>,
    pub teamsubmission: Option<Submission>,
}

#[derive(Deserialize)]
pub struct Feedback {
    pub grade: Option<Grade>,
    #[serde(default)]
    pub plugins: Vec<Plugin>,
}

#[derive(Deserialize)]
pub struct PreviousAttempt {
    pub attemptnumber: u32,
    pub submission: Option<Submission>,
    pub grade: Option<Grade>,
    #[serde(default)]
    pub feedbackplugins: Vec<Plugin>,
}

#[derive(Deserialize)]
pub struct GradeReport {
    pub usergrades: Vec<UserGrades>,
}

#[derive(Deserialize)]
pub struct UserGrades {
    pub gradeitems: Vec<GradeItem>,
}

#[derive(Deserialize)]
pub struct GradeItem {
    pub cmid: Option<i64>,
    pub graderaw: Option<f64>,
    pub gradeislocked: Option<bool>,
    pub gradeisoverridden: Option<bool>,
    pub gradeishidden: Option<bool>,
    pub feedback: Option<String>,
    pub feedbackformat: Option<i64>,
}

#[derive(Deserialize)]
pub struct Uploaded {
    pub itemid: Option<i64>,
    pub error: Option<String>,
}
