//! What one client has yet to be sent.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use tokio::sync::futures::Notified;
use tokio::sync::{Notify, Semaphore};
use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use crate::wire::{ModuleName, Response, ServerMessage, Topic};

/// A client that is further behind than this skips pushes that a later one replaces.
const MAX_QUEUED_WITHOUT_SKIPPING: usize = 64;
/// A client that is this far behind is closed. It is twice what skipping can leave in the queue:
/// a schedule and a beat for each of 1,024 modules.
const MAX_QUEUED: usize = 4096;

/// Encoding more schedules than this at once could make a beat late.
const MAX_SCHEDULES_ENCODED_INLINE: usize = 16;

/// Why we close a connection.
pub type CloseReason = (CloseCode, &'static str);

pub const TOO_SLOW: CloseReason = (CloseCode::Again, "too slow: reconnect and subscribe again");

/// One message for any number of clients. The first to send it encodes it for all of them, so
/// that this is not done under the hub's lock.
pub struct SharedMessage {
    /// A push makes earlier ones with the same subject needless, so a slow client may skip those.
    subject: Option<(Topic, Option<ModuleName>)>,
    pub message: ServerMessage,
    text: OnceLock<Utf8Bytes>,
}

impl SharedMessage {
    pub fn new(message: ServerMessage, is_push: bool) -> Arc<Self> {
        let subject = match &message.body {
            Response::Schedule(schedule) if is_push => {
                Some((Topic::Schedule, Some(schedule.name())))
            }
            Response::Beat(beat) => {
                Some((Topic::Beat, Some(ModuleName::new(&beat.bomb, &beat.module))))
            }
            Response::Active(_) => Some((Topic::Active, None)),
            Response::Cue(_) => Some((Topic::Cue, None)),
            _ => None,
        };
        Arc::new(Self { subject, message, text: OnceLock::new() })
    }

    pub async fn text(self: Arc<Self>) -> Utf8Bytes {
        // All connections share one thread, so large snapshots take turns on another.
        static ONE_AT_A_TIME: Semaphore = Semaphore::const_new(1);
        if self.is_large() {
            let _permit = ONE_AT_A_TIME.acquire().await;
            let message = Arc::clone(&self);
            _ = tokio::task::spawn_blocking(move || message.encode_once()).await;
        }
        self.encode_once()
    }

    fn is_large(&self) -> bool {
        let Response::Snapshot(snapshot) = &self.message.body else { return false };
        snapshot.schedules.len() > MAX_SCHEDULES_ENCODED_INLINE
    }

    fn encode_once(&self) -> Utf8Bytes {
        self.text.get_or_init(|| self.message.encode().into()).clone()
    }

    /// How much it counts towards `MAX_QUEUED`. A `cleared` can name every module and is never
    /// skipped, so each name counts.
    fn weight(&self) -> usize {
        match &self.message.body {
            Response::Cleared(cleared) => cleared.modules.len().max(1),
            _ => 1,
        }
    }
}

#[derive(Default)]
pub struct Outbox {
    queue: Mutex<Queue>,
    changed: Notify,
}

#[derive(Default)]
struct Queue {
    messages: VecDeque<Arc<SharedMessage>>,
    weight: usize,
    close_reason: Option<CloseReason>,
}

impl Queue {
    fn remove_replaced_by(&mut self, newer: &SharedMessage) {
        let place = self.messages.iter().rposition(|queued| queued.subject == newer.subject);
        if let Some(replaced) = place.and_then(|place| self.messages.remove(place)) {
            self.weight -= replaced.weight();
        }
    }
}

impl Outbox {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn push(&self, message: Arc<SharedMessage>) {
        let mut queue = self.queue();
        if queue.close_reason.is_some() {
            return;
        }
        if queue.messages.len() >= MAX_QUEUED_WITHOUT_SKIPPING && message.subject.is_some() {
            queue.remove_replaced_by(&message);
        }
        queue.weight += message.weight();
        queue.messages.push_back(message);
        if queue.weight > MAX_QUEUED {
            *queue = Queue { close_reason: Some(TOO_SLOW), ..Queue::default() };
        }
        self.changed.notify_waiters();
    }

    pub fn is_filling(&self) -> bool {
        self.queue().messages.len() >= MAX_QUEUED_WITHOUT_SKIPPING / 4
    }

    /// Closes the connection after what is queued.
    pub fn close(&self, close_reason: CloseReason) {
        self.queue().close_reason.get_or_insert(close_reason);
        self.changed.notify_waiters();
    }

    /// Gives the next message, or the reason to close once the last one is taken.
    pub fn pop(&self) -> Result<Option<Arc<SharedMessage>>, CloseReason> {
        let mut queue = self.queue();
        if let Some(message) = queue.messages.pop_front() {
            queue.weight -= message.weight();
            return Ok(Some(message));
        }
        match queue.close_reason {
            Some(reason) => Err(reason),
            None => Ok(None),
        }
    }

    /// Completes once something happens after this call, so it must come before `pop`.
    pub fn changed(&self) -> Notified<'_> {
        self.changed.notified()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queued(module: Option<u32>, text: String) -> Arc<SharedMessage> {
        let subject = module.map(|it| (Topic::Schedule, Some(ModuleName::new("1", it))));
        let message = ServerMessage { body: Response::Unsubscribed, id: None };
        Arc::new(SharedMessage { subject, message, text: Utf8Bytes::from(text).into() })
    }

    fn drain(outbox: &Outbox) -> Vec<String> {
        std::iter::from_fn(|| outbox.pop().unwrap())
            .map(|it| it.encode_once().to_string())
            .collect()
    }

    #[test]
    fn a_slow_client_keeps_its_replies_and_the_latest_of_each_subject() {
        let outbox = Outbox::default();
        for update in 0..10_000 {
            let module = update % 2;
            outbox.push(queued(Some(module), format!("{module}:{update}")));
            if update == 5000 {
                outbox.push(queued(None, "reply".into()));
            }
        }
        let sent = drain(&outbox);
        assert_eq!(sent[..3], ["0:0", "1:1", "0:2"]);
        assert_eq!(sent[MAX_QUEUED_WITHOUT_SKIPPING - 2..], ["reply", "0:9998", "1:9999"]);
    }

    #[test]
    fn a_client_whose_messages_cannot_be_skipped_is_closed_with_a_reason() {
        let modules = vec![ModuleName::new(1, 1); 1024];
        let cleared =
            ServerMessage { body: Response::Cleared(crate::wire::Cleared { modules }), id: None };
        for (count, message) in
            [(MAX_QUEUED + 1, queued(None, "x".into())), (5, SharedMessage::new(cleared, true))]
        {
            let outbox = Outbox::default();
            (0..count).for_each(|_| outbox.push(Arc::clone(&message)));
            assert_eq!(outbox.pop().err(), Some(TOO_SLOW));
        }
    }
}
