//! The protocol over plain HTTP, for stream tools that have no WebSocket.

use std::sync::Arc;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, QueryRejection};
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;

use crate::daemon::outbox::SharedMessage;
use crate::daemon::server::access::{HttpError, Permission};
use crate::daemon::server::state::Server;
use crate::engine::Engine;
use crate::wire::{self, ErrorCode, Move};

const TOO_LARGE: HttpError =
    HttpError(StatusCode::PAYLOAD_TOO_LARGE, "Send one whole request of at most 64 KiB.");
const NOT_UTF8: HttpError = HttpError(StatusCode::BAD_REQUEST, "A request must be UTF-8.");
const SHUTTING_DOWN: HttpError =
    HttpError(StatusCode::SERVICE_UNAVAILABLE, "The daemon is shutting down.");
const NO_NUMBER: HttpError = HttpError(StatusCode::BAD_REQUEST, "Name the bomb, as in ?number=3.");
const NOT_RECORDING: HttpError =
    HttpError(StatusCode::NOT_FOUND, "This daemon does not record. Start it with --record.");
const UNREADABLE_RECORDING: HttpError = HttpError(
    StatusCode::INTERNAL_SERVER_ERROR,
    "The recording cannot be read. Was its file moved?",
);
const NO_SUCH_BOMB: HttpError = HttpError(StatusCode::NOT_FOUND, "The recording has no such bomb.");

fn json_response(status: StatusCode, body: impl Into<Bytes>) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body.into()).into_response()
}

pub async fn request(
    State(server): State<Arc<Server>>,
    Extension(permission): Extension<Permission>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, HttpError> {
    let body = body.map_err(|_| TOO_LARGE)?;
    let text = str::from_utf8(&body).map_err(|_| NOT_UTF8)?;
    let reply = server.hub.ask(permission.read_only, text).ok_or(SHUTTING_DOWN)?;
    let status = match &reply.message.body {
        wire::Response::Error(error) if error.code == ErrorCode::ReadOnly => StatusCode::FORBIDDEN,
        wire::Response::Error(_) => StatusCode::BAD_REQUEST,
        _ => StatusCode::OK,
    };
    Ok(json_response(status, reply.text().await))
}

pub async fn state(State(server): State<Arc<Server>>) -> Response {
    let snapshot = SharedMessage::new(server.hub.snapshot(), false);
    json_response(StatusCode::OK, snapshot.text().await)
}

/// The active module's moves as words, or nothing unless they may be played.
pub async fn moves(State(server): State<Arc<Server>>) -> String {
    let Some(schedule) = server.hub.read(Engine::active_schedule) else { return String::new() };
    let moves = schedule.answer.moves;
    if !schedule.playable || moves.iter().all(Option::is_none) {
        return String::new();
    }
    moves.map(|gesture| gesture.map_or("?", Move::name)).join(", ")
}

pub async fn health(State(server): State<Arc<Server>>) -> Response {
    let health = json!({
        "status": "ok",
        "version": env!("CARGO_PKG_VERSION"),
        "protocol": wire::PROTOCOL,
        "recording": server.hub.recording_state(),
    });
    json_response(StatusCode::OK, format!("{health}\n"))
}

#[derive(Deserialize)]
pub struct BombQuery {
    /// That of a past bomb.
    number: u64,
}

/// One bomb of the history, cut from the daemon's own recording.
pub async fn bomb_recording(
    State(server): State<Arc<Server>>,
    query: Result<Query<BombQuery>, QueryRejection>,
) -> Result<Response, HttpError> {
    // Each cut reads the whole recording, and the clock needs a blocking thread too.
    static ONE_AT_A_TIME: Semaphore = Semaphore::const_new(1);

    let number = query.map_err(|_| NO_NUMBER)?.number;
    let file = server.hub.recording().ok_or(NOT_RECORDING)?;
    let permit = ONE_AT_A_TIME.acquire().await;
    let cut = tokio::task::spawn_blocking(move || {
        // The thread holds the permit, because it goes on even if the client leaves.
        let _permit = permit;
        file.cut(format!("#{number}"))
    });
    let Ok(Ok(recording)) = cut.await else { return Err(UNREADABLE_RECORDING) };
    let recording = recording.ok_or(NO_SUCH_BOMB)?;
    let headers = [
        (header::CONTENT_TYPE, "application/jsonl".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=bomb-{number}.jsonl")),
    ];
    Ok((headers, recording).into_response())
}
