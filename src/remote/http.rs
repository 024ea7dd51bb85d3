//! Requests to an LMS: where the token may go, how long to wait, and what may be sent again.
//!
//! A request is known by what it is for. Its address never enters a message, since that may hold a
//! key to a file, or the id of a student under blind marking.
//!
//! A throttled request and a failed read are sent again, after pauses that double. A post is never
//! sent twice: it is read back instead.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::sync::Arc;
use std::time::Duration;
use std::{env, thread};

use serde::de::DeserializeOwned;
use tracing::info;
use ureq::http::{HeaderMap, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::multipart::{Form, Part};
use ureq::{Agent, Body, Proxy, RequestBuilder};
use url::Url;

use super::tokens::Token;
use crate::basics::{Diagnostic, Fault, MIB, Trouble, text};
use crate::settings::{is_loopback, is_plain_on_loopback};

const LARGEST_REPLY: u64 = 256 * MIB;
const MOST_REDIRECTS: usize = 10;
/// How often a request is sent again: after a fault, and after being throttled.
const REPEATS: u32 = 4;
const REPEATS_IF_THROTTLED: u32 = 8;
/// How many time-outs long a reply may be that keeps coming.
const WHOLE_REPLY: u32 = 30;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    BadToken(String),
    /// The server has said no, and would again.
    #[error("{said}")]
    Refused { status: u16, said: String },
    /// It was not carried out.
    #[error("{0}")]
    Throttled(String),
    /// It may or may not have been carried out.
    #[error("{0}")]
    Broken(String),
    /// Likewise, and another try would only take as long.
    #[error("{0}")]
    TimedOut(String),
}

impl Failure {
    pub fn refused(said: impl Into<String>) -> Failure {
        Failure::Refused { status: 200, said: said.into() }
    }

