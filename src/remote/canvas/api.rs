//! Canvas's way with requests: errors, pages and uploads.

use regex::regex;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::replies::{Id, UploadTicket};
use crate::remote::http::{Failure, Fields, Http, Method, Proof, Reply, Request, fields};

/// Against a list that never ends.
const MOST_PAGES: usize = 10_000;

pub struct Api {
    pub http: Http,
}

impl Api {
    /// `path` comes after `/api/v1/`.
    pub fn get<T: DeserializeOwned>(&self, what: &str, path: &str) -> Result<T, Failure> {
        Ok(self.page(what, &self.at(path))?.0)
    }

    /// `path` has a query already.
    pub fn list<T: DeserializeOwned>(&self, what: &str, path: &str) -> Result<Vec<T>, Failure> {
        let mut url = self.at(&format!("{path}&per_page=100"));
        let mut all = Vec::new();
        for _ in 0..MOST_PAGES {
            let (items, next) = self.page::<Vec<T>>(what, &url)?;
            all.extend(items);
            match next {
                None => return Ok(all),
                Some(next) if next != url && self.http.is_own(&next) => url = next,
                Some(_) => break,
            }
        }
        Err(Failure::refused(format!("{what} goes on at another site, or has no end")))
    }

    pub fn put(&self, what: &str, path: &str, form: &Fields) -> Result<(), Failure> {
        let url = &self.at(path);
        let request = Request { what, url, method: Method::Put(form), proof: Proof::Bearer };
        self.http.persist(false, || self.send(&request).map(drop))
    }

    /// Returns the file's id. Nobody sees a file until a comment has it, so all of this can be repeated.
    pub fn upload(&self, path: &str, name: &str, bytes: &[u8]) -> Result<i64, Failure> {
        let what = "the upload of the feedback";
        let form =
            fields([("name", &name), ("size", &bytes.len()), ("content_type", &"text/plain")]);
        let url = &self.at(path);
        let announcing = Request { what, url, method: Method::Post(&form), proof: Proof::Bearer };
        self.http.persist(true, || {
            let ticket = self.json(what, &self.send(&announcing)?)?;
            self.store(what, ticket, name, bytes)
        })
    }

    fn store(
        &self,
        what: &str,
        ticket: UploadTicket,
        name: &str,
        bytes: &[u8],
    ) -> Result<i64, Failure> {
        let url = &Url::parse(&ticket.upload_url)
            .map_err(|_| Failure::refused(format!("the address for {what} is malformed")))?;
        let parameters = ticket.upload_params.into_iter().map(|(key, value)| match value {
            Value::String(text) => (key, text),
            Value::Null => (key, String::new()),
            other => (key, other.to_string()),
        });
        let method = Method::Upload { fields: &parameters.collect(), name, bytes };
        let reply = self.http.send(&Request { what, url, method, proof: Proof::None })?;
        if let Some(file) = self.json::<Id>(what, &reply).ok().filter(|_| reply.is_success()) {
            return Ok(file.id);
        }
        let url = &reply.location(url).ok_or_else(|| self.http.refusal(what, &reply, None))?;
        let last = self.send(&Request { what, url, method: Method::Get, proof: Proof::Bearer })?;
        Ok(self.json::<Id>(what, &last)?.id)
    }

    fn at(&self, path: &str) -> Url {
        self.http.at(&format!("api/v1/{path}"))
    }

    /// With the address of the next one.
    fn page<T: DeserializeOwned>(
        &self,
        what: &str,
        url: &Url,
    ) -> Result<(T, Option<Url>), Failure> {
        let request = Request { what, url, method: Method::Get, proof: Proof::Bearer };
        self.http.persist(true, || {
            let reply = self.send(&request)?;
            let mut links = reply.headers.get_all("link").iter().filter_map(|it| it.to_str().ok());
            let next = links.find_map(|all| regex!(r#"<([^>]*)>[^<]*rel="?next\b"#).captures(all));
            let next = next.map(|link| url.join(&link[1]).unwrap_or(url.clone()));
            Ok((self.json(what, &reply)?, next))
        })
    }

    fn json<T: DeserializeOwned>(&self, what: &str, reply: &Reply) -> Result<T, Failure> {
        self.http.parse(what, reply.body.strip_prefix("while(1);").unwrap_or(&reply.body))
    }

    fn send(&self, request: &Request) -> Result<Reply, Failure> {
        let reply = self.http.send(request)?;
        if reply.is_success() {
            return Ok(reply);
        }
        if reply.status == 401 && reply.headers.contains_key("www-authenticate") {
            return Err(Failure::BadToken(
                "Canvas does not take the token, which may have expired".into(),
            ));
        }
        let body: Value = self.json(request.what, &reply).unwrap_or_default();
        let said = [&body["errors"][0]["message"], &body["error"], &body["message"]];
        Err(self.http.refusal(request.what, &reply, said.into_iter().find_map(Value::as_str)))
    }
}
