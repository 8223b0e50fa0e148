use std::path::PathBuf;

use clap::builder::BoolishValueParser;

use super::host::{Host, HostArgs};
use super::rules_parser;
use crate::engine::Settings;
use crate::wire::{FramesPerSecond, Rules};

const EXAMPLES: &str = "\
Examples:
  roshambo serve --port 0      Listen on any free port";

/// Run the daemon
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Whose word counts where the module and its manual differ
    #[arg(long, env = "ROSHAMBO_RULES", default_value = "game", ignore_case = true, value_parser = rules_parser())]
    rules: Rules,
    /// The game's frame rate, for bombs that come without one
    #[arg(long, env = "ROSHAMBO_FPS")]
    fps: Option<FramesPerSecond>,
    /// Record the session to this new file
    #[arg(long, env = "ROSHAMBO_RECORD", value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let --record replace a file
    #[arg(long, env = "ROSHAMBO_OVERWRITE", value_parser = BoolishValueParser::new())]
    overwrite: bool,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<u8> {
    let host = Host::bind(args.host)?;
    let settings = Settings { rules: args.rules, fps: args.fps };
    let hub = host.hub(settings, host.recorder(args.record.as_deref(), args.overwrite, settings)?);
    host.serve(&hub, std::future::pending())?;
    Ok(0)
}
