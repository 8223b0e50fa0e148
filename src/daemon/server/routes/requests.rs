//! The protocol over plain HTTP, for stream tools that have no WebSocket.

use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::{Request, StatusCode};

use super::response::{self, Response, TEXT, content};
use crate::daemon::hub::Hub;
use crate::daemon::server::access::Denial;
use crate::engine::Engine;
use crate::wire::{self, ErrorCode, MAX_MESSAGE_BYTES, Move};

pub fn moves(hub: &Hub) -> Response {
    let playable = hub.look(Engine::active_schedule).filter(|it| it.playable);
    let moves = playable.map(|it| it.answer.moves).filter(|it| it.iter().any(Option::is_some));
    let words = Vec::from_iter(moves.into_iter().flatten().map(|it| it.map_or("?", Move::name)));
    content(StatusCode::OK, TEXT, words.join(", "))
}

pub async fn request(
    hub: &Hub,
    request: Request<Incoming>,
    read_only: bool,
) -> Result<Response, Denial> {
    let body = Limited::new(request.into_body(), MAX_MESSAGE_BYTES).collect().await;
    let body = body
        .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, "Send one whole request of at most 64 KiB."))?
        .to_bytes();
    let text =
        str::from_utf8(&body).map_err(|_| (StatusCode::BAD_REQUEST, "A request must be UTF-8."))?;
    let reply = hub
        .ask(read_only, text)
        .ok_or((StatusCode::SERVICE_UNAVAILABLE, "The daemon is shutting down."))?;
    let status = match &reply.message.body {
        wire::Response::Error(it) if it.code == ErrorCode::ReadOnly => StatusCode::FORBIDDEN,
        wire::Response::Error(_) => StatusCode::BAD_REQUEST,
        _ => StatusCode::OK,
    };
    Ok(response::message(status, &reply.message))
}

/// One bomb of the history, cut from the daemon's own recording.
pub async fn bomb_recording(hub: &Hub, query: &str) -> Result<Response, Denial> {
    // Each cut reads the whole recording, and the clock needs a blocking thread too.
    static ONE_AT_A_TIME: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(1);
    let number = form_urlencoded::parse(query.as_bytes())
        .find(|it| it.0 == "number")
        .and_then(|it| it.1.parse::<u64>().ok());
    let number = number.ok_or((StatusCode::BAD_REQUEST, "Name the bomb, as in ?number=3."))?;
    let file = hub
        .recording()
        .ok_or((StatusCode::NOT_FOUND, "This daemon does not record. Start it with --record."))?;
    let turn = ONE_AT_A_TIME.acquire().await;
    let cut = tokio::task::spawn_blocking(move || (file.cut(format!("#{number}")), turn).0).await;
    let text = cut.ok().and_then(Result::ok).ok_or((
        StatusCode::INTERNAL_SERVER_ERROR,
        "The recording cannot be read. Was its file moved?",
    ))?;
    let text = text.ok_or((StatusCode::NOT_FOUND, "The recording has no such bomb."))?;
    Ok(response::download("application/jsonl", &format!("bomb-{number}.jsonl"), text))
}
