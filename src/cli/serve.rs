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
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<u8> {
    let host = Host::bind(args.host)?;
    let hub = host.hub(Settings { rules: args.rules, fps: args.fps });
    host.serve(hub, std::future::pending())?;
    Ok(0)
}
