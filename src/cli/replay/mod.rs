mod junit;
mod results;

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;

use self::results::{FileResult, summarise};
use super::host::{Host, HostArgs};
use super::options::time_in_recording;
use super::signals::runtime;
use super::{cut, files};
use crate::client;
use crate::daemon::playback;
use crate::fanfare::TimeSpan;
use crate::notation::printable_path;
use crate::session::{self, Expectations, ReadError, Reader, Report, Strictness, Wanted};

const EXAMPLES: &str = "\
Examples:
  roshambo replay tests/sessions                        Check every recording in a folder
  roshambo replay run.jsonl --bless                     Accept today's outputs
  roshambo replay run.jsonl --url ws://127.0.0.1:7773/ws   Check a running daemon
  roshambo replay run.jsonl --clean --expect win.jsonl  Check the bridge that made it
  roshambo replay run.jsonl --serve --loop              Feed an overlay, over and over

Exits with 0 if all is the same, 1 if something differs or nothing is checked, and 2 if it could not run.";

/// Check recorded sessions, or play one to overlays
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Recordings, or folders to search for .jsonl files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare everything, and not only what a client may rely on
    #[arg(long, group = "mode")]
    strict: bool,
    /// Rewrite the recorded outputs. Inputs and expectations are never changed
    #[arg(long, group = "mode")]
    bless: bool,
    /// Also fail if a request was refused or an event ignored
    #[arg(long, conflicts_with_all = ["serve", "bless"])]
    clean: bool,
    /// Also hold the recording to the expectations in this file, in their order
    #[arg(long, value_name = "FILE", conflicts_with_all = ["serve", "bless"])]
    expect: Option<PathBuf>,
    /// Write the results as JUnit XML too
    #[arg(long, value_name = "FILE", conflicts_with = "serve")]
    junit: Option<PathBuf>,
    /// Play the recorded clients against this daemon, in real time. It must hold no bombs
    #[arg(long, group = "mode")]
    url: Option<String>,
    /// How far a time may be off with --url, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 150, requires = "url", value_parser = clap::value_parser!(u64).range(1..=60_000))]
    tolerance: u64,
    /// Play one recording to whoever connects, with its times moved to now
    #[arg(long, group = "mode")]
    serve: bool,
    /// With --serve, how many times as fast, from 0.1 to 100
    #[arg(long, value_name = "X", default_value_t = 1.0, requires = "serve")]
    speed: f64,
    /// With --serve, start over at the end
    #[arg(long = "loop", requires = "serve")]
    repeat: bool,
    /// With --serve, start at this time of the recording, such as 12:30
    #[arg(long, value_name = "TIME", requires = "serve", value_parser = time_in_recording)]
    from: Option<TimeSpan>,
    /// With --serve, start where this bomb begins
    #[arg(long, value_name = "ID", requires = "serve", conflicts_with = "from")]
    bomb: Option<String>,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<u8> {
    if args.serve {
        let recordings = find_recordings(&args)?;
        let [path] = &recordings[..] else {
            bail!("--serve plays one recording, not {}", recordings.len())
        };
        return serve(path, args);
    }
    let inputs = [&args.paths, args.expect.as_slice()].concat();
    let junit = match &args.junit {
        Some(path) => Some(junit::Output::new(path, &inputs)?),
        None => None,
    };
    let results = match check_all(&args) {
        Ok(results) => results,
        Err(error) => {
            // Otherwise CI would read the report of an earlier run.
            if let Some(junit) = &junit {
                junit.write_error(&error)?;
            }
            return Err(error);
        }
    };
    let (summary, code) = summarise(&results);
    _ = writeln!(anstream::stdout(), "{summary}");
    if let Some(junit) = &junit {
        junit.write(&results)?;
    }
    Ok(code)
}

fn check_all(args: &Args) -> anyhow::Result<Vec<FileResult>> {
    let recordings = find_recordings(args)?;
    let expectations = match &args.expect {
        Some(path) => read_expectations(path)?,
        None => Expectations::default(),
    };
    let total_bytes =
        recordings.iter().map(|path| path.metadata().map_or(0, |metadata| metadata.len())).sum();
    let is_in_real_time = args.url.is_some();
    let progress = files::progress(total_bytes, is_in_real_time);
    let mut results = Vec::new();
    for path in &recordings {
        let began = Instant::now();
        let outcome = check(path, args, &expectations, &progress);
        let rewritten = outcome.as_ref().is_ok_and(|outcome| outcome.rewritten);
        let result = outcome.map(|outcome| outcome.report);
        let name = printable_path(path);
        let file = FileResult { name, result, rewritten, duration: began.elapsed() };
        // The exit code carries the result, so a closed pipe must not end the run.
        _ = progress.suspend(|| anstream::stdout().write_all(file.remarks().as_bytes()));
        results.push(file);
    }
    progress.finish_and_clear();
    Ok(results)
}

fn read_expectations(path: &Path) -> anyhow::Result<Expectations> {
    let read = File::open(path).map_err(ReadError::from).and_then(session::read_expectations);
    read.with_context(|| format!("cannot read the expectations in {}", path.display()))
}

