//! What every connection shares.

use std::sync::Arc;
use std::time::Duration;

use tokio_util::task::TaskTracker;

use super::access::Access;
use super::own_overlays::OwnOverlays;
use crate::daemon::hub::Hub;

/// Tests shorten these.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub connections: usize,
    /// How long a client may take to send the headers of an HTTP request.
    pub handshake: Duration,
    /// The time between pings. A client that ignores two is closed.
    pub keepalive: Duration,
    /// How long a client may take to read one message.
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

pub struct Server {
    pub(super) hub: Arc<Hub>,
    pub(super) access: Access,
    pub(super) limits: Limits,
    pub(super) own_overlays: Option<OwnOverlays>,
    /// One task per connection.
    pub(super) connections: TaskTracker,
}

impl Server {
    pub fn new(
        hub: Arc<Hub>,
        access: Access,
        limits: Limits,
        own_overlays: Option<OwnOverlays>,
    ) -> Arc<Self> {
        Arc::new(Self { hub, access, limits, own_overlays, connections: TaskTracker::new() })
    }
}
