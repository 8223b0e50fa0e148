//! Binding the port, and accepting connections.

use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use axum::Router;
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::cannot_listen::CannotListen;
use super::guard::Peer;
use super::socket::SEND_BUFFER_BYTES;
use super::state::Server;
use super::{http, routes};

/// How long clients get to answer our close frame.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);
/// Connections past the limit are told so; past this many more, they are just dropped.
const MAX_BEING_REFUSED: usize = 256;
const RETRY_ACCEPT: Duration = Duration::from_millis(50);

pub struct Listeners {
    sockets: Vec<TcpListener>,
    /// Where clients on this computer connect.
    pub local: SocketAddr,
}

impl Listeners {
    /// Listens on loopback, and on `bind` as well if that is another address.
    pub fn bind(bind: IpAddr, port: u16) -> Result<Self, CannotListen> {
        let listen_on = |address: IpAddr, port| {
            listen((address, port).into()).map_err(|error| CannotListen { address, port, error })
        };
        // Loopback comes first, whatever `bind` is. Windows and macOS would let one daemon have
        // 0.0.0.0 and another 127.0.0.1, and each would get some of the clients.
        let (first, local) = listen_on(Ipv4Addr::LOCALHOST.into(), port)?;
        let port = local.port();
        let mut sockets = vec![first];
        if bind != local.ip() {
            let (socket, _) = match listen_on(bind, port) {
                // On Linux our own socket is in the way, and the new one covers loopback too.
                Err(refusal) if bind.is_unspecified() && refusal.is_port_taken() => {
                    sockets.clear();
                    listen_on(bind, port)?
                }
                result => result?,
            };
            sockets.push(socket);
        }
        // Windows tries ::1 first for `localhost`, and waits two seconds if nobody is there. IPv6
        // may be off, so failing is fine.
        if let Ok((socket, _)) = listen_on(Ipv6Addr::LOCALHOST.into(), port) {
            sockets.push(socket);
        }
        Ok(Self { sockets, local })
    }

    /// Serves until `shutdown` completes, then closes every connection in order.
    pub async fn serve<T>(self, server: Arc<Server>, shutdown: impl Future<Output = T>) -> T {
        let result = tokio::select! {
            result = shutdown => result,
            never = self.accept_for(&server) => match never {},
            never = server.hub.run_timer() => match never {},
        };
        drop(self);
        server.hub.close();
        server.connections.close();
        _ = tokio::time::timeout(SHUTDOWN_GRACE, server.connections.wait()).await;
        result
    }

    async fn accept_for(&self, server: &Arc<Server>) -> Infallible {
        let router = routes::router(server);
        let mut has_warned = false;
        loop {
            match self.accept().await {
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

    pub(super) async fn accept(&self) -> io::Result<(TcpStream, SocketAddr)> {
        let (stream, peer) = std::future::poll_fn(|context| {
            let mut polls = self.sockets.iter().map(|socket| socket.poll_accept(context));
            polls.find(Poll::is_ready).unwrap_or(Poll::Pending)
        })
        .await?;
        // With Nagle's algorithm on, a push that follows a reply would wait 40 ms.
        _ = stream.set_nodelay(true);
        _ = socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
        Ok((stream, peer))
    }
}

fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // It allows a quick restart on Unix. On Windows it would allow two daemons on one port.
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    let bound = socket.local_addr()?;
    Ok((socket.listen(1024)?, bound))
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
