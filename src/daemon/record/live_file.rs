//! Marks the file of a recording that is being made, so that no other roshambo deletes or replaces
//! it. The mark goes when the process ends, however it ends.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

pub fn create(path: &Path, overwrite: bool) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).truncate(true).create_new(!overwrite);
    open_marked(&mut options, path)
}

#[cfg(not(windows))]
fn open_marked(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    let file = options.open(path)?;
    // Some file systems have no locks, and a recording is still worth making there.
    _ = file.try_lock();
    Ok(file)
}

#[cfg(not(windows))]
pub fn is_live(path: &Path) -> bool {
    let is_locked =
        |file: File| matches!(file.try_lock_shared(), Err(std::fs::TryLockError::WouldBlock));
    path.is_file() && File::open(path).is_ok_and(is_locked)
}

#[cfg(not(windows))]
pub fn was_deleted(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.nlink() == 0)
}

/// A lock would keep readers out on Windows, so there the file is shared with readers alone.
#[cfg(windows)]
fn open_marked(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    options.share_mode(FILE_SHARE_READ).open(path)
}

#[cfg(windows)]
pub fn is_live(path: &Path) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let opened = File::options().append(true).open(path);
    opened.is_err_and(|error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION))
}

/// Windows lets nobody delete a file that is not shared for that.
#[cfg(windows)]
pub const fn was_deleted(_: &File) -> bool {
    false
}
