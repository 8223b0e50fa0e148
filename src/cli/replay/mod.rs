mod junit;
mod results;

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;

use self::results::{Checked, summarise};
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
        let recordings = find_all(&args)?;
        let [path] = &recordings[..] else {
            bail!("--serve plays one recording, not {}", recordings.len())
        };
        return serve(path, args);
    }
    let inputs = [&args.paths, args.expect.as_slice()].concat();
    let junit = args.junit.as_deref().map(|it| junit::Output::new(it, &inputs)).transpose()?;
    match (check_all(&args), junit) {
        (Ok(results), junit) => {
            let (summary, code) = summarise(&results);
            _ = writeln!(anstream::stdout(), "{summary}");
            junit.map(|it| it.write(&results)).transpose()?;
            Ok(code)
        }
        // The report of an earlier run must not stand for this one.
        (Err(error), Some(junit)) => junit.write_error(&error).and(Err(error)),
        (Err(error), None) => Err(error),
    }
}

fn check_all(args: &Args) -> anyhow::Result<Vec<Checked>> {
    let recordings = find_all(args)?;
    let expected = args.expect.as_deref().map(read_expectations).transpose()?.unwrap_or_default();
    let total = recordings.iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum();
    let progress = files::progress(total, args.url.is_some());
    let mut results = Vec::new();
    for path in &recordings {
        let (began, mut rewritten) = (Instant::now(), false);
        let result = check(path, args, &progress, &mut rewritten).and_then(|mut report| {
            if args.clean || !expected.is_empty() {
                report.join(session::audit(files::open_recording(path)?, args.clean, &expected)?);
            }
            Ok(report)
        });
        let name = printable_path(path);
        let checked = Checked { name, result, rewritten, took: began.elapsed() };
        // The verdict is the exit code, so a closed pipe must not end the run.
        progress.suspend(|| _ = anstream::stdout().write_all(checked.remarks().as_bytes()));
        results.push(checked);
    }
    progress.finish_and_clear();
    Ok(results)
}

fn read_expectations(path: &Path) -> anyhow::Result<Expectations> {
    let read = File::open(path).map_err(ReadError::from).and_then(session::read_expectations);
    read.with_context(|| format!("cannot read the expectations in {}", path.display()))
}

fn find_all(args: &Args) -> anyhow::Result<Vec<PathBuf>> {
    let mut recordings = Vec::new();
    for path in &args.paths {
        recordings.extend(find(path)?);
    }
    // A folder of recordings may hold their expectations too.
    let holds_expectations = |path: &PathBuf| {
        let is_named_so = path.to_string_lossy().ends_with(".expect.jsonl");
        is_named_so && !files::is_recording(path)
            || args.expect.iter().any(|it| same_file::is_same_file(path, it).unwrap_or(false))
    };
    recordings.retain(|it| args.paths.contains(it) || !holds_expectations(it));
    ensure!(!recordings.is_empty(), "found no recording, only expectations");
    Ok(recordings)
}

fn find(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jsonl")) && !path.is_dir() {
            found.push(path);
        }
    }
    ensure!(!found.is_empty(), "found no recording (.jsonl) in {}", path.display());
    Ok(found)
}

fn open(path: &Path, progress: &ProgressBar) -> Result<Reader<impl Read + use<>>, ReadError> {
    Reader::new(progress.wrap_read(File::open(path)?))
}

fn check(
    path: &Path,
    args: &Args,
    progress: &ProgressBar,
    rewritten: &mut bool,
) -> anyhow::Result<Report> {
    let reader = open(path, progress)?;
    if let Some(url) = &args.url {
        return runtime()?.block_on(client::replay(
            reader,
            url,
            TimeSpan::from_millis(args.tolerance),
        ));
    }
    let is_scenario = !reader.header.outputs;
    let strictness =
        if args.strict || args.bless { Strictness::Exact } else { Strictness::Compatible };
    let report = session::replay(reader, strictness)?;
    if !args.bless || report.difference_count == 0 && !is_scenario {
        return Ok(report);
    }
    // Through a link, it is the file that is replaced and not the link.
    let path = &fs::canonicalize(path)?;
    let mut draft = BufWriter::new(files::draft_of(path)?);
    let report = session::bless(open(path, &ProgressBar::hidden())?, &mut draft)?;
    if report.difference_count == 0 {
        let draft = draft.into_inner()?;
        draft.as_file().set_permissions(path.metadata()?.permissions())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        *rewritten = true;
    }
    Ok(report)
}

fn serve(path: &Path, args: Args) -> anyhow::Result<u8> {
    ensure!((0.1..=100.0).contains(&args.speed), "--speed goes from 0.1 to 100");
    let failed = || format!("cannot play {}", path.display());
    let open = || open(path, &ProgressBar::hidden()).with_context(failed);
    // Damage should show now, and not minutes into the playback.
    let mut whole = open()?;
    let mut length = TimeSpan::ZERO;
    while let Some(entry) = whole.next_entry().with_context(failed)? {
        if let session::Entry::Step(step) = entry {
            length = step.input.t;
        }
    }
    let bombs = args.bomb.map(|it| cut::select(path, &Wanted::Bomb(it))).transpose()?;
    let from = bombs.and_then(|it| it.bombs.into_values().next()).or(args.from).unwrap_or_default();
    ensure!(from <= length, "--from is past the recording's end, at {} s", length.millis() / 1000);

    let mut host = Host::bind(args.host)?;
    host.access.read_only = true;
    host.clock.speed = args.speed;
    let (hub, terminal) = (host.hub(whole.header.engine_settings(), None), host.terminal.clone());
    host.serve(&hub, async {
        terminal.line("This is a recording. It starts when the first client connects.");
        loop {
            playback::play(&hub, open()?, from).await.with_context(failed)?;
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
