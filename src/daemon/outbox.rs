//! What one client has yet to be sent.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use tokio::sync::Notify;
use tokio::sync::futures::Notified;
use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use crate::wire::{ModuleName, Response, ServerMessage, Topic};

/// A client that is further behind than this skips pushes that a later one replaces.
const SKIP_FROM: usize = 64;
/// Room for a schedule and a beat of every module, and as much again.
const MAX_QUEUED: usize = 4096;

/// Why we close a connection.
pub type Goodbye = (CloseCode, &'static str);

pub const TOO_SLOW: Goodbye = (CloseCode::Again, "too slow: reconnect and subscribe again");

/// One message. Its first sender encodes it for all, so that the engine does not have to.
pub struct Letter {
    /// A push makes earlier ones with the same subject needless, so a slow client may skip those.
    subject: Option<(Topic, Option<ModuleName>)>,
    pub message: ServerMessage,
    text: OnceLock<Utf8Bytes>,
}

impl Letter {
    pub fn new(message: ServerMessage, is_push: bool) -> Arc<Self> {
        let subject = match &message.body {
            Response::Schedule(it) if is_push => Some((Topic::Schedule, Some(it.name()))),
            Response::Beat(it) => Some((Topic::Beat, Some(ModuleName::new(&it.bomb, &it.module)))),
            Response::Active(_) => Some((Topic::Active, None)),
            Response::Cue(_) => Some((Topic::Cue, None)),
            _ => None,
        };
        Arc::new(Self { subject, message, text: OnceLock::new() })
    }

    pub fn text(&self) -> Utf8Bytes {
        self.text.get_or_init(|| self.message.encode().into()).clone()
    }

    /// How much it counts towards a client's limit.
    fn weight(&self) -> usize {
        if let Response::Cleared(it) = &self.message.body { it.modules.len().max(1) } else { 1 }
    }
}

#[derive(Default)]
pub struct Outbox {
    queue: Mutex<Queue>,
    filled: Notify,
}

#[derive(Default)]
struct Queue {
    messages: VecDeque<Arc<Letter>>,
    weight: usize,
    goodbye: Option<Goodbye>,
}

impl Outbox {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn push(&self, letter: Arc<Letter>) {
        let mut queue = self.queue();
        if queue.goodbye.is_some() {
            return;
        }
        if queue.messages.len() >= SKIP_FROM
            && letter.subject.is_some()
            && let Some(stale) = queue.messages.iter().rposition(|it| it.subject == letter.subject)
        {
            queue.weight -= queue.messages.remove(stale).map_or(0, |it| it.weight());
        }
        queue.weight += letter.weight();
        queue.messages.push_back(letter);
        if queue.weight > MAX_QUEUED {
            *queue = Queue { goodbye: Some(TOO_SLOW), ..Queue::default() };
        }
        self.filled.notify_waiters();
    }

    /// Closes the connection after what is queued.
    pub fn close(&self, goodbye: Goodbye) {
        self.queue().goodbye.get_or_insert(goodbye);
        self.filled.notify_waiters();
    }

    pub fn pop(&self) -> Result<Option<Arc<Letter>>, Goodbye> {
        let mut queue = self.queue();
        match queue.messages.pop_front() {
            Some(letter) => {
                queue.weight -= letter.weight();
                Ok(Some(letter))
            }
            None => queue.goodbye.map_or(Ok(None), Err),
        }
    }

    /// Completes once something happens after this call, so it must come before `pop`.
    pub fn filled(&self) -> Notified<'_> {
        self.filled.notified()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn letter(module: Option<u32>, text: String) -> Arc<Letter> {
        let subject = module.map(|it| (Topic::Schedule, Some(ModuleName::new("1", it))));
        let message = ServerMessage { body: Response::Unsubscribed, id: None };
        Arc::new(Letter { subject, message, text: Utf8Bytes::from(text).into() })
    }

    fn drain(outbox: &Outbox) -> Vec<String> {
        std::iter::from_fn(|| outbox.pop().unwrap()).map(|it| it.text().to_string()).collect()
    }

    #[test]
    fn a_slow_client_keeps_its_replies_and_the_latest_of_each_subject() {
        let outbox = Outbox::default();
        for update in 0..10_000 {
            let module = update % 2;
            outbox.push(letter(Some(module), format!("{module}:{update}")));
            if update == 5000 {
                outbox.push(letter(None, "reply".into()));
            }
        }
        let sent = drain(&outbox);
        assert_eq!(sent[..3], ["0:0", "1:1", "0:2"]);
        assert_eq!(sent[SKIP_FROM - 2..], ["reply", "0:9998", "1:9999"]);
    }

    #[test]
    fn a_client_whose_messages_cannot_be_skipped_is_closed_with_a_reason() {
        let modules = vec![ModuleName::new(1, 1); 1024];
        let cleared =
            ServerMessage { body: Response::Cleared(crate::wire::Cleared { modules }), id: None };
        for (count, letter) in
            [(MAX_QUEUED + 1, letter(None, "x".into())), (5, Letter::new(cleared, true))]
        {
            let outbox = Outbox::default();
            (0..count).for_each(|_| outbox.push(Arc::clone(&letter)));
            assert_eq!(outbox.pop().err(), Some(TOO_SLOW));
        }
    }
}
