//! The requests for a file's view and for its pictures. None of them names a path on the disk.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::Value;

use super::picture;
use crate::basics::{Diagnostic, Trouble};
use crate::review::desk::Desk;

type SharedDesk = Arc<Mutex<Desk>>;

/// `base` is the page's own path, with its last slash.
pub fn routes(base: &str) -> Router<SharedDesk> {
    Router::new()
        .route(&format!("{base}file"), get(file))
        .route(&format!("{base}picture"), get(picture))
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
    match view_of(&mut lock(&desk), &wanted) {
        Ok(view) => Json(view).into_response(),
        Err(Trouble::Mistake(mistake)) => {
            (StatusCode::UNPROCESSABLE_ENTITY, mistake.in_one_line()).into_response()
        }
        Err(Trouble::Fault(fault)) => {
            (StatusCode::INTERNAL_SERVER_ERROR, fault.to_string()).into_response()
        }
    }
}

fn view_of(desk: &mut Desk, wanted: &WhichFile) -> Result<Value, Trouble> {
    desk.refresh()?;
    let student = desk.student(&wanted.student)?;
    let problem = student.problems.iter().find(|problem| problem.name() == wanted.problem);
    let unknown = || Diagnostic::new(format!("there is no problem `{}`", wanted.problem));
    desk.file_view(problem.ok_or_else(unknown)?, &wanted.path)
}

#[derive(Deserialize)]
struct WhichContent {
    content: String,
}

async fn picture(State(desk): State<SharedDesk>, Query(wanted): Query<WhichContent>) -> Response {
    let place = lock(&desk).stored.records.place_of(&wanted.content);
    let bytes = place.and_then(|place| std::fs::read(place).ok()).unwrap_or_default();
    match picture::media_type(&bytes) {
        Some(media_type) => ([(header::CONTENT_TYPE, media_type)], bytes).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
