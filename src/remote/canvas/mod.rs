//! Canvas's REST API. A post is one request: the grade, and a comment with the feedback attached.

mod api;
mod reading;
mod replies;

use std::collections::{BTreeMap, HashMap};
use std::fs::File;

use jiff::Timestamp;
use ureq::http::HeaderMap;
use url::Url;

use self::api::Api;
use self::replies::{Assignment, GroupWithUsers, LatePolicyReply, Permissions, Submission, User};
use super::http::{Failure, Fields, Http, Method, Proof, Request, fields};
use super::system::{
    self, Enrolled, Group, Post, Remote, RemoteFile, Setup, Slot, Standing, alias,
};
use super::tokens::Token;
use crate::basics::Points;
use crate::lms::{GROUP_PREFIX, pulled};
use crate::model::Pull;
use crate::settings::LmsAddress;

/// For more students than this, the list of all is fewer requests.
const FEW: usize = 10;

pub struct Canvas {
    api: Api,
    course: String,
    /// The path of the assignment's submissions.
    submissions: String,
    assignment: Assignment,
    /// By id, everyone in the course.
    users: BTreeMap<i64, User>,
    setup: Setup,
}

fn api(address: &LmsAddress, token: Token) -> Api {
    Api { http: Http::new("Canvas", &address.site, Some(token)) }
}

pub fn owner(address: &LmsAddress, token: Token) -> Result<String, Failure> {
    Ok(api(address, token).get::<User>("the token's owner", "users/self")?.name.unwrap_or_default())
}

impl Canvas {
    pub fn open(
        address: &LmsAddress,
        course: &str,
        id: &str,
        token: Token,
    ) -> Result<Canvas, Failure> {
        let (api, course) = (api(address, token), format!("courses/{course}"));
        let owner: User = api.get("the token's owner", "users/self")?;
        let path = format!("{course}/assignments/{id}");
        let assignment: Assignment =
            api.get("the assignment", &format!("{path}?override_assignment_dates=false"))?;
        let everyone = format!("{course}/users?include[]=enrollments&include[]=email");
        let users = api.list::<User>("the list of people", &everyone)?;
        let users = BTreeMap::from_iter(users.into_iter().map(|user| (user.id, user)));
        if !may_grade(&api, &course, users.get(&owner.id))? {
            return Err(Failure::refused("the token's owner has no right to grade in this course"));
        }
        let deducts_lateness = match api.get("the late policy", &format!("{course}/late_policy")) {
            Ok(LatePolicyReply { late_policy }) => {
                late_policy.late_submission_deduction_enabled == Some(true)
            }
            Err(Failure::Refused { status: 404, .. }) => false,
            Err(failure) => return Err(failure),
        };
        let setup = setup(address, &assignment, deducts_lateness);
        Ok(Canvas {
            api,
            course,
            submissions: format!("{path}/submissions"),
            assignment,
            users,
            setup,
        })
    }

    fn is_student(&self, user: i64) -> bool {
        self.users.get(&user).is_some_and(|user| user.is_enrolled_as("StudentEnrollment"))
    }

    /// Under anonymous grading an id stays hidden for good, so that marks keep to it.
    fn id_for(&self, id: String) -> String {
        let is_blind = self.assignment.anonymous_grading.or(self.assignment.anonymize_students);
        if is_blind == Some(true) { alias(&self.setup.pull.address, &id) } else { id }
    }

    fn hides_names(&self) -> bool {
        self.assignment.anonymize_students.or(self.assignment.anonymous_grading) == Some(true)
    }

    /// By student, today's groups. None if the token may not list them.
    fn groups(&self) -> Result<Option<HashMap<i64, replies::Group>>, Failure> {
        let path = format!("{}/groups?include[]=users", self.course);
        let mut groups = match self.api.list::<GroupWithUsers>("the list of groups", &path) {
            Ok(groups) => groups,
            Err(Failure::Refused { .. }) => return Ok(None),
            Err(failure) => return Err(failure),
        };
        groups.retain(|group| group.group_category_id == self.assignment.group_category_id);
        let mut by_student = HashMap::new();
        for GroupWithUsers { id, name, users, .. } in groups {
            let Some(users) = users else { return Ok(None) };
            let group = replies::Group { id: Some(id), name };
            by_student.extend(users.into_iter().map(|user| (user.id, group.clone())));
        }
        Ok(Some(by_student).filter(|all| !all.is_empty()))
    }

