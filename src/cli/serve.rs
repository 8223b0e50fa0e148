use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use clap::builder::BoolishValueParser;

use super::host::{Host, HostArgs, open_console};
use super::options::rules_parser;
use super::record;
use super::start::{Start, is_followed_on};
use crate::daemon::log_names::LOGS;
use crate::daemon::{CannotListen, follow, log_places};
use crate::engine::Settings;
use crate::wire::{FramesPerSecond, Rules};

const EXAMPLES: &str = "\
Examples:
  roshambo serve --follow                      Find the game's log and follow it
  roshambo serve --follow --record run.jsonl   Record the session too
  roshambo serve --port 0                      Wait for clients on any free port";

const ANYWHERE: &str = "auto";

/// Run the daemon
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Follow the game's log: the file LOG, or else wherever the game writes it
    #[arg(long, env = "ROSHAMBO_FOLLOW", value_name = "LOG", num_args = 0..=1, default_missing_value = ANYWHERE)]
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
    let is_bare = start != Start::Command;
    args.host.open |= start == Start::Clicked && std::env::var_os("ROSHAMBO_OPEN").is_none();
    let opens = args.host.open;
    let places = args.follow.or(is_bare.then(|| ANYWHERE.into())).map(places).transpose()?;
    let host = match Host::bind(args.host) {
        Err(error) if matches!(start, Start::Clicked | Start::Shortcut) => {
            return show_the_running_one(error, opens);
        }
        host => host?,
    };
    let settings = Settings { rules: args.rules, fps: args.fps };
    let recorder = match args.record {
        Some(target) => Some(record::in_place(
            &host,
            &target,
            args.overwrite,
            places.as_deref().unwrap_or_default(),
            settings,
        )?),
        None if is_bare && !args.no_record => record::by_default(&host, settings)
            .inspect_err(|error| tracing::warn!("not recording: {error:#}"))
            .ok(),
        None => None,
    };
    let announcement = recorder.as_ref().map(record::announcement);
    let (hub, terminal) = (host.hub(settings, recorder), host.terminal.clone());
    host.serve(&hub, async {
        announcement.inspect(|it| terminal.line(it));
        if is_bare && io::stdout().is_terminal() {
            terminal.line("Leave this window open while you play. Closing it stops roshambo.");
        }
        if let Some(places) = places {
            follow(Arc::clone(&hub), places)?;
        }
        std::future::pending().await
    })?;
    Ok(0)
}

/// Gives the error back unless the port is taken by a daemon that does what this one would.
fn show_the_running_one(error: anyhow::Error, opens: bool) -> anyhow::Result<u8> {
    let port = match error.downcast_ref::<CannotListen>() {
        Some(it) if it.is_port_taken() && is_followed_on(it.port)? => it.port,
        _ => return Err(error),
    };
    writeln!(io::stdout(), "roshambo is running already. Its console is http://127.0.0.1:{port}/")?;
    if opens {
        open_console(port)?;
    }
    Ok(0)
}

fn places(log: PathBuf) -> anyhow::Result<Vec<PathBuf>> {
    if log.is_dir() {
        return Ok(LOGS.map(|name| log.join(name)).into());
    }
    let name = log.to_string_lossy().to_ascii_lowercase();
    ensure!(
        !["0", "false", "no", "off"].contains(&name.as_str()),
        "to follow no log, leave out --follow and ROSHAMBO_FOLLOW"
    );
    let places = if [ANYWHERE, "1", "true", "yes", "on"].contains(&name.as_str()) {
        log_places()
    } else {
        vec![log]
    };
    ensure!(
        !places.is_empty(),
        "there is no home folder to look in; name the log with serve --follow LOG"
    );
    Ok(places)
}
