//! What every connection shares.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio_util::task::TaskTracker;

use super::access::Access;
use super::listen::Listeners;
use super::own_overlays::OwnOverlays;
use super::refusals::RefusalLog;
use super::settings::SettingsPage;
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
    pub(super) listeners: Listeners,
    pub(super) access: Mutex<Access>,
    pub(super) refusals: RefusalLog,
    pub(super) limits: Limits,
    pub own_overlays: Option<OwnOverlays>,
    pub settings: Option<SettingsPage>,
    /// One task per connection.
    pub(super) connections: TaskTracker,
}

impl Server {
    pub fn new(hub: Arc<Hub>, listeners: Listeners, access: Access, limits: Limits) -> Self {
        Self {
            hub,
            listeners,
            access: Mutex::new(access),
            refusals: RefusalLog::default(),
            limits,
            own_overlays: None,
            settings: None,
            connections: TaskTracker::new(),
        }
    }

    pub(super) fn access(&self) -> MutexGuard<'_, Access> {
        self.access.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