fn find_recordings(args: &Args) -> anyhow::Result<Vec<PathBuf>> {
    let mut recordings = Vec::new();
    for path in &args.paths {
        if path.is_dir() {
            recordings.extend(jsonl_files_in(path)?);
        } else {
            recordings.push(path.clone());
        }
    }
    // A folder of recordings may hold their expectations too. A file named outright always stays.
    recordings.retain(|path| args.paths.contains(path) || !is_expectations_file(path, args));
    ensure!(!recordings.is_empty(), "found no recording, only expectations");
    Ok(recordings)
}

fn is_expectations_file(path: &Path, args: &Args) -> bool {
    if path.to_string_lossy().ends_with(".expect.jsonl") && !files::is_recording(path) {
        return true;
    }
    args.expect.as_ref().is_some_and(|given| same_file::is_same_file(path, given).unwrap_or(false))
}

fn jsonl_files_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = entry?.into_path();
        let is_jsonl =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
        if is_jsonl && !path.is_dir() {
            found.push(path);
        }
    }
    ensure!(!found.is_empty(), "found no recording (.jsonl) in {}", folder.display());
    Ok(found)
}

fn open(path: &Path, progress: &ProgressBar) -> Result<Reader<impl Read + use<>>, ReadError> {
    Reader::new(progress.wrap_read(File::open(path)?))
}

struct Outcome {
    report: Report,
    /// Whether `--bless` replaced the file.
    rewritten: bool,
}

/// Replays one file in the mode that `args` ask for.
fn check(
    path: &Path,
    args: &Args,
    expectations: &Expectations,
    progress: &ProgressBar,
) -> anyhow::Result<Outcome> {
    let reader = open(path, progress)?;
    if args.bless {
        return bless(path, reader);
    }
    let mut report = if let Some(url) = &args.url {
        let tolerance = TimeSpan::from_millis(args.tolerance);
        runtime()?.block_on(client::replay(reader, url, tolerance))?
    } else if args.strict {
        session::replay(reader, Strictness::Exact)?
    } else {
        session::replay(reader, Strictness::Compatible)?
    };
    if args.clean || !expectations.is_empty() {
        report.join(session::audit(files::open_recording(path)?, args.clean, expectations)?);
    }
    Ok(Outcome { report, rewritten: false })
}

/// Rewrites the file's outputs, unless they are up to date or one of its expectations is not met.
fn bless(path: &Path, reader: Reader<impl Read>) -> anyhow::Result<Outcome> {
    let has_outputs = reader.header.outputs;
    let report = session::replay(reader, Strictness::Exact)?;
    if has_outputs && report.difference_count == 0 {
        return Ok(Outcome { report, rewritten: false });
    }
    // If the path is a link, replace the file that it leads to.
    let path = &fs::canonicalize(path)?;
    let mut writer = BufWriter::new(files::temp_file_beside(path)?);
    let report = session::bless(open(path, &ProgressBar::hidden())?, &mut writer)?;
    if report.difference_count > 0 {
        return Ok(Outcome { report, rewritten: false });
    }
    let temp_file = writer.into_inner()?;
    temp_file.as_file().set_permissions(path.metadata()?.permissions())?;
    temp_file.as_file().sync_all()?;
    temp_file.persist(path)?;
    Ok(Outcome { report, rewritten: true })
}

fn serve(path: &Path, args: Args) -> anyhow::Result<u8> {
    ensure!((0.1..=100.0).contains(&args.speed), "--speed goes from 0.1 to 100");
    let cannot_play = || format!("cannot play {}", path.display());
    let open = || open(path, &ProgressBar::hidden()).with_context(cannot_play);
    // Read it all first, so that a damaged file fails now and not minutes into the playback.
    let mut reader = open()?;
    let mut length = TimeSpan::ZERO;
    while let Some(entry) = reader.next_entry().with_context(cannot_play)? {
        if let session::Entry::Step(step) = entry {
            length = step.input.t;
        }
    }
    let from = match args.bomb {
        Some(name) => {
            let selection = cut::select(path, &Wanted::Bomb(name))?;
            selection.bombs.into_values().next().unwrap_or_default()
        }
        None => args.from.unwrap_or_default(),
    };
    ensure!(from <= length, "--from is past the recording's end, at {} s", length.millis() / 1000);

    let mut host = Host::bind(args.host)?;
    host.access.read_only = true;
    host.clock.speed = args.speed;
    let hub = host.hub(reader.header.engine_settings(), None);
    let terminal = host.terminal.clone();
    host.serve(&hub, async {
        terminal.line("This is a recording. It starts when the first client connects.");
        loop {
            playback::play(&hub, open()?, from).await.with_context(cannot_play)?;
            if !args.repeat {
                break;
            }
            playback::rewind(&hub).await;
        }
        terminal.line("The recording is over. Its last state is served until Ctrl-C.");
        std::future::pending().await
    })?;
    Ok(0)
}
