//! Files that the commands read and write.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::NamedTempFile;

/// Less is read before a bar could be seen.
const PROGRESS_FROM_BYTES: u64 = 8 << 20;

/// A bar on standard error, if that is a terminal.
pub fn progress(total_bytes: u64, always: bool) -> ProgressBar {
    if total_bytes < PROGRESS_FROM_BYTES && !always {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
    ProgressBar::new(total_bytes).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub fn cannot_create(path: &Path, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::AlreadyExists => {
            anyhow!("{} exists. Choose another name, or add --overwrite", path.display())
        }
        _ => anyhow!("cannot create {}: {error}", path.display()),
    }
}

/// A file beside `path`, to take its place in one step once it is complete.
pub fn draft_of(path: &Path) -> anyhow::Result<NamedTempFile> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Temporary files are private by default, and this one is to become an ordinary file.
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
    draft.with_context(|| format!("cannot write in {}", folder.display()))
}
