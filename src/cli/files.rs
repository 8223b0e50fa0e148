//! Files that the commands read and write.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use anyhow::{Context, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::NamedTempFile;

use super::signals::{runtime, shutdown_signal};
use crate::api::recordings::is_recording;
use crate::daemon::log_names::{EARLIER_LOGS, KTANE_LOG, LOGS, is_named};
use crate::daemon::{file_to_replace, live_file};
use crate::gamelog::Scanner;

/// How much of a file is read to tell whether it is a game log. In a modded game, the first mission
/// can come more than a megabyte in.
const LOG_SAMPLE_BYTES: u64 = 8 << 20;
/// The exit code that a shell reports for a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;
/// A smaller input is read too quickly for a progress bar to be seen.
const PROGRESS_FROM_BYTES: u64 = 8 << 20;

/// A progress bar on standard error, if that is a terminal. `always` shows it for small inputs too.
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

/// Refuses an output that is one of the command's inputs, a game's log, a read-only file, or a
/// recording that is still being made. No flag allows any of them.
pub fn ensure_safe_output(output: &Path, inputs: &[PathBuf]) -> anyhow::Result<()> {
    let name = output.display();
    ensure!(
        !inputs.iter().any(|input| is_same_path(input, output)),
        "{name} is an input of this command, and cannot be its output too"
    );
    ensure!(
        !is_game_log(output),
        "{name} is a log of the game, and is never replaced. Choose another name"
    );
    // The system would let root write to it.
    let is_read_only =
        output.metadata().is_ok_and(|it| it.is_file() && it.permissions().readonly());
    ensure!(!is_read_only, "cannot write {name}: it is read-only");
    ensure_not_live(output)
}

pub fn ensure_not_live(path: &Path) -> anyhow::Result<()> {
    ensure!(
        !live_file::is_live(path),
        "a running roshambo is recording to {}. Stop it first",
        path.display()
    );
    Ok(())
}

/// Sees through links. Files that do not exist yet are compared by their paths.
fn is_same_path(first: &Path, second: &Path) -> bool {
    match same_file::is_same_file(first, second) {
        Ok(is_same) => is_same,
        Err(_) => std::path::absolute(first).ok() == std::path::absolute(second).ok(),
    }
}

/// Goes by the file's name, or else by how it begins.
fn is_game_log(path: &Path) -> bool {
    let log_names = [&LOGS[..], &EARLIER_LOGS, &[KTANE_LOG]].concat();
    if is_named(path, &log_names) {
        return true;
    }
    // A recording quotes lines of the log, and must not be taken for one.
    if !path.is_file() || is_recording(path) {
        return false;
    }
    let mut sample = Vec::new();
    if let Ok(file) = File::open(path) {
        _ = file.take(LOG_SAMPLE_BYTES).read_to_end(&mut sample);
    }
    let mut scanner = Scanner::default();
    let mut has_known_line = false;
    scanner.feed(&sample, true, |_, _| has_known_line = true);
    has_known_line || scanner.is_ktane_log()
}

/// The temporary file that is being written, for Ctrl-C to delete.
static TEMP_FILE: Mutex<Option<PathBuf>> = Mutex::new(None);

/// Creates a temporary file in the folder of `path`, so that it can replace `path` atomically.
pub fn temp_file_beside(path: &Path) -> anyhow::Result<NamedTempFile> {
    static SIGNAL_HANDLER: Once = Once::new();
    SIGNAL_HANDLER.call_once(|| _ = delete_temp_file_on_signal());
    let path = destination(path)?;
    let folder = match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    };
    // The lock comes first, so that a signal cannot find the file created but not yet noted.
    let mut current = TEMP_FILE.lock().unwrap_or_else(PoisonError::into_inner);
    // Temporary files are private by default, and this one is to become an ordinary file.
    let temp_file = tempfile::Builder::new()
        .make_in(folder, |path| File::create_new(path))
        .with_context(|| format!("cannot write in {}", folder.display()))?;
    *current = Some(temp_file.path().to_owned());
    Ok(temp_file)
}

fn destination(path: &Path) -> anyhow::Result<PathBuf> {
    file_to_replace(path).with_context(|| format!("cannot write {}", path.display()))
}

fn delete_temp_file_on_signal() -> io::Result<()> {
    let runtime = runtime()?;
    let signal = runtime.block_on(async { shutdown_signal() })?;
    std::thread::Builder::new().spawn(move || {
        runtime.block_on(signal);
        let current = TEMP_FILE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(path) = current.as_ref() {
            _ = std::fs::remove_file(path);
        }
        std::process::exit(INTERRUPTED)
    })?;
    Ok(())
}

/// Checks that a recording made from `input` may go to `output`, and creates its temporary file.
pub fn temp_file_for_recording(
    output: &Path,
    input: &Path,
    overwrite: bool,
) -> anyhow::Result<NamedTempFile> {
    ensure!(
        output != Path::new("-"),
        "a recording is written to a file. Name one, such as bomb.jsonl"
    );
    ensure_safe_output(output, &[input.to_owned()])?;
    if output.exists() && !overwrite {
        return Err(cannot_create(output, &ErrorKind::AlreadyExists.into()));
    }
    temp_file_beside(output)
}

/// Renames a finished temporary file to `output`, which keeps its permissions if it exists.
pub fn persist(temp_file: NamedTempFile, output: &Path, overwrite: bool) -> anyhow::Result<()> {
    let path = destination(output)?;
    if let Ok(replaced) = path.metadata() {
        temp_file.as_file().set_permissions(replaced.permissions())?;
    }
    temp_file.as_file().sync_all()?;
    let renamed =
        if overwrite { temp_file.persist(path) } else { temp_file.persist_noclobber(path) };
    match renamed {
        Ok(_) => Ok(()),
        Err(failure) => Err(cannot_create(output, &failure.error)),
    }
}
