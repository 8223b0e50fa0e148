use std::fmt;
use std::fs::File;
use std::path::Path;

use super::error::Error;
use crate::notation::printable_path;
use crate::session::{self, ReadError, Reader, Strictness};

/// Replays a recording or a scenario, and compares what a client may rely on, as `roshambo replay`
/// does. It fails if the file cannot be read; differences are in the report.
pub fn replay(path: impl AsRef<Path>) -> Result<Report, Error> {
    check(path.as_ref(), Strictness::Compatible)
}

/// As [`replay`], but every field and deadline counts, as with `--strict`. Such a replay may fail
/// with any later release.
pub fn replay_strictly(path: impl AsRef<Path>) -> Result<Report, Error> {
    check(path.as_ref(), Strictness::Exact)
}

fn check(path: &Path, strictness: Strictness) -> Result<Report, Error> {
    let name = printable_path(path);
    let reader = File::open(path).map_err(ReadError::from).and_then(Reader::new);
    match reader.and_then(|reader| session::replay(reader, strictness)) {
        Ok(inner) => Ok(Report { name, inner }),
        Err(error) => Err(Error(format!("{name}: cannot be replayed: {error}"))),
    }
}

/// What a replay found. Its text lists the first differences, each with its line and fields.
#[derive(Debug)]
#[must_use = "a replay that differs is no error, so check `passed`"]
pub struct Report {
    name: String,
    inner: session::Report,
}

impl Report {
    /// Whether no output differed, every expectation was met, and there was at least one of the two.
    pub const fn passed(&self) -> bool {
        self.inner.has_passed()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.inner.remarks(&self.name))
    }
}
