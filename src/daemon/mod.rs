//! The engine behind sockets and a clock.

mod access;
mod clock;
mod follower;
mod http;
mod hub;
mod listen;
mod log_places;
mod outbox;
mod pace;
mod pages;
mod peer;
pub mod playback;
mod recorder;
pub mod remote;
mod socket;
mod spool;
mod tail;

use std::sync::Arc;
use std::time::Duration;

use tokio_util::task::TaskTracker;

pub use self::access::{Access, Origin, Token};
pub use self::clock::Clock;
pub use self::follower::follow;
pub use self::hub::Hub;
pub use self::listen::Listeners;
pub use self::log_places::log_places;
pub use self::peer::Peer;
pub use self::recorder::Recorder;
pub use self::spool::Spool;

/// How long clients get to answer our goodbye.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// Tests shorten these.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub connections: usize,
    /// For the headers of an HTTP request.
    pub handshake: Duration,
    /// Between pings. A client that ignores two is closed.
    pub keepalive: Duration,
    /// For a client to make room for one message.
    pub write: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 4096,
            handshake: Duration::from_secs(10),
            keepalive: Duration::from_secs(20),
            write: Duration::from_secs(30),
        }
    }
}

/// What every connection shares.
pub struct Server {
    hub: Arc<Hub>,
    access: Access,
    limits: Limits,
    /// One task per connection.
    connections: TaskTracker,
}

impl Server {
    pub fn new(hub: Arc<Hub>, access: Access, limits: Limits) -> Arc<Self> {
        Arc::new(Self { hub, access, limits, connections: TaskTracker::new() })
    }

    /// Serves until `shutdown` completes, then closes every connection in order.
    pub async fn run<T>(
        self: Arc<Self>,
        listeners: Listeners,
        shutdown: impl Future<Output = T>,
    ) -> T {
        let result = tokio::select! {
            result = shutdown => result,
            never = listeners.accept_for(&self) => match never {},
            never = self.hub.keep_time() => match never {},
        };
        drop(listeners);
        self.hub.close();
        self.connections.close();
        _ = tokio::time::timeout(SHUTDOWN_GRACE, self.connections.wait()).await;
        result
    }
}

#[cfg(test)]
mod tests;
