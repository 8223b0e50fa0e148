//! Finds the recordings in files and folders.

#![allow(clippy::disallowed_methods, reason = "a replay has to find its files")]

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::error::Error;
use crate::notation::printable_path;
use crate::session::{self, Expectations, FileReport, ReadError, Reader};

/// `NAME.jsonl` is held to the file with this extension beside it.
const EXPECTATIONS: &str = "expect.jsonl";

pub fn open_recording(path: &Path) -> Result<Reader<File>, ReadError> {
    Reader::new(File::open(path)?)
}

pub fn is_recording(path: &Path) -> bool {
    path.is_file() && open_recording(path).is_ok()
}

/// With no `path`, there are none.
pub fn read_expectations(path: Option<&Path>) -> Result<Expectations, Error> {
    let Some(path) = path else { return Ok(Expectations::new()) };
    let read = File::open(path).map_err(ReadError::from).and_then(session::read_expectations);
    read.map_err(|error| {
        Error(format!("cannot read the expectations in {}: {error}", path.display()))
    })
}

/// Where the expectations of a recording are, if it has a file of them.
pub fn expectations_beside(recording: &Path) -> Option<PathBuf> {
    Some(recording.with_extension(EXPECTATIONS)).filter(|path| holds_expectations(path))
}

pub struct Found {
    pub recordings: Vec<PathBuf>,
    /// A failure for each file of expectations that no recording is held to, with its name.
    pub strays: Vec<(String, FileReport)>,
}

/// Each file of `paths`, and each recording in its folders. `for_all` is the file of expectations
/// that is held against every one of them.
pub fn find_recordings(paths: &[PathBuf], for_all: Option<&Path>) -> Result<Found, Error> {
    let mut recordings = Vec::new();
    let mut expectations = Vec::new();
    for path in paths {
        let files = if path.is_dir() { jsonl_files_in(path)? } else { vec![path.clone()] };
        for file in files {
            if for_all.is_some_and(|it| same_file::is_same_file(&file, it).unwrap_or(false)) {
                continue;
            }
            if holds_expectations(&file) { &mut expectations } else { &mut recordings }.push(file);
        }
    }
    if recordings.is_empty() {
        return Err(Error("found no recording, only expectations".into()));
    }
    // The file system says whether names that differ in letter case are the same.
    let applied: BTreeSet<PathBuf> = recordings
        .iter()
        .filter_map(|path| expectations_beside(path)?.canonicalize().ok())
        .collect();
    expectations.retain(|path| !path.canonicalize().is_ok_and(|path| applied.contains(&path)));
    Ok(Found { recordings, strays: expectations.iter().map(|path| stray(path)).collect() })
}

fn stray(expectations: &Path) -> (String, FileReport) {
    let recording = printable_path(&expectations.with_extension("").with_extension("jsonl"));
    let mut report = FileReport::default();
    let what = format!("these expectations have no recording: {recording} is missing");
    report.add_failure(1, &what, Vec::new());
    (printable_path(expectations), report)
}

fn holds_expectations(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    name.ends_with(&format!(".{EXPECTATIONS}")) && path.exists() && !is_recording(path)
}

fn jsonl_files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = entry.map_err(|error| Error(error.to_string()))?.into_path();
        let is_jsonl =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
        if is_jsonl && !path.is_dir() {
            found.push(path);
        }
    }
    if found.is_empty() {
        return Err(Error(format!("found no recording (.jsonl) in {}", folder.display())));
    }
    Ok(found)
}
