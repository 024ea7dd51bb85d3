//! Moodle's way with requests. Its errors have status 200, and no right can look like an empty class.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::http::HeaderMap;
use url::Url;

use super::replies::{ByAssignment, SiteInfo, Uploaded};
use crate::basics::Trouble;
use crate::remote::http::{Failure, Fields, Http, Method, Proof, Request, fields};
use crate::remote::system::RemoteFile;
use crate::remote::tokens::Token;
use crate::settings::LmsAddress;

/// All that a pull and a push call.
const FUNCTIONS: &[&str] = &[
    "core_course_get_course_module",
    "gradereport_user_get_grade_items",
    "mod_assign_get_assignments",
    "mod_assign_get_grades",
    "mod_assign_get_participant",
    "mod_assign_get_submission_status",
    "mod_assign_get_submissions",
    "mod_assign_get_user_flags",
    "mod_assign_list_participants",
    "mod_assign_save_grade",
];

pub struct Api {
    http: Http,
    /// Those of [`FUNCTIONS`] that the token's service lacks.
    lacking: Vec<&'static str>,
}

#[derive(Deserialize)]
struct Error {
    errorcode: String,
    #[serde(alias = "error")]
    message: Option<String>,
}

impl Api {
    pub fn open(address: &LmsAddress, token: Token) -> Result<(Api, SiteInfo), Failure> {
        let mut api =
            Api { http: Http::new("Moodle", &address.site, Some(token)), lacking: Vec::new() };
        let site: SiteInfo = api.read("core_webservice_get_site_info", Fields::new())?;
        let is_lacking = |name: &&str| site.functions.iter().all(|offered| offered.name != *name);
        api.lacking = FUNCTIONS.iter().copied().filter(is_lacking).collect();
        Ok((api, site))
    }

    pub fn read<T: DeserializeOwned>(&self, function: &str, form: Fields) -> Result<T, Failure> {
        self.http.persist(true, || self.call(function, &form))
    }

    pub fn write(&self, function: &str, form: Fields) -> Result<(), Failure> {
        self.http.persist(false, || self.call::<serde_json::Value>(function, &form).map(drop))
    }

    /// Text comes as it is stored, though not with its true format.
    pub fn read_raw<T: DeserializeOwned>(
        &self,
        function: &str,
        mut form: Fields,
    ) -> Result<T, Failure> {
        form.extend(fields([("moodlewssettingraw", &true), ("moodlewssettingfileurl", &0)]));
        self.read(function, form)
    }

    /// Calls a function that takes `assignmentids`.
    pub fn rows<T: DeserializeOwned>(
        &self,
        function: &str,
        assignment: i64,
    ) -> Result<Vec<T>, Failure> {
        let reply: ByAssignment<T> =
            self.read(function, fields([("assignmentids[0]", &assignment)]))?;
        if reply.warnings.iter().any(|warning| warning.warningcode == "1") {
            return Err(Failure::refused(
                "the token's owner has no right to grade this assignment",
            ));
        }
        Ok(reply.assignments.into_iter().flat_map(|assignment| assignment.rows).collect())
    }

    fn call<T: DeserializeOwned>(&self, function: &str, form: &Fields) -> Result<T, Failure> {
        let mut all = fields([("wsfunction", &function), ("moodlewsrestformat", &"json")]);
        all.extend_from_slice(form);
        let url = &self.http.at("webservice/rest/server.php");
        let request = Request {
            what: function,
            url,
            method: Method::Post(&all),
            proof: Proof::Field("wstoken"),
        };
        send(&self.http, &request).map_err(|failure| match failure {
            Failure::Refused { .. } if self.lacking.contains(&function) => {
                Failure::refused(format!("the token's service lacks {}", self.lacking.join(", ")))
            }
            other => other,
        })
    }

    /// Returns the id of a new draft area with this one file, which nobody sees until a save names it.
    pub fn upload(&self, name: &str, bytes: &[u8]) -> Result<i64, Failure> {
        let (what, url) = ("the upload of the feedback", &self.http.at("webservice/upload.php"));
        let method = Method::Upload { fields: &Fields::new(), name, bytes };
        let request = Request { what, url, method, proof: Proof::Field("token") };
        let files: Vec<Uploaded> = self.http.persist(true, || send(&self.http, &request))?;
        match files.into_iter().next() {
            Some(Uploaded { itemid: Some(area), error: None }) => Ok(area),
            other => {
                let why = self.http.quote(&other.and_then(|file| file.error).unwrap_or_default());
                Err(Failure::refused(format!("Moodle refused {what}: {why}")))
            }
        }
    }

    pub fn download(&self, file: &RemoteFile, to: &mut std::fs::File) -> Result<(), Failure> {
        let url =
            &Url::parse(&file.url).map_err(|_| Failure::refused("its address is malformed"))?;
        let nothing = Fields::new();
        let method = if self.http.is_own(url) { Method::Post(&nothing) } else { Method::Get };
        let request = Request { what: "a file", url, method, proof: Proof::Field("token") };
        let is_the_file = |headers: &HeaderMap| headers.contains_key("content-disposition");
        self.http.save(&request, file.size, is_the_file, to)
    }
}

fn send<T: DeserializeOwned>(http: &Http, request: &Request) -> Result<T, Failure> {
    let (what, reply) = (request.what, http.send(request)?);
    if !reply.is_success() {
        let said = (reply.status == 403).then_some("its web services may be off");
        return Err(http.refusal(what, &reply, said));
    }
    let Some(Error { errorcode, message }) =
        serde_json::from_str(&reply.body).ok().filter(|_| reply.body.trim_start().starts_with('{'))
    else {
        return http.parse(what, &reply.body);
    };
    let why = http.quote(&format!("{} ({errorcode})", message.unwrap_or_default()));
    let said = format!("Moodle refused {what}: {why}");
    Err(match &*errorcode {
        "invalidtoken" => {
            Failure::BadToken("Moodle does not take the token, which may have expired".into())
        }
        // This is also how a token first says that it has expired.
        "accessexception" if what == "core_webservice_get_site_info" => Failure::BadToken(said),
        "sitemaintenance" | "dbconnectionfailed" | "dmlreadexception" => Failure::Broken(said),
        _ => Failure::refused(said),
    })
}

/// The token that Moodle gives its mobile app, which a teacher can find on no page.
pub fn token_by_password(
    address: &LmsAddress,
    username: &str,
    password: &str,
) -> Result<Token, Trouble> {
    #[derive(Deserialize)]
    struct Given {
        token: String,
    }
    let http = Http::new("Moodle", &address.site, None);
    let form = fields([
        ("username", &username),
        ("password", &password),
        ("service", &"moodle_mobile_app"),
    ]);
    let url = &http.at("login/token.php");
    let request =
        Request { what: "the login", url, method: Method::Post(&form), proof: Proof::None };
    Ok(Token::new(&send::<Given>(&http, &request)?.token)?)
}

/// The token within the link that a site with single sign-on gives the app.
pub fn token_in_link(link: &str) -> Option<String> {
    let encoded = link.trim().split_once("://token=")?.1.trim_end_matches('/');
    let decoded = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    decoded.split(":::").nth(1).map(str::to_owned)
}

#[test]
fn the_token_is_the_second_part_of_the_apps_link() {
    let link =
        format!("moodlemobile://token={}", BASE64_STANDARD.encode("site:::abc123:::private"));
    assert_eq!(token_in_link(&link).as_deref(), Some("abc123"));
    assert_eq!(token_in_link("abc123"), None);
}
