//! A folder with a recording for each launch.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::session::Reader;

const PREFIX: &str = "roshambo-";
/// A recording may grow by this much before the folder's size is checked again.
const BYTES_PER_CHECK: u64 = 1_000_000;

/// Creates `roshambo-2026-12-26T18-30-00Z.jsonl`, and the folder if need be.
pub fn new_file(folder: &Path) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "-");
    let mut launch = 1;
    loop {
        let suffix = if launch == 1 { String::new() } else { format!("_{launch}") };
        let path = folder.join(format!("{PREFIX}{time}{suffix}.jsonl"));
        match File::create_new(&path) {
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

/// Writes one recording, and deletes the oldest others to keep them all within `max_bytes`.
pub struct CappedFile {
    path: PathBuf,
    file: File,
    max_bytes: u64,
    written: u64,
    /// How far it may write before it must make room again.
    room_until: u64,
}

impl CappedFile {
    pub const fn new(path: PathBuf, file: File, max_bytes: u64) -> Self {
        Self { path, file, max_bytes, written: 0, room_until: 0 }
    }

    fn make_room(&mut self, needed: u64) -> io::Result<()> {
        if needed > self.max_bytes {
            return Err(io::Error::other(format!(
                "this launch has filled the {} MB that are kept",
                self.max_bytes / 1_000_000
            )));
        }
        self.room_until = self.max_bytes.min(needed + BYTES_PER_CHECK);
        let mut total = self.room_until;
        for path in self.other_recordings()?.iter().rev() {
            total += path.metadata().map_or(0, |metadata| metadata.len());
            if total > self.max_bytes
                && let Err(error) = fs::remove_file(path)
            {
                tracing::warn!("cannot delete the old recording {}: {error}", path.display());
            }
        }
        Ok(())
    }

    /// The oldest comes first, because each name holds its time.
    fn other_recordings(&self) -> io::Result<Vec<PathBuf>> {
        let Some(folder) = self.path.parent() else { return Ok(Vec::new()) };
        let mut paths = Vec::new();
        for entry in fs::read_dir(folder)?.flatten() {
            let path = entry.path();
            if path != self.path && is_ours(&path) {
                paths.push(path);
            }
        }
        paths.sort();
        Ok(paths)
    }
}

impl Write for CappedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let needed = self.written + bytes.len() as u64;
        if needed > self.room_until {
            self.make_room(needed)?;
        }
        let count = self.file.write(bytes)?;
        self.written += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_oldest_files_make_room() {
        let folder = tempfile::tempdir().unwrap();
        let recording = format!(
            "{{\"format\":\"roshambo-session\",\"version\":1}}\n{}",
            "\n".repeat(1_500_000)
        );
        let names = [
            "roshambo-2020-01-01T00-00-00Z.jsonl",
            "roshambo-2020-01-02T00-00-00Z.jsonl",
            "roshambo-2020-01-01T00-00-00Z-2.jsonl",
        ];
        names.iter().for_each(|it| fs::write(folder.path().join(it), &recording).unwrap());
        let stranger = "roshambo-2019-01-01T00-00-00Z.jsonl";
        fs::write(folder.path().join(stranger), "notes").unwrap();
        let kept = || {
            names
                .into_iter()
                .chain([stranger])
                .map(|it| folder.path().join(it).exists())
                .collect::<Vec<_>>()
        };

        let (path, file) = new_file(folder.path()).unwrap();
        let mut capped = CappedFile::new(path, file, 5_000_000);
        capped.write_all(b"x").unwrap();
        assert_eq!(kept(), [true; 4]);
        capped.write_all(&vec![0; 2_000_000]).unwrap();
        assert_eq!(kept(), [false, true, true, true]);
        assert!(capped.write_all(&vec![0; 3_000_000]).unwrap_err().to_string().contains("5 MB"));
    }
}