    fn group(&self, group: &replies::Group) -> Option<Group> {
        let id = self.id_for(group.id?.to_string());
        let name = group.name.clone().filter(|_| !self.hides_names());
        Some(Group {
            id: format!("{GROUP_PREFIX}{id}"),
            name: name.unwrap_or_default(),
            doubt: None,
        })
    }

    fn enrolled(
        &self,
        submission: &Submission,
        groups: Option<&HashMap<i64, replies::Group>>,
    ) -> Enrolled {
        let user = Some(&self.users[&submission.user_id]).filter(|_| !self.hides_names());
        let logins =
            user.into_iter().flat_map(|user| [&user.login_id, &user.sis_user_id, &user.email]);
        let is_group_work = self.assignment.group_category_id.is_some();
        // The submission's own is the one at its last change, and none before that.
        let group = groups.map_or(submission.group.as_ref(), |all| all.get(&submission.user_id));
        let group = group.filter(|_| is_group_work).and_then(|group| self.group(group));
        Enrolled {
            user: submission.user_id,
            id: self.id_for(submission.user_id.to_string()),
            name: user.and_then(|user| user.name.clone()).unwrap_or_default(),
            logins: logins.flatten().cloned().collect(),
            may_be_in_any_group: is_group_work && groups.is_none() && group.is_none(),
            group,
            listed_due: submission.due_time(),
            is_excused: submission.excused == Some(true),
            attempts: submission.attempts(),
        }
    }

    fn standing(&self, submission: &Submission) -> Standing {
        let stamps = submission.stamps(|author| !self.is_student(author));
        let is_by_hand = self.assignment.post_manually == Some(true) || self.hides_names();
        Standing {
            version: submission.as_attempt().as_ref().map(system::Attempt::version),
            grade: submission.grade(&stamps),
            is_excused: submission.excused == Some(true),
            stamps: stamps.into_iter().map(|(stamp, _)| stamp).collect(),
            is_seen_at_once: !is_by_hand || submission.posted_at.is_some(),
            will_be_deducted: self.setup.pull.deducts_lateness && submission.late == Some(true),
            slot: Slot { attempt: submission.attempt.map(i64::from), ..Slot::default() },
            ..Standing::default()
        }
    }
}

/// A course can take that right from any role. Where Canvas does not say, it goes by the role. `owner`
/// is None for an administrator, who is on no list.
fn may_grade(api: &Api, course: &str, owner: Option<&User>) -> Result<bool, Failure> {
    let path = format!("{course}/permissions?permissions[]=manage_grades");
    let said = match api.get::<Permissions>("the token's rights", &path) {
        Ok(permissions) => permissions.manage_grades,
        Err(Failure::Refused { .. }) => None,
        Err(failure) => return Err(failure),
    };
    let is_staff =
        |it: &User| it.is_enrolled_as("TeacherEnrollment") || it.is_enrolled_as("TaEnrollment");
    Ok(said.unwrap_or(owner.is_none_or(is_staff)))
}

fn setup(address: &LmsAddress, assignment: &Assignment, deducts_lateness: bool) -> Setup {
    let possible = assignment.points_possible.filter(|points| *points > 0.0);
    let late = "Canvas's late policy deducts from these scores, and judge deducts nothing";
    Setup {
        system: &pulled::FROM_CANVAS,
        title: assignment.name.clone().unwrap_or("the assignment".to_owned()),
        pull: Pull {
            address: address.in_full(),
            possible: possible.and_then(Points::decimal),
            due: assignment.due_at,
            deducts_lateness,
        },
        takes_nothing: assignment.why_it_takes_nothing().map(str::to_owned),
        takes_no_score: assignment.why_it_takes_no_score().map(str::to_owned),
        cautions: Vec::from_iter(deducts_lateness.then(|| late.to_owned())),
        shares_grades: assignment.group_category_id.is_some()
            && assignment.grade_group_students_individually != Some(true),
    }
}

