//! Writing that cannot hold up the engine. A terminal blocks while its text is selected, a pipe
//! when nobody reads it and a disk when it pleases, so each gets a thread and a bounded buffer.

use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// After a write, more is gathered for this long, so that a burst wakes the thread once.
const BATCH: Duration = Duration::from_millis(20);
/// What a buffer keeps between writes. The room that one stall needed is given back.
const KEPT_BYTES: usize = 256 * 1024;

#[derive(Clone)]
pub struct Spool(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    capacity: usize,
}

#[derive(Default)]
struct State {
    pending: Vec<u8>,
    idle: bool,
    closing: bool,
    done: bool,
}

impl Spool {
    /// `write` gets each batch, and returns whether to go on.
    pub fn start(
        capacity: usize,
        mut write: impl FnMut(&[u8]) -> bool + Send + 'static,
    ) -> io::Result<Self> {
        let spool =
            Self(Arc::new(Shared { state: Mutex::default(), changed: Condvar::new(), capacity }));
        let thread = spool.clone();
        std::thread::Builder::new().name("spool".into()).spawn(move || {
            let mut batch = Vec::new();
            while thread.next_batch(&mut batch) && write(&batch) {
                let open = |state: &mut State| !state.closing;
                drop(thread.0.changed.wait_timeout_while(thread.state(), BATCH, open));
            }
            drop(write);
            thread.state().done = true;
            thread.0.changed.notify_all();
        })?;
        Ok(spool)
    }

    /// For standard output or error. What does not fit is dropped.
    pub fn terminal(mut stream: impl Write + Send + 'static) -> io::Result<Self> {
        Self::start(256 * 1024, move |batch| stream.write_all(batch).and(stream.flush()).is_ok())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_batch(&self, batch: &mut Vec<u8>) -> bool {
        let waiting = |state: &mut State| {
            state.idle = state.pending.is_empty() && !state.closing;
            state.idle
        };
        batch.clear();
        batch.shrink_to(KEPT_BYTES);
        let woken = self.0.changed.wait_while(self.state(), waiting);
        std::mem::swap(&mut woken.unwrap_or_else(PoisonError::into_inner).pending, batch);
        !batch.is_empty()
    }

    /// Queues what `fill` appends. Returns false, without calling it, if the buffer is full or
    /// the writing has stopped.
    pub fn push(&self, fill: impl FnOnce(&mut Vec<u8>)) -> bool {
        let mut state = self.state();
        if state.done || state.pending.len() >= self.0.capacity {
            return false;
        }
        fill(&mut state.pending);
        if std::mem::take(&mut state.idle) {
            self.0.changed.notify_all();
        }
        true
    }

    pub fn line(&self, text: &str) {
        self.push(|buffer| {
            buffer.extend_from_slice(text.as_bytes());
            buffer.push(b'\n');
        });
    }

    /// Writes what is left. Returns false if that takes longer than `patience`.
    pub fn close(&self, patience: Duration) -> bool {
        self.state().closing = true;
        self.0.changed.notify_all();
        let waited = self.0.changed.wait_timeout_while(self.state(), patience, |state| !state.done);
        waited.is_ok_and(|(state, _)| state.done)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(|buffer| buffer.extend_from_slice(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn the_room_that_a_burst_needed_is_given_back() {
        let (wrote, written) = channel();
        let spool = Spool::start(usize::MAX, move |it| wrote.send(it.len()).is_ok()).unwrap();
        for bytes in [8 * KEPT_BYTES, 8 * KEPT_BYTES, 1, 1] {
            assert!(spool.push(|buffer| buffer.resize(bytes, 0)));
            assert_eq!(written.recv(), Ok(bytes));
            assert!(spool.state().pending.capacity() <= KEPT_BYTES);
        }
    }
}
