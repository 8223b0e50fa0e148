//! Which of several files is the log that the game writes now.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::tail::Version;

struct Candidate {
    version: Version,
    /// The number of the search that last found it changed.
    changed_in: Option<u64>,
}

#[derive(Default)]
pub struct Candidates {
    /// The files that were there at the last search.
    files: BTreeMap<PathBuf, Candidate>,
    searches: u64,
}

impl Candidates {
    /// Returns the one of `paths` that was last seen to change, or else the newest. Searches are
    /// counted and not timed, since the clock can be set back. Between equals, it keeps to `followed`.
    pub fn search(&mut self, paths: &[PathBuf], followed: Option<&Path>) -> Option<&Path> {
        self.searches += 1;
        let mut known = std::mem::take(&mut self.files);
        for path in paths {
            let Ok(metadata) = path.metadata() else { continue };
            let version = Version::of(&metadata);
            let changed_in = match known.remove(path) {
                Some(last) if last.version == version => last.changed_in,
                Some(_) => Some(self.searches),
                None if version.is_just_written() => Some(self.searches),
                None => None,
            };
            self.files.insert(path.clone(), Candidate { version, changed_in });
        }
        let rank = |(path, candidate): &(&PathBuf, &Candidate)| {
            let date = candidate.version.modified.filter(|_| candidate.changed_in.is_none());
            (candidate.changed_in, date, Some(path.as_path()) == followed)
        };
        self.files.iter().max_by_key(rank).map(|(path, _)| path.as_path())
    }

    pub fn has_seen_change(&self, path: &Path) -> bool {
        self.files.get(path).is_some_and(|candidate| candidate.changed_in.is_some())
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::time::{Duration, SystemTime};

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
        // The clock has been set back, so the newest file is dated ahead of it.
        write(ahead, 1, now + HOUR);
        write(behind, 1, now - HOUR);
        assert_eq!(candidates.search(&paths, None), Some(ahead));
        write(behind, 2, now - HOUR);
        assert_eq!(candidates.search(&paths, Some(ahead)), Some(behind));

        write(ahead, 2, now - 3 * HOUR);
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
