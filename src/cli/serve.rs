use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{bail, ensure};
use clap::builder::BoolishValueParser;

use super::host::{Host, HostArgs, open_console};
use super::options::rules_parser;
use super::record;
use super::start::{Start, has_following_daemon};
use crate::daemon::log_names::LOGS;
use crate::daemon::{CannotListen, default_log_paths, follow};
use crate::engine::Settings;
use crate::wire::{FramesPerSecond, Rules};

const EXAMPLES: &str = "\
Examples:
  roshambo serve --follow                      Find the game's log and follow it
  roshambo serve --follow --record run.jsonl   Record the session too
  roshambo serve --port 0                      Wait for clients on any free port";

/// The value of `--follow` that means: look wherever the game writes its log.
const AUTO: &str = "auto";

/// Run the daemon
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Follow the game's log: the file LOG, or else wherever the game writes it
    #[arg(long, env = "ROSHAMBO_FOLLOW", value_name = "LOG", num_args = 0..=1, default_missing_value = AUTO)]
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

pub fn run(mut args: Args, start: Start) -> anyhow::Result<u8> {
    // Players leave out the word `serve`. The daemon then follows and records without being asked.
    let is_player_start = start != Start::Command;
    if start == Start::Clicked && std::env::var_os("ROSHAMBO_OPEN").is_none() {
        args.host.open = true;
    }
    let opens_console = args.host.open;
    let log_paths = match args.follow {
        Some(log) => Some(paths_to_follow(log)?),
        None if is_player_start => Some(paths_to_follow(AUTO.into())?),
        None => None,
    };
    let host = match Host::bind(args.host) {
        Ok(host) => host,
        Err(error) if matches!(start, Start::Clicked | Start::Shortcut) => {
            return point_to_running_daemon(error, opens_console);
        }
        Err(error) => return Err(error),
    };

    let settings = Settings { rules: args.rules, fps: args.fps };
    let mut recorder = None;
    if let Some(target) = &args.record {
        let inputs = log_paths.as_deref().unwrap_or_default();
        recorder = Some(record::to_path(&host, target, args.overwrite, inputs, settings)?);
    } else if is_player_start && !args.no_record {
        match record::to_data_folder(&host, settings) {
            Ok(started) => recorder = Some(started),
            Err(error) => tracing::warn!("not recording: {error:#}"),
        }
    }
    let announcement = recorder.as_ref().map(record::announcement);

    let hub = host.hub(settings, recorder);
    let terminal = host.terminal.clone();
    host.serve(&hub, async {
        if let Some(announcement) = &announcement {
            terminal.line(announcement);
        }
        if is_player_start && io::stdout().is_terminal() {
            terminal.line("Leave this window open while you play. Closing it stops roshambo.");
        }
        if let Some(log_paths) = log_paths {
            follow(Arc::clone(&hub), log_paths)?;
        }
        std::future::pending().await
    })?;
    Ok(0)
}

/// Handles a failure to bind. If a daemon that follows the game has the port, this prints its
/// address. Otherwise it returns `error`.
fn point_to_running_daemon(error: anyhow::Error, opens_console: bool) -> anyhow::Result<u8> {
    let port = match error.downcast_ref::<CannotListen>() {
        Some(cause) if cause.is_port_taken() => cause.port,
        _ => return Err(error),
    };
    if !has_following_daemon(port)? {
        return Err(error);
    }
    writeln!(io::stdout(), "roshambo is running already. Its console is http://127.0.0.1:{port}/")?;
    if opens_console {
        open_console(port)?;
    }
    Ok(0)
}

/// The files in which the log may appear, given the value of `--follow`.
fn paths_to_follow(log: PathBuf) -> anyhow::Result<Vec<PathBuf>> {
    if log.is_dir() {
        return Ok(LOGS.map(|name| log.join(name)).into());
    }
    // ROSHAMBO_FOLLOW looks like a switch, so people give it words for on and off.
    match log.to_string_lossy().to_ascii_lowercase().as_str() {
        "0" | "false" | "no" | "off" => {
            bail!("to follow no log, leave out --follow and ROSHAMBO_FOLLOW")
        }
        AUTO | "1" | "true" | "yes" | "on" => {
            let paths = default_log_paths();
            ensure!(
                !paths.is_empty(),
                "there is no home folder to look in; name the log with serve --follow LOG"
            );
            Ok(paths)
        }
        _ => Ok(vec![log]),
    }
}
