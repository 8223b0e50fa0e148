//! Which of several files is the log that the game writes now.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::tail::Version;

struct Candidate {
    version: Version,
    has_changed: bool,
    /// When it was last seen to change, or else its own date if that can be right.
    written_at: Option<SystemTime>,
}

/// The files that were there at the last search.
#[derive(Default)]
pub struct Candidates(BTreeMap<PathBuf, Candidate>);

impl Candidates {
    /// Returns the one of `paths` that was written last. Between equals, it keeps to `followed`.
    pub fn search(&mut self, paths: &[PathBuf], followed: Option<&Path>) -> Option<&Path> {
        let now = SystemTime::now();
        let mut known = std::mem::take(&mut self.0);
        for path in paths {
            let Ok(metadata) = path.metadata() else { continue };
            let version = Version::of(&metadata);
            let candidate = match known.remove(path) {
                Some(last) if last.version == version => last,
                Some(_) => Candidate { version, has_changed: true, written_at: Some(now) },
                None => Candidate { version, has_changed: false, written_at: version.date(now) },
            };
            self.0.insert(path.clone(), candidate);
        }
        let rank = |(path, candidate): &(&PathBuf, &Candidate)| {
            (candidate.written_at, Some(path.as_path()) == followed)
        };
        self.0.iter().max_by_key(rank).map(|(path, _)| path.as_path())
    }

    pub fn has_seen_change(&self, path: &Path) -> bool {
        self.0.get(path).is_some_and(|candidate| candidate.has_changed)
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::time::Duration;

    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    fn write(path: &Path, length: u64, date: SystemTime) {
        let file = File::create(path).unwrap();
        file.set_len(length).unwrap();
        file.set_modified(date).unwrap();
    }

    #[test]
    fn a_file_that_grows_wins_whatever_the_dates_say() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["ahead", "behind", "older"].map(|name| folder.path().join(name));
        let [ahead, behind, older] = paths.each_ref().map(PathBuf::as_path);
        let now = SystemTime::now();
        let mut candidates = Candidates::default();
        write(ahead, 1, now + HOUR);
        assert_eq!(candidates.search(&paths, None), Some(ahead));
        write(behind, 1, now - HOUR);
        assert_eq!(candidates.search(&paths, Some(ahead)), Some(behind));

        write(ahead, 2, now + HOUR);
        assert_eq!(candidates.search(&paths, Some(behind)), Some(ahead));
        write(older, 1, now - 2 * HOUR);
        assert_eq!(candidates.search(&paths, Some(ahead)), Some(ahead), "a card was put in");
        write(older, 2, now - 2 * HOUR);
        assert_eq!(candidates.search(&paths, Some(ahead)), Some(older));

        for (length, followed) in [(3, ahead), (4, older)] {
            write(ahead, length, now);
            write(older, length, now);
            assert_eq!(candidates.search(&paths, Some(followed)), Some(followed));
        }
    }
}
