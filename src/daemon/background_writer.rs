//! Writing that cannot hold up the engine. A terminal blocks while its text is selected, a pipe
//! when nobody reads it and a disk when it pleases, so each gets a thread and a bounded queue.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

/// A burst of lines wakes the terminal's thread once. Waking it for each makes replies slower.
const TERMINAL_PAUSE: Duration = Duration::from_millis(20);

/// Something that writes itself. It runs on the spool's thread.
type Job = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

#[derive(Clone)]
pub struct Spool {
    /// Each with about how many bytes it holds.
    jobs: Sender<(usize, Job)>,
    queued_bytes: Arc<AtomicUsize>,
    capacity: usize,
}

impl Spool {
    /// After a write, more is gathered for `pause`. The first error ends the writing, and goes to
    /// `on_error`.
    pub fn start(
        capacity: usize,
        pause: Duration,
        out: impl Write + Send + 'static,
        on_error: impl FnOnce(io::Error) + Send + 'static,
    ) -> io::Result<Self> {
        let (jobs, queue) = channel();
        let spool = Self { jobs, queued_bytes: Arc::default(), capacity };
        let (queued_bytes, mut out) = (Arc::clone(&spool.queued_bytes), BufWriter::new(out));
        let mut write_all = move || {
            for first in &queue {
                for (bytes, job) in [first].into_iter().chain(queue.try_iter()) {
                    job(&mut out)?;
                    queued_bytes.fetch_sub(bytes, Ordering::Relaxed);
                }
                out.flush()?;
                std::thread::sleep(pause);
            }
            Ok(())
        };
        std::thread::Builder::new()
            .name("spool".into())
            .spawn(move || write_all().map_err(on_error))?;
        Ok(spool)
    }

    /// For standard output or error. What does not fit is dropped.
    pub fn terminal(stream: impl Write + Send + 'static) -> io::Result<Self> {
        Self::start(256 * 1024, TERMINAL_PAUSE, stream, drop)
    }

    /// Returns false, and drops the job, if the queue is full or the writing has stopped.
    pub fn push(
        &self,
        bytes: usize,
        job: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) -> bool {
        let with_these = |queued| (queued < self.capacity).then_some(queued + bytes);
        self.queued_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, with_these).is_ok()
            && self.jobs.send((bytes, Box::new(job))).is_ok()
    }

    pub fn push_bytes(&self, bytes: Vec<u8>) -> bool {
        self.push(bytes.len(), move |out| out.write_all(&bytes))
    }

    pub fn line(&self, text: &str) {
        self.push_bytes([text.as_bytes(), b"\n"].concat());
    }

    /// Waits until all that was queued is written. Returns false if that outlasts `patience`.
    pub fn drain(&self, patience: Duration) -> bool {
        let (written, confirmation) = channel();
        self.jobs.send((0, Box::new(move |out| out.flush().map(|()| _ = written.send(()))))).is_ok()
            && confirmation.recv_timeout(patience).is_ok()
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push_bytes(bytes.to_vec());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
