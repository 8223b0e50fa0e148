//! Accepting connections, until the daemon stops.

use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::net::TcpStream;

use super::guard::Peer;
use super::state::Server;
use super::{http, routes};

/// How long clients get to answer our close frame.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);
/// Connections past the limit are told so; past this many more, they are just dropped.
const MAX_BEING_REFUSED: usize = 256;
const RETRY_ACCEPT: Duration = Duration::from_millis(50);

impl Server {
    /// Serves until `shutdown` completes, then closes every connection in order.
    pub async fn serve<T>(self, shutdown: impl Future<Output = T>) -> T {
        let server = Arc::new(self);
        let result = tokio::select! {
            result = shutdown => result,
            never = accept_for(&server) => match never {},
            never = server.hub.run_timer() => match never {},
        };
        server.listeners.close();
        server.hub.close();
        server.connections.close();
        _ = tokio::time::timeout(SHUTDOWN_GRACE, server.connections.wait()).await;
        result
    }
}

async fn accept_for(server: &Arc<Server>) -> Infallible {
    let router = routes::router(server);
    let mut has_warned = false;
    loop {
        match server.listeners.accept().await {
            Ok((stream, peer)) => {
                has_warned = false;
                admit(server, &router, stream, peer);
            }
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            // This usually means that no file descriptor is left. Open connections go on.
            Err(error) => {
                if !has_warned {
                    has_warned = true;
                    tracing::warn!("cannot accept connections for now: {error}");
                }
                tokio::time::sleep(RETRY_ACCEPT).await;
            }
        }
    }
}

fn admit(server: &Server, router: &Router, stream: TcpStream, address: SocketAddr) {
    let open = server.connections.len();
    if open >= server.limits.connections + MAX_BEING_REFUSED {
        return;
    }
    let peer = Peer {
        is_local: address.ip().to_canonical().is_loopback(),
        is_over_limit: open >= server.limits.connections,
    };
    server.connections.spawn(http::serve(router.clone(), stream, peer, server.limits));
}
