use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use clap::ArgMatches;
use clap::builder::BoolishValueParser;
use clap::parser::ValueSource;

use super::host::{Host, HostArgs};
use super::options::rules_parser;
use super::start::Start;
use super::{port, record};
use crate::daemon::{CannotListen, FollowedPlace, LogPlace, SavedSettings, SettingsPage, follow};
use crate::engine::Settings;
use crate::notation::printable_path;
use crate::wire::{FramesPerSecond, Rules};

const EXAMPLES: &str = "\
Examples:
  roshambo serve --follow                      Find the game's log and follow it
  roshambo serve --follow --record run.jsonl   Record the session too
  roshambo serve --port 0                      Wait for clients on any free port";

/// Run the daemon
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Follow the game's log: the file LOG, or else wherever the game writes it
    #[arg(long, env = "ROSHAMBO_FOLLOW", value_name = "LOG", num_args = 0..=1, default_missing_value = "auto")]
    follow: Option<PathBuf>,
    /// Whose word counts where the module and its manual differ
    #[arg(long, env = "ROSHAMBO_RULES", default_value = "game", ignore_case = true, value_parser = rules_parser())]
    rules: Rules,
    /// The game's frame rate, for bombs that come without one
    #[arg(long, env = "ROSHAMBO_FPS")]
    fps: Option<FramesPerSecond>,
    /// Record the session to this new file, or to a new file in this folder. End a new folder's name with /
    #[arg(long, env = "ROSHAMBO_RECORD", value_name = "PATH")]
    record: Option<PathBuf>,
    /// Let --record replace a file
    #[arg(long, env = "ROSHAMBO_OVERWRITE", value_parser = BoolishValueParser::new())]
    overwrite: bool,
    /// Record nothing. Otherwise, started without the word serve, roshambo records in your data folder
    #[arg(long, env = "ROSHAMBO_NO_RECORD", value_parser = BoolishValueParser::new())]
    no_record: bool,
    #[command(flatten)]
    host: HostArgs,
}

impl Args {
    /// Of `record` and `no_record`, the one from the stronger source counts. Clap's own conflicts
    /// would not let a flag beat a variable.
    pub fn resolve_opposites(&mut self, matches: &ArgMatches) -> anyhow::Result<()> {
        // The settings file gives the defaults, so the sources are already in the right order.
        let record = matches.value_source("record");
        if self.no_record && matches.value_source("no_record") >= record {
            ensure!(
                record != Some(ValueSource::CommandLine),
                "--record and --no-record are opposites. Give only one"
            );
            self.record = None;
        }
        Ok(())
    }
}

/// `saved` is there if the word `serve` was left out, and the user has a home folder.
pub fn run(mut args: Args, start: Start, saved: Option<SavedSettings>) -> anyhow::Result<u8> {
    // Players leave out the word `serve`. The daemon then follows and records without being asked.
    let is_player_start = start != Start::Command;
    let place = match args.follow {
        Some(log) => LogPlace::from(log),
        None if is_player_start => LogPlace::Usual,
        None => LogPlace::Off,
    };
    let log_paths = place.paths();
    ensure!(
        place != LogPlace::Usual || !log_paths.is_empty(),
        "there is no home folder to look in; name the log with serve --follow LOG"
    );
    let needs_follower = is_player_start || place != LogPlace::Off;
    let place = FollowedPlace::new(place);
    let Some(mut host) = bind(&mut args.host, start, saved.as_ref())? else { return Ok(0) };
    host.settings = saved.map(|saved| SettingsPage::new(saved, place.clone()));

    let settings = Settings { rules: args.rules, fps: args.fps };
    let mut recorder = None;
    let mut deleted = Vec::new();
    if let Some(target) = &args.record {
        recorder = Some(record::to_path(&host, target, args.overwrite, &log_paths, settings)?);
    } else if is_player_start && !args.no_record {
        match record::to_data_folder(&host, settings) {
            Ok((started, old)) => (recorder, deleted) = (Some(started), old),
            Err(error) => tracing::warn!("not recording: {error:#}"),
        }
    }
    let announcement = recorder.as_ref().map(record::announcement);

    let hub = host.hub(settings, recorder);
    let terminal = host.terminal.clone();
    host.serve(&hub, async {
        for path in &deleted {
            terminal
                .line(&format!("Deleted the old recording {} to make room", printable_path(path)));
        }
        if let Some(announcement) = &announcement {
            terminal.line(announcement);
        }
        if is_player_start && io::stdout().is_terminal() {
            terminal.line("Leave this window open while you play. Closing it stops roshambo.");
        }
        if needs_follower {
            follow(Arc::clone(&hub), place)?;
        }
        std::future::pending().await
    })?;
    Ok(0)
}

/// `None` if a daemon that is already running does as well as a new one.
fn bind(
    args: &mut HostArgs,
    start: Start,
    saved: Option<&SavedSettings>,
) -> anyhow::Result<Option<Host>> {
    let error = match Host::bind(args.clone()) {
        Ok(host) => return Ok(Some(host)),
        Err(error) => error,
    };
    let cause = error.downcast_ref::<CannotListen>().filter(|cause| cause.needs_another_port());
    let Some(cause) = cause else {
        // The message names an option, which the person may never have typed.
        return match saved.filter(|saved| saved.file.path.exists()) {
            Some(saved) => {
                let file = printable_path(&saved.file.path);
                Err(anyhow::anyhow!("{error:#}. Options also come from {file}"))
            }
            None => Err(error),
        };
    };
    let is_plain_start = matches!(start, Start::Clicked | Start::Shortcut);
    if is_plain_start && port::point_to_running_daemon(cause, args.open)? {
        return Ok(None);
    }
    let Some(saved) = saved else { return Err(error) };
    args.port = port::choose_another(cause, saved)?;
    Host::bind(args.clone()).map(Some)
}
