//! What Canvas sends, as far as it is used.

use jiff::Timestamp;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Assignment {
    pub name: Option<String>,
    pub points_possible: Option<f64>,
    pub due_at: Option<Timestamp>,
    pub grading_type: Option<String>,
    pub published: Option<bool>,
    pub post_manually: Option<bool>,
    pub anonymous_grading: Option<bool>,
    pub anonymize_students: Option<bool>,
    pub moderated_grading: Option<bool>,
    pub use_rubric_for_grading: Option<bool>,
    pub group_category_id: Option<i64>,
    pub grade_group_students_individually: Option<bool>,
}

#[derive(Deserialize)]
pub struct LatePolicyReply {
    pub late_policy: LatePolicy,
}

#[derive(Deserialize)]
pub struct LatePolicy {
    pub late_submission_deduction_enabled: Option<bool>,
}

#[derive(Deserialize)]
pub struct Permissions {
    pub manage_grades: Option<bool>,
}

#[derive(Deserialize)]
pub struct User {
    pub id: i64,
    pub name: Option<String>,
    pub login_id: Option<String>,
    pub sis_user_id: Option<String>,
    pub email: Option<String>,
    #[serde(default)]
    pub enrollments: Vec<Enrollment>,
}

impl User {
    pub fn is_enrolled_as(&self, kind: &str) -> bool {
        self.enrollments.iter().any(|enrollment| enrollment.kind == kind)
    }
}

#[derive(Deserialize)]
pub struct Enrollment {
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Clone, Deserialize)]
pub struct Group {
    pub id: Option<i64>,
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub struct GroupWithUsers {
    pub id: i64,
    pub name: Option<String>,
    pub group_category_id: Option<i64>,
    pub users: Option<Vec<Id>>,
}

#[derive(Deserialize)]
pub struct Id {
    pub id: i64,
}

/// One student's latest attempt, or an entry of its history.
#[derive(Deserialize)]
pub struct Submission {
    #[serde(default)]
    pub user_id: i64,
    pub attempt: Option<u32>,
    pub submitted_at: Option<Timestamp>,
    pub submission_type: Option<String>,
    pub body: Option<String>,
    pub url: Option<String>,
    pub attachments: Option<Vec<Attachment>>,
    pub submission_history: Option<Vec<Submission>>,
    pub submission_comments: Option<Vec<Comment>>,
    pub group: Option<Group>,
    pub cached_due_date: Option<Timestamp>,
    pub late: Option<bool>,
    pub seconds_late: Option<f64>,
    pub late_policy_status: Option<String>,
    pub excused: Option<bool>,
    pub score: Option<f64>,
    pub entered_score: Option<f64>,
    pub grader_id: Option<i64>,
    pub graded_at: Option<Timestamp>,
    pub grade_matches_current_submission: Option<bool>,
    pub posted_at: Option<Timestamp>,
}

#[derive(Deserialize)]
pub struct Attachment {
    pub id: i64,
    pub display_name: String,
    pub size: Option<u64>,
    pub url: Option<String>,
}

#[derive(Deserialize)]
pub struct Comment {
    pub author_id: Option<i64>,
    pub comment: Option<String>,
    pub created_at: Option<Timestamp>,
}

#[derive(Deserialize)]
pub struct UploadTicket {
    pub upload_url: String,
    #[serde(default)]
    pub upload_params: indexmap::IndexMap<String, serde_json::Value>,
}
