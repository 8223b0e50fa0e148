//! One HTTP connection. It is served by hyper directly, because `axum::serve` sets no time limits.

use axum::Router;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tower::ServiceExt;

use super::guard::Peer;
use super::state::Limits;

const MAX_HEADER_BYTES: usize = 32 * 1024;

pub async fn serve(router: Router, stream: TcpStream, peer: Peer, limits: Limits) {
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer);
        router.clone().oneshot(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits.handshake)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let time_limit = limits.handshake + limits.write;
    if let Ok(Err(error)) = tokio::time::timeout(time_limit, connection).await {
        tracing::debug!("an HTTP connection failed: {error}");
    }
}
