//! The HTTP server. No request names a file: the page, its script and its data are all that there is.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};

use super::changes::{ItemChange, MarkingChange, OverrideChange, Refusal};
use super::desk::Desk;
use super::guard::{self, Guard};
use crate::basics::Trouble;
use crate::report::html;
use crate::sandbox;

const LARGEST_REQUEST: usize = 1024 * 1024;

const MARKING_SCRIPT: &str = concat!(
    include_str!("scripts/server.js"),
    include_str!("scripts/sheet.js"),
    include_str!("scripts/names.js"),
    include_str!("scripts/reuse.js"),
    include_str!("scripts/items.js"),
    include_str!("scripts/marks.js"),
    include_str!("scripts/comments.js"),
    include_str!("scripts/decisions.js"),
    include_str!("scripts/progress.js"),
    include_str!("scripts/keys.js"),
    include_str!("scripts/review.js"),
);

/// One request has it at a time.
type SharedDesk = State<Arc<Mutex<Desk>>>;

pub struct Server {
    listener: TcpListener,
    guard: Arc<Guard>,
}

impl Server {
    /// Port 0 is any that is free.
    pub fn listen(port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let guard = Guard::new(listener.local_addr()?.port());
        let guard = guard.map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Server { listener, guard: Arc::new(guard) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.guard.port, self.guard.secret)
    }

    /// Returns once `judge` is interrupted.
    pub fn run(self, desk: &Arc<Mutex<Desk>>) -> io::Result<()> {
        let routes = routes(&self.guard.secret)
            .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
            .layer(middleware::from_fn_with_state(self.guard, guard::admit))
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

fn routes(secret: &str) -> Router<Arc<Mutex<Desk>>> {
    let at = |name: &str| format!("/{secret}/{name}");
    Router::new()
        .route(&format!("/{secret}"), get(Redirect::temporary(&at(""))))
        .route(&at(""), get(page))
        .route(&at("script.js"), get(script))
        .route(&at("class"), get(class))
        .route(&at("student"), get(student))
        .merge(super::files::routes(&at("")))
        .route(&at("marking"), post(save_marking))
        .route(&at("item"), post(change_item))
        .route(&at("override"), post(change_override))
        .route(&at("reports"), post(write_reports))
}

async fn page(State(desk): SharedDesk) -> Html<String> {
    let start =
        html::page_start(&desk.lock().unwrap_or_else(PoisonError::into_inner).today.class, true);
    let style = concat!(include_str!("review.css"), include_str!("files.css"));
    let map = html::import_map(&[]);
    Html(format!(
        "{start}<style>{style}</style>\n<script type=\"importmap\">{map}</script>\n<script src=\"script.js\"></script>\n</body>\n</html>\n"
    ))
}

async fn script() -> impl IntoResponse {
    let script = format!("'use strict';\n{MARKING_SCRIPT}");
    ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], script)
}

#[derive(Deserialize)]
struct Who {
    id: String,
}

async fn class(desk: SharedDesk) -> Response {
    answer(desk, |desk| {
        desk.refresh()?;
        Ok(desk.class_view()?)
    })
}

async fn student(desk: SharedDesk, Query(wanted): Query<Who>) -> Response {
    answer(desk, |desk| {
        desk.refresh()?;
        Ok(desk.student_view(&wanted.id)?)
    })
}

async fn save_marking(desk: SharedDesk, Json(change): Json<MarkingChange>) -> Response {
    answer(desk, |desk| Ok(json!({ "version": desk.save_marking(change)? })))
}

async fn change_item(desk: SharedDesk, Json(change): Json<ItemChange>) -> Response {
    answer(desk, |desk| desk.change_item(change).map(|()| json!({})))
}

async fn change_override(desk: SharedDesk, Json(change): Json<OverrideChange>) -> Response {
    answer(desk, |desk| desk.change_override(change).map(|()| json!({})))
}

async fn write_reports(desk: SharedDesk) -> Response {
    answer(desk, |desk| Ok(desk.write_reports().map(|_| json!({}))?))
}

fn answer(
    State(desk): SharedDesk,
    work: impl FnOnce(&mut Desk) -> Result<Value, Refusal>,
) -> Response {
    let refusal = match work(&mut desk.lock().unwrap_or_else(PoisonError::into_inner)) {
        Ok(value) => return Json(value).into_response(),
        Err(Refusal::Conflict) => {
            (StatusCode::CONFLICT, "This was changed in another tab, or in its file.".to_owned())
        }
        Err(Refusal::Trouble(Trouble::Mistake(mistake))) => {
            (StatusCode::UNPROCESSABLE_ENTITY, mistake.in_one_line())
        }
        Err(Refusal::Trouble(Trouble::Fault(fault))) => {
            (StatusCode::INTERNAL_SERVER_ERROR, fault.to_string())
        }
    };
    refusal.into_response()
}
