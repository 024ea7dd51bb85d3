//! Who may talk to the server: only a page that it served itself, to someone who has its address.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};

use super::memory::random_text;

/// The one path that needs no secret.
pub const START: &str = "/start";

pub struct Guard {
    pub port: u16,
    /// The first part of every path. A cookie would also go to other ports of this machine.
    pub secret: String,
    /// Tells this start of the server from any other. It is no secret.
    pub start: String,
    /// What the page's own scripts carry.
    pub nonce: String,
}

impl Guard {
    /// A tab from an earlier start has the `key`, and so can work out the new secret.
    pub fn new(port: u16, key: &str) -> io::Result<Guard> {
        let start = random_text()?;
        // With the port in it, a server on another port cannot have a tab work out this one's secret.
        let digest = Sha256::digest(format!("{key} {port} {start}"));
        let secret = digest[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Guard { port, secret, start, nonce: random_text()? })
    }

    /// Nothing is loaded from anywhere else, and no script runs but our own.
    fn policy(&self) -> String {
        format!(
            "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; \
             img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
             frame-ancestors 'none'",
            self.nonce
        )
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let value = |name| request.headers().get(name).map(HeaderValue::as_bytes);
        // Another site's name can be made to lead here, but the browser then sends that name.
        let hosts = ["127.0.0.1", "localhost"].map(|host| format!("{host}:{}", self.port));
        let Some(host) = hosts.iter().find(|host| value(header::HOST) == Some(host.as_bytes()))
        else {
            return Some("This server answers only as 127.0.0.1 or localhost, on its own port.");
        };
        let only_reads = matches!(*request.method(), Method::GET | Method::HEAD);
        let own = format!("http://{host}");
        if !value(header::ORIGIN).map_or(only_reads, |origin| origin == own.as_bytes()) {
            return Some("This server answers only its own page.");
        }
        let given = request.uri().path().split('/').nth(1).unwrap_or_default();
        // Hashes are compared in constant time.
        let is_right = blake3::hash(given.as_bytes()) == blake3::hash(self.secret.as_bytes());
        (!is_right && request.uri().path() != START)
            .then_some("Open the address that `judge review` printed. It is new at each start.")
    }
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    let policy = HeaderValue::try_from(guard.policy()).expect("it is plain text");
    response.headers_mut().entry(header::CONTENT_SECURITY_POLICY).or_insert(policy);
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