impl Remote for Canvas {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn students(&self) -> Result<Vec<Enrolled>, Failure> {
        let path = format!("{}?include[]=group&include[]=submission_history", self.submissions);
        let submissions = self.api.list::<Submission>("the list of submissions", &path)?;
        // A page may repeat one from the page before, and the Test Student is on no list of people.
        let mut submissions = BTreeMap::from_iter(submissions.iter().map(|it| (it.user_id, it)));
        submissions.retain(|user, _| self.is_student(*user));
        if submissions.is_empty() {
            let said = "Canvas shows the token's owner no student who is assigned this work";
            return Err(Failure::refused(said));
        }
        let groups =
            if self.assignment.group_category_id.is_some() { self.groups()? } else { None };
        let mut students =
            Vec::from_iter(submissions.values().map(|it| self.enrolled(it, groups.as_ref())));
        // Canvas's own order would tell who is who.
        students.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(students)
    }

    fn due_time(&self, student: &Enrolled) -> Result<Option<Timestamp>, Failure> {
        Ok(student.listed_due)
    }

    fn download(&self, file: &RemoteFile, to: &mut File) -> Result<(), Failure> {
        let url = &Url::parse(&file.url).map_err(|_| Failure::refused("Canvas has locked it"))?;
        let request = Request { what: "a file", url, method: Method::Get, proof: Proof::Bearer };
        let is_a_page = file.name.to_lowercase().contains(".htm");
        let is_the_file = |headers: &HeaderMap| {
            let is_html = headers
                .get("content-type")
                .is_some_and(|it| it.as_bytes().starts_with(b"text/html"));
            is_a_page || !is_html || headers.contains_key("content-disposition")
        };
        self.api.http.save(&request, file.size, is_the_file, to)
    }

    fn standings(&self, students: &[&Enrolled]) -> Result<Vec<Result<Standing, Failure>>, Failure> {
        let (what, include) = ("the grades and comments", "include[]=submission_comments");
        let mut listed = HashMap::new();
        if students.len() > FEW {
            let all =
                self.api.list::<Submission>(what, &format!("{}?{include}", self.submissions))?;
            listed.extend(all.iter().map(|it| (it.user_id, self.standing(it))));
        }
        system::each(students, |student| match listed.remove(&student.user) {
            Some(standing) => Ok(standing),
            None => {
                let path = format!("{}/{}?{include}", self.submissions, student.user);
                Ok(self.standing(&self.api.get(what, &path)?))
            }
        })
    }

    fn post(&self, student: &Enrolled, standing: &Standing, post: &Post) -> Result<(), Failure> {
        let path = format!("{}/{}", self.submissions, student.user);
        let mut form = Fields::new();
        if post.excuses {
            form.extend(fields([("submission[excuse]", &true)]));
        }
        if let Some(grade) = &post.grade {
            let grade = grade.as_f64();
            form.extend(fields([
                ("submission[posted_grade]", &grade),
                ("prefer_points_over_scheme", &true),
            ]));
        }
        if let Some((feedback, stamp)) = post.feedback.as_ref().zip(post.stamp.as_ref()) {
            let files = format!("{path}/comments/files");
            let file = self.api.upload(&files, "feedback.txt", feedback.text.as_bytes())?;
            let comment = format!("{} See feedback.txt.\n\n{stamp}", feedback.headline);
            form.extend(fields([
                ("comment[text_comment]", &comment),
                ("comment[file_ids][]", &file),
            ]));
            if let Some(attempt) = standing.slot.attempt {
                form.extend(fields([("comment[attempt]", &attempt)]));
            }
        }
        self.api.put("the post", &path, &form)
    }
}
