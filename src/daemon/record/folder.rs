//! A folder with a recording for each launch.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::session::Reader;

const PREFIX: &str = "roshambo-";
/// The folder is looked at again after this many bytes.
const ALLOWANCE: u64 = 1_000_000;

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

/// A file that was renamed is someone's to keep.
fn is_ours(path: &Path) -> bool {
    let name = path
        .file_name()
        .and_then(|it| it.to_str())
        .and_then(|it| it.strip_prefix(PREFIX)?.strip_suffix(".jsonl"));
    let is_stamp = name.and_then(|it| it.split_once('Z')).is_some_and(|(time, launch)| {
        time.len() == "2026-12-26T18-30-00".len()
            && time.bytes().all(|it| b"0123456789-T".contains(&it))
            && (launch.is_empty()
                || launch.strip_prefix('_').is_some_and(|it| it.parse::<u32>().is_ok()))
    });
    is_stamp && File::open(path).is_ok_and(|it| Reader::new(it).is_ok())
}

/// Writes one recording, and deletes the oldest others to keep them all within `most_bytes`.
pub struct Capped {
    path: PathBuf,
    file: File,
    most_bytes: u64,
    written: u64,
    /// How far it may write before it must make room again.
    room_until: u64,
}

impl Capped {
    pub const fn new(path: PathBuf, file: File, most_bytes: u64) -> Self {
        Self { path, file, most_bytes, written: 0, room_until: 0 }
    }

    fn make_room(&mut self, needed: u64) -> io::Result<()> {
        if needed > self.most_bytes {
            return Err(io::Error::other(format!(
                "this launch has filled the {} MB that are kept",
                self.most_bytes / 1_000_000
            )));
        }
        self.room_until = self.most_bytes.min(needed + ALLOWANCE);
        let entries =
            self.path.parent().map(fs::read_dir).transpose()?.into_iter().flatten().flatten();
        let others = entries
            .map(|it| it.path())
            .filter(|it| it.is_file() && !it.is_symlink() && *it != self.path && is_ours(it));
        let mut others = Vec::from_iter(others);
        others.sort();
        let mut total = self.room_until;
        for path in others.iter().rev() {
            total += path.metadata().map_or(0, |it| it.len());
            if total > self.most_bytes
                && let Err(error) = fs::remove_file(path)
            {
                tracing::warn!("cannot delete the old recording {}: {error}", path.display());
            }
        }
        Ok(())
    }
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let needed = self.written + bytes.len() as u64;
        if needed > self.room_until {
            self.make_room(needed)?;
        }
        self.file.write(bytes).inspect(|&count| self.written += count as u64)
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
        let mut capped = Capped::new(path, file, 5_000_000);
        capped.write_all(b"x").unwrap();
        assert_eq!(kept(), [true; 4]);
        capped.write_all(&vec![0; 2_000_000]).unwrap();
        assert_eq!(kept(), [false, true, true, true]);
        assert!(capped.write_all(&vec![0; 3_000_000]).unwrap_err().to_string().contains("5 MB"));
    }
}
