//! Writes the session as it happens. A recording that fails never gets its end line.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::daemon::background_writer::Spool;
use crate::engine::{Input, Step};
use crate::fanfare::Timestamp;
use crate::session::{self, Form, Header, ReadError, Reader, Transcript, Wanted};

/// A disk that falls this far behind has failed us.
const MAX_BEHIND_BYTES: usize = 32 << 20;
const LAST_WRITE: Duration = Duration::from_secs(3);

pub struct Recorder {
    transcript: Transcript,
    spool: Spool,
    alarm: Alarm,
    pub path: PathBuf,
}

/// The recording so far.
pub struct RecordingFile {
    path: PathBuf,
    spool: Spool,
}

impl RecordingFile {
    /// One bomb as a recording of its own, or `None` if there is no such bomb. It blocks.
    pub fn cut(&self, bomb: String) -> Result<Option<Vec<u8>>, ReadError> {
        self.spool.drain(LAST_WRITE);
        let open = || Reader::new(File::open(&self.path)?);
        let (selection, mut text) = (session::select(open, &Wanted::Bomb(bomb))?, Vec::new());
        session::cut(open()?, &selection, None, Form::Recording, &mut text)?;
        Ok((!selection.bombs.is_empty()).then_some(text))
    }
}

#[derive(Clone)]
struct Alarm {
    raised: Arc<AtomicBool>,
    terminal: Spool,
}

impl Alarm {
    fn raise(&self, cause: &dyn std::fmt::Display) {
        if !self.raised.swap(true, Ordering::Relaxed) {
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
        terminal: Spool,
    ) -> io::Result<Self> {
        let alarm = Alarm { raised: Arc::default(), terminal };
        let on_error = alarm.clone();
        // No pause: a daemon that is killed loses whatever is still queued.
        let spool = Spool::start(MAX_BEHIND_BYTES, Duration::ZERO, file, move |error| {
            on_error.raise(&error)
        })?;
        let mut first = Vec::new();
        let transcript = Transcript::begin(&mut first, header);
        spool.push_bytes(first);
        Ok(Self { transcript, spool, alarm, path })
    }

    pub fn file(&self) -> RecordingFile {
        RecordingFile { path: self.path.clone(), spool: self.spool.clone() }
    }

    pub fn has_failed(&self) -> bool {
        self.alarm.raised.load(Ordering::Relaxed)
    }

    pub fn step(&mut self, at: Timestamp, input: Input<'_>, step: &Step) {
        // A snapshot takes long to encode, so that is left to the spool's thread.
        let lines = self.transcript.lines(at, input, step);
        if !self.has_failed() && !self.spool.push(lines.rough_bytes(), move |out| lines.write(out))
        {
            self.alarm.raise(&"the disk cannot keep up");
        }
    }

    /// Returns whether the recording is complete.
    pub fn finish(self) -> bool {
        let mut line = Vec::new();
        Transcript::end(&mut line);
        !self.has_failed() && self.spool.push_bytes(line) && self.spool.drain(LAST_WRITE)
    }
}
