//! The one layer in front of every route. A route is guarded unless `is_public` lists it.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{ORIGIN, UPGRADE};
use axum::middleware::Next;
use axum::response::Response;

use super::access::HttpError;
use super::state::Server;
use crate::pages;

const TOO_MANY_CONNECTIONS: HttpError =
    HttpError(StatusCode::SERVICE_UNAVAILABLE, "Too many connections. Close some, and try again.");

/// What is known of a connection before it has sent anything.
#[derive(Clone, Copy)]
pub struct Peer {
    /// It comes from this computer.
    pub is_local: bool,
    pub is_over_limit: bool,
}

/// These are the same for everyone and hold no state, so they need no token.
fn is_public(path: &str) -> bool {
    let path = path.trim_end_matches('/');
    path == "/health" || path == "/overlay.html" || pages::find(path).is_some()
}

/// Refuses a request, or passes it on with its [`Permission`](super::access::Permission).
pub async fn guard(
    State(server): State<Arc<Server>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    if peer.is_over_limit {
        return Err(TOO_MANY_CONNECTIONS);
    }
    server.access.check_host(request.headers())?;
    if is_public(request.uri().path()) {
        return Ok(next.run(request).await);
    }
    match server.access.admit(&request, peer.is_local) {
        Ok(permission) => {
            request.extensions_mut().insert(permission);
            Ok(next.run(request).await)
        }
        Err(error) => {
            // A browser does not tell a page why its WebSocket failed, so only our log can.
            if request.headers().contains_key(UPGRADE) {
                let origin = request.headers().get(ORIGIN);
                tracing::warn!(?origin, "refused a WebSocket: {}", error.1);
            }
            Err(error)
        }
    }
}
