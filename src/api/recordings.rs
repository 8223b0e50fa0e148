//! Finds the recordings in files and folders.

#![allow(clippy::disallowed_methods, reason = "a replay has to find its files")]

use std::fs::File;
use std::path::{Path, PathBuf};

use super::error::Error;
use crate::session::{self, Expectations, ReadError, Reader};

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

/// Each file of `paths`, and each recording in its folders. A folder may hold files of expectations
/// too, such as `expectations`, and those are passed over.
pub fn find_recordings(
    paths: &[PathBuf],
    expectations: Option<&Path>,
) -> Result<Vec<PathBuf>, Error> {
    let mut recordings = Vec::new();
    for path in paths {
        if !path.is_dir() {
            recordings.push(path.clone());
            continue;
        }
        let mut found = jsonl_files_in(path)?;
        found.retain(|file| !holds_expectations(file, expectations));
        recordings.extend(found);
    }
    if recordings.is_empty() {
        return Err(Error("found no recording, only expectations".into()));
    }
    Ok(recordings)
}

fn holds_expectations(path: &Path, given: Option<&Path>) -> bool {
    if path.to_string_lossy().ends_with(".expect.jsonl") && !is_recording(path) {
        return true;
    }
    given.is_some_and(|given| same_file::is_same_file(path, given).unwrap_or(false))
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
