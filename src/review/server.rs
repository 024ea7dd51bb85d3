//! The HTTP server. No request names a path on the disk.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router, middleware};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::changes::Step;
use super::decisions::Decision;
use super::desk::Desk;
use super::guard::{self, Guard};
use super::launch;
use super::memory::{Memory, Preferences};
use crate::basics::Trouble;
use crate::report::html;
use crate::sandbox;

const LARGEST_REQUEST: usize = 1024 * 1024;

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/review/scripts");

/// One request has it at a time.
type SharedDesk = State<Arc<Mutex<Desk>>>;

/// What belongs to the marker, and not to the class.
struct Session {
    guard: Arc<Guard>,
    memory: Mutex<Memory>,
    /// The page that the browser was started on, until it has come from there.
    launch_page: Mutex<Option<NamedTempFile>>,
}

pub struct Server {
    listener: TcpListener,
    session: Arc<Session>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Server {
    /// With no `port`, it takes the one that it had last time, or else any that is free.
    pub fn listen(port: Option<u16>, mut memory: Memory) -> io::Result<Server> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => bind(port)?,
            None => bind(memory.port).or_else(|_| bind(0))?,
        };
        listener.set_nonblocking(true)?;
        memory.port = listener.local_addr()?.port();
        let guard = Arc::new(Guard::new(memory.port, &memory.key)?);
        let session = Session { guard, memory: memory.into(), launch_page: Mutex::default() };
        Ok(Server { listener, session: Arc::new(session) })
    }

    /// Lets the next start carry on from this one.
    pub fn remember(&self) -> io::Result<()> {
        lock(&self.session.memory).save()
    }

    pub fn address(&self) -> String {
        let Guard { port, secret, .. } = &*self.session.guard;
        format!("http://127.0.0.1:{port}/{secret}/")
    }

    pub fn open_browser(&self) -> io::Result<()> {
        *lock(&self.session.launch_page) = Some(launch::open_browser(&self.address())?);
        Ok(())
    }

    /// Returns once `judge` is interrupted.
    pub fn run(self, desk: &Arc<Mutex<Desk>>) -> io::Result<()> {
        let guard = self.session.guard.clone();
        let routes = routes(&guard)
            .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
            .layer(Extension(self.session))
            .layer(middleware::from_fn_with_state(guard, guard::admit))
            .with_state(desk.clone());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // A change never yields halfway, so the server can be dropped wherever it waits.
            tokio::spawn(axum::serve(listener, routes).into_future());
            while !sandbox::interrupted() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            Ok(())
        })
    }
}

fn routes(Guard { secret, start, .. }: &Guard) -> Router<Arc<Mutex<Desk>>> {
    let at = |name: &str| format!("/{secret}/{name}");
    Router::new()
        .route(guard::START, get(start.clone()))
        .route(&format!("/{secret}"), get(Redirect::temporary(&at(""))))
        .route(&at(""), get(page))
        .route(&at("session"), get(session))
        .route(&at("preferences"), post(save_preferences))
        .route(&at("class"), get(class))
        .route(&at("student"), get(student))
        .route(&at("news"), get(news))
        .merge(super::files::routes(&at("")))
        .route(&at("step"), post(take_step))
        .route(&at("override"), post(decide))
        .route(&at("reports"), post(write_reports))
}

async fn page(
    State(desk): SharedDesk,
    Extension(session): Extension<Arc<Session>>,
) -> Html<String> {
    *lock(&session.launch_page) = None;
    let start = html::page_start(&lock(&desk).today.class, true);
    let style = concat!(include_str!("review.css"), include_str!("files.css"));
    let (map, nonce) = (html::import_map(&[("review", &SCRIPTS)]), &session.guard.nonce);
    Html(format!(
        "{start}<link rel=\"icon\" href=\"data:,\">\n<style>{style}</style>\n\
         <script nonce=\"{nonce}\" type=\"importmap\">{map}</script>\n\
         <script nonce=\"{nonce}\" type=\"module\">import 'review/main.js';</script>\n\
         </body>\n</html>\n"
    ))
}

async fn session(Extension(session): Extension<Arc<Session>>) -> Json<Value> {
    let Memory { class, key, preferences, .. } = &*lock(&session.memory);
    Json(json!({ "class": class, "key": key, "preferences": preferences }))
}

async fn save_preferences(
    Extension(session): Extension<Arc<Session>>,
    Json(preferences): Json<Preferences>,
) -> Json<bool> {
    let mut memory = lock(&session.memory);
    memory.preferences = preferences;
    // That it cannot be saved was said at the start.
    Json(memory.save().is_ok())
}

async fn class(desk: SharedDesk) -> Response {
    answer(desk, |desk| {
        desk.refresh()?;
        desk.class_view()
    })
}

#[derive(Deserialize)]
struct Who {
    id: String,
    /// Whether to send the graded sources too.
    #[serde(default)]
    views: bool,
}

async fn student(desk: SharedDesk, Query(wanted): Query<Who>) -> Response {
    answer(desk, |desk| {
        desk.refresh()?;
        desk.student_view(&wanted.id, wanted.views)
    })
}

#[derive(Deserialize)]
struct Revision {
    since: Option<u64>,
}

async fn news(desk: SharedDesk, Query(revision): Query<Revision>) -> Response {
    answer(desk, |desk| {
        desk.refresh()?;
        desk.news_view(revision.since)
    })
}

async fn take_step(desk: SharedDesk, Json(step): Json<Step>) -> Response {
    answer(desk, |desk| desk.take_step(&step))
}

async fn decide(desk: SharedDesk, Json(decision): Json<Decision>) -> Response {
    answer(desk, |desk| desk.decide(decision))
}

async fn write_reports(desk: SharedDesk) -> Response {
    answer(desk, |desk| desk.write_reports().map(drop))
}

fn answer<T: Serialize>(
    State(desk): SharedDesk,
    work: impl FnOnce(&mut Desk) -> Result<T, Trouble>,
) -> Response {
    match work(&mut lock(&desk)) {
        Ok(value) => Json(value).into_response(),
        Err(Trouble::Mistake(mistake)) => {
            (StatusCode::UNPROCESSABLE_ENTITY, mistake.in_one_line()).into_response()
        }
        Err(Trouble::Fault(fault)) => {
            (StatusCode::INTERNAL_SERVER_ERROR, fault.to_string()).into_response()
        }
    }
}
