//! A folder with a recording for each launch.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::live_file;
use crate::session::Reader;

const PREFIX: &str = "roshambo-";

/// Creates `roshambo-2026-12-26T18-30-00Z.jsonl`, and the folder if need be.
pub fn new_file(folder: &Path) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "-");
    let mut launch = 1;
    loop {
        let suffix = if launch == 1 { String::new() } else { format!("_{launch}") };
        let path = folder.join(format!("{PREFIX}{time}{suffix}.jsonl"));
        match live_file::create(&path, false) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => launch += 1,
            created => return Ok((path, created?)),
        }
    }
}

/// Whether `new_file` made it. A recording that was renamed is one that someone wants to keep.
fn is_ours(path: &Path) -> bool {
    let is_plain_file = path.is_file() && !path.is_symlink();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_plain_file
        && is_our_name(&name)
        && File::open(path).is_ok_and(|file| Reader::new(file).is_ok())
}

fn is_our_name(name: &str) -> bool {
    let Some(name) = name.strip_prefix(PREFIX) else { return false };
    let Some(name) = name.strip_suffix(".jsonl") else { return false };
    let Some((time, suffix)) = name.split_once('Z') else { return false };
    let is_time = time.len() == "2026-12-26T18-30-00".len()
        && time.bytes().all(|byte| b"0123456789-T".contains(&byte));
    let is_numbered = suffix.strip_prefix('_').is_some_and(|number| number.parse::<u32>().is_ok());
    is_time && (suffix.is_empty() || is_numbered)
}

/// Deletes the oldest recordings, until the rest have at most `max_bytes`. This is done only at a
/// launch, so that nothing which happens during one can cost an earlier recording.
pub fn delete_oldest(folder: &Path, max_bytes: u64) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| is_ours(path) && !live_file::is_live(path));
    // Each name holds its time, so this puts the newest last.
    paths.sort();
    let mut total = 0;
    for path in paths.iter().rev() {
        total += path.metadata().map_or(0, |metadata| metadata.len());
        if total > max_bytes
            && let Err(error) = fs::remove_file(path)
        {
            tracing::warn!("cannot delete the old recording {}: {error}", path.display());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn only_its_own_oldest_files_are_deleted_and_none_that_is_being_written() {
        let folder = tempfile::tempdir().unwrap();
        let recording = format!("{:1000}", "{\"format\":\"roshambo-session\",\"version\":1}\n");
        let paths = [
            "roshambo-2019-01-01T00-00-00Z.jsonl",
            "roshambo-2019-01-02T00-00-00Z.jsonl",
            "roshambo-2020-01-01T00-00-00Z-kept.jsonl",
            "roshambo-2020-01-01T00-00-00Z.jsonl",
            "roshambo-2020-01-02T00-00-00Z.jsonl",
        ]
        .map(|name| folder.path().join(name));
        fs::write(&paths[0], "notes").unwrap();
        let mut live = live_file::create(&paths[1], false).unwrap();
        live.write_all(recording.as_bytes()).unwrap();
        paths[2..].iter().for_each(|path| fs::write(path, &recording).unwrap());
        let kept = || paths.each_ref().map(|path| path.exists());

        delete_oldest(folder.path(), 2000);
        assert_eq!(kept(), [true; 5]);
        delete_oldest(folder.path(), 1999);
        assert_eq!(kept(), [true, true, true, false, true]);
    }
}
