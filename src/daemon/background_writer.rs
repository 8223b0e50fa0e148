//! Writing that cannot hold up the engine. A terminal blocks while its text is selected, a pipe
//! when nobody reads it, and a disk at any time, so each gets a thread and a bounded queue.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

/// A burst of lines wakes the terminal's thread once. Waking it for each makes replies slower.
const TERMINAL_PAUSE: Duration = Duration::from_millis(20);
const MAX_TERMINAL_LINES: usize = 2048;

/// Writes some lines, on the writer's thread.
struct Job {
    lines: usize,
    write: Box<WriteLines>,
}

type WriteLines = dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send;

#[derive(Clone)]
pub struct BackgroundWriter {
    jobs: Sender<Job>,
    queued_lines: Arc<AtomicUsize>,
    max_lines: usize,
}

impl BackgroundWriter {
    /// After each flush the thread sleeps for `pause`. The first error ends the writing, and goes
    /// to `on_error`.
    pub fn start(
        max_lines: usize,
        pause: Duration,
        out: impl Write + Send + 'static,
        on_error: impl FnOnce(io::Error) + Send + 'static,
    ) -> io::Result<Self> {
        let (jobs, queue) = channel();
        let queued_lines = Arc::new(AtomicUsize::new(0));
        let writer = Self { jobs, queued_lines: Arc::clone(&queued_lines), max_lines };
        std::thread::Builder::new().name("writer".into()).spawn(move || {
            if let Err(error) = run_jobs(&queue, &queued_lines, pause, BufWriter::new(out)) {
                on_error(error);
            }
        })?;
        Ok(writer)
    }

    /// For standard output or error. What does not fit is dropped.
    pub fn terminal(stream: impl Write + Send + 'static) -> io::Result<Self> {
        Self::start(MAX_TERMINAL_LINES, TERMINAL_PAUSE, stream, drop)
    }

    /// Returns false, and writes nothing, if the queue is full or the writing has stopped.
    pub fn push(
        &self,
        lines: usize,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) -> bool {
        if self.queued_lines.load(Ordering::Relaxed) >= self.max_lines {
            return false;
        }
        self.queued_lines.fetch_add(lines, Ordering::Relaxed);
        self.jobs.send(Job { lines, write: Box::new(write) }).is_ok()
    }

    /// `line` includes its line ending.
    pub fn push_line(&self, line: Vec<u8>) -> bool {
        self.push(1, move |out| out.write_all(&line))
    }

    pub fn line(&self, text: &str) {
        self.push_line([text.as_bytes(), b"\n"].concat());
    }

    /// Waits until all that was queued is written. Returns false if that outlasts `timeout`.
    pub fn drain(&self, timeout: Duration) -> bool {
        let (confirm, confirmation) = channel();
        let write = Box::new(move |out: &mut dyn Write| {
            out.flush()?;
            _ = confirm.send(());
            Ok(())
        });
        let is_queued = self.jobs.send(Job { lines: 0, write }).is_ok();
        is_queued && confirmation.recv_timeout(timeout).is_ok()
    }
}

fn run_jobs(
    queue: &Receiver<Job>,
    queued_lines: &AtomicUsize,
    pause: Duration,
    mut out: impl Write,
) -> io::Result<()> {
    while let Ok(first) = queue.recv() {
        for job in std::iter::once(first).chain(queue.try_iter()) {
            (job.write)(&mut out)?;
            queued_lines.fetch_sub(job.lines, Ordering::Relaxed);
        }
        out.flush()?;
        std::thread::sleep(pause);
    }
    Ok(())
}

/// For the daemon's own log, which writes a whole line at a time.
impl Write for BackgroundWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.push_line(line.to_vec());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
