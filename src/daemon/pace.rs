//! When to look at the log next. Polling is what we rely on: Windows delays change notifications for
//! a file that is open, and a network drive may send none. Linux sends them as a local file is
//! written, so there they spare us most looks, until they miss a change.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

const QUICK: Duration = Duration::from_millis(14);
const SLOW: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Pace {
    watch: Option<Watch>,
    /// A notification came before the last look.
    was_told: bool,
}

impl Pace {
    /// For a file that is about to be read from its start.
    pub fn of(path: &Path) -> Self {
        Self { watch: Watch::of(path), was_told: true }
    }

    /// Waits after a look. `is_armed` says that the next line could start or time a fanfare.
    pub fn wait(&mut self, found_change: bool, is_armed: bool) {
        if let Some(watch) = self.watch.as_ref().filter(|_| is_armed && !found_change) {
            self.was_told = watch.is_told_within(SLOW);
            return;
        }
        sleep(if is_armed { QUICK } else { SLOW });
        // The look may have overtaken its notification, but not by this much.
        let is_owed = found_change && !self.was_told;
        self.was_told = self.watch.as_ref().is_some_and(|it| it.is_told_within(Duration::ZERO));
        if is_owed && !self.was_told && self.watch.take().is_some() {
            tracing::debug!("the log changed with no notification, so it is polled from now on");
        }
    }
}

#[cfg(target_os = "linux")]
struct Watch(std::os::fd::OwnedFd);

#[cfg(target_os = "linux")]
impl Watch {
    fn of(path: &Path) -> Option<Self> {
        use rustix::fs::inotify::{CreateFlags, WatchFlags, add_watch, init};
        let events = init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        add_watch(&events, path, WatchFlags::MODIFY).ok()?;
        Some(Self(events))
    }

    fn is_told_within(&self, patience: Duration) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        use rustix::fs::inotify::{ReadFlags, Reader};
        let patience = Timespec::try_from(patience).unwrap_or_default();
        _ = poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&patience));
        // Unread changes are merged into one event. The end of a deleted file's watch is another.
        let mut buffer = [std::mem::MaybeUninit::uninit(); 1024];
        let mut events = Reader::new(&self.0, &mut buffer);
        events.next().is_ok_and(|event| event.events().contains(ReadFlags::MODIFY))
    }
}

#[cfg(not(target_os = "linux"))]
enum Watch {}

#[cfg(not(target_os = "linux"))]
impl Watch {
    fn of(_: &Path) -> Option<Self> {
        None
    }

    fn is_told_within(&self, _: Duration) -> bool {
        match *self {}
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn notifications_are_trusted_until_they_miss_a_change() {
        for is_armed in [true, false] {
            let mut file = tempfile::NamedTempFile::new().unwrap();
            let mut pace = Pace::of(file.path());
            pace.wait(true, is_armed);

            file.write_all(b"announced before the look").unwrap();
            pace.wait(false, is_armed);
            assert!(pace.was_told);
            pace.wait(true, is_armed);
            assert!(!pace.was_told);

            file.write_all(b"announced after the look").unwrap();
            pace.wait(true, is_armed);
            pace.wait(false, is_armed);
            assert!(pace.watch.is_some());

            pace.wait(true, is_armed);
            assert!(pace.watch.is_none());
        }
    }

    #[test]
    fn a_file_that_another_replaces_is_polled_at_once() {
        let [file, other] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
        let path = file.into_temp_path();
        let mut pace = Pace::of(&path);
        pace.wait(true, true);

        other.persist(&path).unwrap();
        pace.wait(false, true);
        pace.wait(true, true);
        assert!(pace.watch.is_none());
    }
}
