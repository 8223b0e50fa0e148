//! The sockets that listen on the daemon's port.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Notify;

use super::cannot_listen::CannotListen;

/// A small buffer shows soon that a client has stalled, so that it skips to the latest state.
pub const SEND_BUFFER_BYTES: usize = 64 * 1024;
pub const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

#[derive(Default)]
struct Sockets {
    /// `None` while `other` covers loopback too.
    loopback: Option<TcpListener>,
    ipv6_loopback: Option<TcpListener>,
    /// The one for `--bind`.
    other: Option<TcpListener>,
}

pub struct Listeners {
    sockets: Mutex<Sockets>,
    changed: Notify,
    /// Where clients on this computer connect.
    pub local: SocketAddr,
}

impl Listeners {
    /// Listens on loopback, and on `bind` as well if that is another address.
    pub fn bind(bind: IpAddr, port: u16) -> Result<Self, CannotListen> {
        // Loopback comes first, whatever `bind` is. Windows and macOS would let one daemon have
        // 0.0.0.0 and another 127.0.0.1, and each would get some of the clients.
        let (loopback, local) = listen(LOOPBACK, port)?;
        let sockets = Mutex::new(Sockets { loopback: Some(loopback), ..Sockets::default() });
        let listeners = Self { sockets, changed: Notify::new(), local };
        listeners.rebind(bind)?;
        // Windows tries ::1 first for `localhost`, and waits two seconds if nobody is there. IPv6
        // may be off, so failing is fine.
        if let Ok((socket, _)) = listen(Ipv6Addr::LOCALHOST.into(), local.port()) {
            listeners.sockets().ipv6_loopback = Some(socket);
        }
        Ok(listeners)
    }

    /// Listens on `bind` in place of the last such address. Open connections stay.
    pub(super) fn rebind(&self, bind: IpAddr) -> Result<(), CannotListen> {
        let port = self.local.port();
        let mut sockets = self.sockets();
        self.changed.notify_one();
        sockets.other = None;
        let mut result = Ok(());
        if bind != LOOPBACK {
            let mut attempt = listen(bind, port);
            // On Linux our own socket is in the way, and the new one covers loopback too.
            if bind.is_unspecified() && attempt.as_ref().is_err_and(CannotListen::is_port_taken) {
                sockets.loopback = None;
                attempt = listen_after_close(bind, port);
            }
            result = attempt.map(|(socket, _)| sockets.other = Some(socket));
        }
        let is_loopback_covered = bind.is_unspecified() && sockets.other.is_some();
        if sockets.loopback.is_none() && !is_loopback_covered {
            sockets.loopback = Some(listen_after_close(LOOPBACK, port)?.0);
        }
        result
    }

    pub(super) fn close(&self) {
        *self.sockets() = Sockets::default();
    }

    pub(super) async fn accept(&self) -> io::Result<(TcpStream, SocketAddr)> {
        let (stream, peer) = loop {
            tokio::select! {
                accepted = std::future::poll_fn(|context| self.poll_accept(context)) => break accepted?,
                () = self.changed.notified() => {}
            }
        };
        // With Nagle's algorithm on, a push that follows a reply would wait 40 ms.
        _ = stream.set_nodelay(true);
        _ = socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
        Ok((stream, peer))
    }

    fn poll_accept(&self, context: &mut Context<'_>) -> Poll<io::Result<(TcpStream, SocketAddr)>> {
        let Sockets { loopback, ipv6_loopback, other } = &*self.sockets();
        let open = [loopback, other, ipv6_loopback].into_iter().flatten();
        open.map(|socket| socket.poll_accept(context)).find(Poll::is_ready).unwrap_or(Poll::Pending)
    }

    fn sockets(&self) -> MutexGuard<'_, Sockets> {
        self.sockets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Under Wine, a socket that was just closed keeps its port for a moment.
fn listen_after_close(
    address: IpAddr,
    port: u16,
) -> Result<(TcpListener, SocketAddr), CannotListen> {
    for _ in 0..20 {
        match listen(address, port) {
            Err(error) if error.is_port_taken() => std::thread::sleep(Duration::from_millis(10)),
            result => return result,
        }
    }
    listen(address, port)
}

fn listen(address: IpAddr, port: u16) -> Result<(TcpListener, SocketAddr), CannotListen> {
    try_listen((address, port).into()).map_err(|error| CannotListen { address, port, error })
}

fn try_listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // It allows a quick restart on Unix. On Windows it would allow two daemons on one port.
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    let bound = socket.local_addr()?;
    Ok((socket.listen(1024)?, bound))
}