    /// Whether it is about the server or the token, and not about one student.
    pub fn is_general(&self) -> bool {
        !matches!(self, Failure::Refused { .. })
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Trouble {
        match failure {
            Failure::BadToken(said) => {
                Diagnostic::new(said).help("give a new one to `judge login`").into()
            }
            Failure::Refused { said, .. } => Diagnostic::new(said)
                .help("check `url` under [lms], and that the token's owner may grade there")
                .into(),
            other => Fault::Server(other.to_string()).into(),
        }
    }
}

pub type Fields = Vec<(String, String)>;

pub fn fields<const N: usize>(pairs: [(&str, &dyn ToString); N]) -> Fields {
    pairs.into_iter().map(|(name, value)| (name.to_owned(), value.to_string())).collect()
}

pub enum Method<'m> {
    Get,
    Post(&'m Fields),
    Put(&'m Fields),
    /// The file comes after the fields.
    Upload {
        fields: &'m Fields,
        name: &'m str,
        bytes: &'m [u8],
    },
}

/// How a request shows the token. To any other origin than the LMS's, none does.
#[derive(Clone, Copy)]
pub enum Proof {
    None,
    Bearer,
    Field(&'static str),
}

pub struct Request<'r> {
    /// Such as "the list of students".
    pub what: &'r str,
    pub url: &'r Url,
    pub method: Method<'r>,
    pub proof: Proof,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

pub struct Http {
    system: &'static str,
    site: Url,
    token: Option<Token>,
    agent: Agent,
    timeout: Duration,
    first_pause: Duration,
}

fn milliseconds(variable: &str, default: u64) -> Duration {
    let set = env::var(variable).ok().and_then(|value| value.parse().ok());
    Duration::from_millis(set.unwrap_or(default))
}

impl Http {
    pub fn new(system: &'static str, site: &Url, token: Option<Token>) -> Http {
        let timeout = milliseconds("JUDGE_LMS_TIMEOUT_MS", 60_000);
        #[expect(deprecated, reason = "the other provider adds minutes to every first build")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            // A proxy would read a token that is sent in the clear.
            .proxy(Proxy::try_from_env().filter(|_| !is_loopback(site)))
            .user_agent(concat!("judge/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_resolve(Some(timeout))
            .timeout_connect(Some(timeout))
            .timeout_per_read(Some(timeout))
            .timeout_per_write(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_global(Some(timeout * WHOLE_REPLY));
        let first_pause = milliseconds("JUDGE_LMS_PAUSE_MS", 500);
        let agent = config.build().new_agent();
        Http { system, site: site.clone(), token, agent, timeout, first_pause }
    }

    /// An address within the site.
    pub fn at(&self, path: &str) -> Url {
        self.site.join(path).expect("our own paths are well formed")
    }

    pub fn is_own(&self, url: &Url) -> bool {
        url.origin() == self.site.origin()
    }

    /// Backs off and tries again while throttled, and after a fault too if it `can_repeat`.
    pub fn persist<T>(
        &self,
        can_repeat: bool,
        mut attempt: impl FnMut() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        for repeats in 0.. {
            match attempt() {
                Err(Failure::Throttled(_)) if repeats < REPEATS_IF_THROTTLED => {}
                Err(Failure::Broken(_)) if can_repeat && repeats < REPEATS => {}
                other => return other,
            }
            let pause = self.first_pause * 2u32.pow(repeats);
            info!(target: "lms", "it is tried again in {} ms", pause.as_millis());
            thread::sleep(pause);
        }
        unreachable!("the repeats are bounded")
    }

    /// One request, whose reply is read whole. Of the statuses, only throttling and faults are errors.
    pub fn send(&self, request: &Request) -> Result<Reply, Failure> {
        self.read(request.what, self.start(request)?)
    }

    fn read(&self, what: &str, response: Response<Body>) -> Result<Reply, Failure> {
        let (head, body) = response.into_parts();
        let bytes = body.into_with_config().limit(LARGEST_REPLY).read_to_vec();
        let body = text::read(&bytes.map_err(|error| self.no_answer(what, error))?);
        let (status, system) = (head.status.as_u16(), self.system);
        if status == 429 || status == 403 && body.contains("Rate Limit Exceeded") {
            return Err(Failure::Throttled(format!("{system} keeps putting off {what}")));
        }
        if status >= 500 || status == 408 {
            return Err(Failure::Broken(format!("{system} failed at {what} (status {status})")));
        }
        Ok(Reply { status, headers: head.headers, body })
    }

    fn start(&self, request: &Request) -> Result<Response<Body>, Failure> {
        let Request { what, url, .. } = *request;
        if url.scheme() != "https" && !(is_plain_on_loopback(url) && is_loopback(&self.site)) {
            return Err(Failure::refused(format!("the address of {what} is not one of HTTPS")));
        }
        let token = self.token.as_ref().filter(|_| self.is_own(url)).map(Token::secret);
        let (bearer, field) = match request.proof {
            Proof::None => (None, None),
            Proof::Bearer => (token, None),
            Proof::Field(name) => (None, token.map(|token| (name, token))),
        };
        let (agent, url) = (&self.agent, url.as_str());
        let response = match request.method {
            Method::Get => with_bearer(agent.get(url), bearer).call(),
            Method::Post(form) => {
                with_bearer(agent.post(url), bearer).send_form(pairs(form, field))
            }
            Method::Put(form) => with_bearer(agent.put(url), bearer).send_form(pairs(form, field)),
            Method::Upload { fields, name, bytes } => {
                let form =
                    pairs(fields, field).fold(Form::new(), |all, one| all.text(one.0, one.1));
                let file = Part::bytes(bytes).file_name(name).mime_str("text/plain");
                file.and_then(|file| agent.post(url).send(form.part("file", file)))
            }
        };
        let response = response.map_err(|error| self.no_answer(what, error))?;
        info!(target: "lms", "{what}: status {}", response.status().as_u16());
        Ok(response)
    }

    fn no_answer(&self, what: &str, error: ureq::Error) -> Failure {
        let said = format!("{} gave no answer for {what}", self.system);
        match error {
            ureq::Error::Timeout(_) => {
                Failure::TimedOut(format!("{said} in {} s", self.timeout.as_secs_f64()))
            }
            ureq::Error::BadUri(_) => Failure::refused(format!("{said}: its address is malformed")),
            error => Failure::Broken(format!("{said}: {}", self.quote(&error.to_string()))),
        }
    }

    /// A server's words, fit for a message.
    pub fn quote(&self, words: &str) -> String {
        let secret = self.token.as_ref().map(Token::secret);
        let words = secret.map_or(words.to_owned(), |secret| words.replace(secret, "…"));
        text::shorten(&text::single_spaced(&words), 200)
    }

    pub fn parse<T: DeserializeOwned>(&self, what: &str, json: &str) -> Result<T, Failure> {
        serde_json::from_str(json).map_err(|error| {
            let why = self.quote(&error.to_string());
            Failure::Broken(format!("{}'s answer for {what} cannot be read: {why}", self.system))
        })
    }

    /// For a status that is not one of success. `said` is the server's reason, if it gave one.
    pub fn refusal(&self, what: &str, reply: &Reply, said: Option<&str>) -> Failure {
        let moved = reply.location(&self.site).map(|to| to.origin().ascii_serialization());
        let said = moved.map(|to| format!("it points to {to}")).or(said.map(|it| self.quote(it)));
        let said = said.map_or(String::new(), |said| format!(": {said}"));
        let status = reply.status;
        Failure::Refused {
            status,
            said: format!("{} refused {what} (status {status}){said}", self.system),
        }
    }

    /// A [download](Http::download) that is begun again after a fault.
    pub fn save(
        &self,
        first: &Request,
        size: u64,
        is_the_file: impl Fn(&HeaderMap) -> bool,
        to: &mut File,
    ) -> Result<(), Failure> {
        self.persist(true, || {
            let emptied = to.set_len(0).and_then(|()| to.rewind());
            emptied.map_err(|error| Failure::Broken(error.to_string()))?;
            self.download(first, size, &is_the_file, to)
        })
    }

    /// Follows redirects by plain GETs, and copies a file of this `size`. A refusal may come with
    /// status 200, so `is_the_file` looks at the headers too.
    pub fn download(
        &self,
        first: &Request,
        size: u64,
        is_the_file: impl Fn(&HeaderMap) -> bool,
        to: &mut dyn Write,
    ) -> Result<(), Failure> {
        let what = first.what;
        let (mut url, mut response) = (first.url.clone(), self.start(first)?);
        for _ in 0..MOST_REDIRECTS {
            let Some(next) = location(response.status().as_u16(), response.headers(), &url) else {
                break;
            };
            url = next;
            let proof = first.proof;
            response = self.start(&Request { what, url: &url, method: Method::Get, proof })?;
        }
        if response.status() != 200 {
            return Err(self.refusal(what, &self.read(what, response)?, None));
        }
        let is_refusal = !is_the_file(response.headers());
        let mut body = response.into_body().into_reader().take(size + 1);
        let copied = io::copy(&mut body, to).map_err(|error| self.no_answer(what, error.into()))?;
        if is_refusal || copied != size {
            let said = format!("{} sent something else for {what} of {size} bytes", self.system);
            return Err(Failure::refused(said));
        }
        Ok(())
    }
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Where it redirects to, from the address that was asked.
    pub fn location(&self, asked: &Url) -> Option<Url> {
        location(self.status, &self.headers, asked)
    }
}

fn location(status: u16, headers: &HeaderMap, asked: &Url) -> Option<Url> {
    let points_on = status == 201 || (300..400).contains(&status);
    asked.join(headers.get("location").filter(|_| points_on)?.to_str().ok()?).ok()
}

fn with_bearer<B>(request: RequestBuilder<B>, token: Option<&str>) -> RequestBuilder<B> {
    match token {
        Some(token) => request.header("Authorization", format!("Bearer {token}")),
        None => request,
    }
}

fn pairs<'p>(
    form: &'p Fields,
    token: Option<(&'p str, &'p str)>,
) -> impl Iterator<Item = (&'p str, &'p str)> {
    token.into_iter().chain(form.iter().map(|(name, value)| (name.as_str(), value.as_str())))
}
