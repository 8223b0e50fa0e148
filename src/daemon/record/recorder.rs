//! Writes the session as it happens. A recording that fails never gets its end line.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::daemon::background_writer::BackgroundWriter;
use crate::engine::{Input, Step};
use crate::fanfare::Timestamp;
use crate::session::{self, Form, Header, ReadError, Reader, Transcript, Wanted};

/// The recording stops if the disk falls this far behind. A line has about 2 KB.
const MAX_LINES_BEHIND: usize = 32_768;
const DRAIN_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Recorder {
    transcript: Transcript,
    writer: BackgroundWriter,
    failure: FailureFlag,
    pub path: PathBuf,
}

/// The recording so far.
pub struct RecordingFile {
    path: PathBuf,
    writer: BackgroundWriter,
}

impl RecordingFile {
    /// One bomb as a recording of its own, or `None` if there is no such bomb. It blocks.
    pub fn cut(&self, bomb: String) -> Result<Option<Vec<u8>>, ReadError> {
        self.writer.drain(DRAIN_TIMEOUT);
        let open = || Reader::new(File::open(&self.path)?);
        let selection = session::select(open, &Wanted::Bomb(bomb))?;
        if selection.bombs.is_empty() {
            return Ok(None);
        }
        let mut text = Vec::new();
        session::cut(open()?, &selection, None, Form::Recording, &mut text)?;
        Ok(Some(text))
    }
}

/// Says once that the recording has stopped, whichever thread finds out.
#[derive(Clone)]
struct FailureFlag {
    is_set: Arc<AtomicBool>,
    terminal: BackgroundWriter,
}

impl FailureFlag {
    fn set(&self, cause: &dyn std::fmt::Display) {
        if !self.is_set.swap(true, Ordering::Relaxed) {
            let message =
                format!("RECORDING STOPPED: {cause}. The file is incomplete. Serving goes on.");
            tracing::error!("{message}");
            self.terminal.line(&message);
        }
    }
}

impl Recorder {
    pub fn start(
        path: PathBuf,
        file: impl Write + Send + 'static,
        header: &Header,
        terminal: BackgroundWriter,
    ) -> io::Result<Self> {
        let failure = FailureFlag { is_set: Arc::default(), terminal };
        let on_error = failure.clone();
        // No pause: a daemon that is killed loses whatever is still queued.
        let writer =
            BackgroundWriter::start(MAX_LINES_BEHIND, Duration::ZERO, file, move |error| {
                on_error.set(&error)
            })?;
        let mut first = Vec::new();
        let transcript = Transcript::begin(&mut first, header);
        writer.push_line(first);
        Ok(Self { transcript, writer, failure, path })
    }

    pub fn file(&self) -> RecordingFile {
        RecordingFile { path: self.path.clone(), writer: self.writer.clone() }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_set.load(Ordering::Relaxed)
    }

    pub fn step(&mut self, at: Timestamp, input: Input<'_>, step: &Step) {
        if self.has_failed() {
            return;
        }
        // A snapshot takes long to encode, so that is left to the writer's thread.
        let lines = self.transcript.lines(at, input, step);
        let is_queued = self.writer.push(lines.count(), move |out| lines.write(out));
        if !is_queued {
            self.failure.set(&"the disk cannot keep up");
        }
    }

    /// Returns whether the recording is complete.
    pub fn finish(self) -> bool {
        let mut line = Vec::new();
        Transcript::end(&mut line);
        !self.has_failed() && self.writer.push_line(line) && self.writer.drain(DRAIN_TIMEOUT)
    }
}
