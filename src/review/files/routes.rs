//! The requests for a file's view and for its pictures. None of them names a path on the disk.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;

use super::pdf;
use super::view::Viewer;
use crate::basics::{Diagnostic, Trouble};
use crate::markup::picture;
use crate::review::desk::Desk;

type SharedDesk = Arc<Mutex<Desk>>;

/// `base` is the page's own path, with its last slash.
pub fn routes(base: &str) -> Router<SharedDesk> {
    Router::new()
        .route(&format!("{base}file"), get(file))
        .route(&format!("{base}picture"), get(picture))
        .route(&format!("{base}page"), get(page))
        .route(&format!("{base}download"), get(download))
}

fn lock(desk: &SharedDesk) -> MutexGuard<'_, Desk> {
    desk.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Deserialize)]
struct WhichFile {
    student: String,
    problem: String,
    path: String,
}

async fn file(State(desk): State<SharedDesk>, Query(wanted): Query<WhichFile>) -> Response {
    let viewer = viewer_of(&mut lock(&desk), &wanted);
    match viewer {
        Ok(viewer) => aside(move || Some(Json(viewer.view()))).await,
        Err(Trouble::Mistake(mistake)) => {
            (StatusCode::UNPROCESSABLE_ENTITY, mistake.in_one_line()).into_response()
        }
        Err(Trouble::Fault(fault)) => {
            (StatusCode::INTERNAL_SERVER_ERROR, fault.to_string()).into_response()
        }
    }
}

fn viewer_of(desk: &mut Desk, wanted: &WhichFile) -> Result<Viewer, Trouble> {
    desk.refresh()?;
    let student = desk.student(&wanted.student)?;
    let problem = student.problems.iter().find(|problem| problem.name() == wanted.problem);
    let unknown = || Diagnostic::new(format!("there is no problem `{}`", wanted.problem));
    desk.viewer(problem.ok_or_else(unknown)?, &wanted.path)
}

#[derive(Deserialize)]
struct WhichContent {
    content: String,
    /// Of a page, from 1.
    #[serde(default)]
    number: usize,
}

impl WhichContent {
    fn place(&self, desk: &SharedDesk) -> Option<PathBuf> {
        lock(desk).stored.records.place_of(&self.content)
    }
}

async fn picture(State(desk): State<SharedDesk>, Query(wanted): Query<WhichContent>) -> Response {
    let place = wanted.place(&desk);
    aside(move || picture::safe_form(fs::read(place?).ok()?).map(typed)).await
}

async fn page(State(desk): State<SharedDesk>, Query(wanted): Query<WhichContent>) -> Response {
    let place = wanted.place(&desk);
    aside(move || Some(typed(pdf::page(&fs::read(place?).ok()?, wanted.number)))).await
}

/// The browser saves it, and never opens it here. The page gives it its name.
async fn download(State(desk): State<SharedDesk>, Query(wanted): Query<WhichContent>) -> Response {
    let place = wanted.place(&desk);
    let attachment = [(header::CONTENT_DISPOSITION, "attachment")];
    aside(move || Some((attachment, typed(("application/octet-stream", fs::read(place?).ok()?)))))
        .await
}

fn typed((media_type, bytes): (&'static str, Vec<u8>)) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, media_type)], bytes)
}

/// Does slow work off the server's one thread, so that marks are saved meanwhile.
async fn aside<R: IntoResponse>(work: impl FnOnce() -> Option<R> + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(|| work().map(IntoResponse::into_response)).await {
        Ok(Some(response)) => response,
        Ok(None) => (StatusCode::NOT_FOUND, "The results have no such file.").into_response(),
        Err(_) => (StatusCode::INTERNAL_SERVER_ERROR, "This file cannot be read.").into_response(),
    }
}
