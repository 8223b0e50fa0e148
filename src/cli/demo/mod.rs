mod bomb;
mod bridge;

use std::path::PathBuf;
use std::time::Duration;

use self::bomb::SimulatedBomb;
use self::bridge::{Bridge, Game};
use super::host::{Host, HostArgs};
use super::record;
use crate::engine::Settings;
use crate::wire::FramesPerSecond;

const EXAMPLES: &str = "\
Examples:
  roshambo demo --open                    Watch it on the console
  roshambo demo --seed 7 --fps 15         The same bombs each time, on a slow computer
  roshambo demo --stall 3000 --late 400   A game that freezes, and reports late";

/// Run the daemon with a simulated game
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Deal the same bombs and make the same mistakes each time
    #[arg(long)]
    seed: Option<u64>,
    /// The simulated game's frame rate
    #[arg(long, default_value = "60")]
    fps: FramesPerSecond,
    /// How many first attempts in a hundred are fumbled
    #[arg(long, value_name = "PERCENT", default_value_t = 30, value_parser = clap::value_parser!(u8).range(0..=100))]
    fumble: u8,
    /// Freeze the game for this long once in each run, without telling the daemon
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(0..=300_000))]
    stall: u64,
    /// Send each report up to this much late
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(0..=5000))]
    late: u64,
    /// Stop after this many bombs
    #[arg(long, value_name = "COUNT")]
    bombs: Option<u64>,
    /// Record the session to this new file, or to a new file in this folder
    #[arg(long, value_name = "PATH")]
    record: Option<PathBuf>,
    /// Let --record replace a file
    #[arg(long, requires = "record")]
    overwrite: bool,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<u8> {
    let host = Host::bind(args.host)?;
    let settings = Settings::default();
    let recorder = match &args.record {
        Some(target) => Some(record::to_path(&host, target, args.overwrite, &[], settings)?),
        None => None,
    };
    let hub = host.hub(settings, recorder);
    let terminal = host.terminal.clone();
    let clock = host.clock.clone();
    let url = format!("ws://{}/ws", host.address());
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    host.serve(&hub, async {
        let fps = args.fps.0;
        terminal.line(&format!("This game is simulated, at {} fps with --seed {seed}.", fps.get()));
        let game = Game {
            fps,
            stall: Duration::from_millis(args.stall),
            max_report_delay: Duration::from_millis(args.late),
        };
        let mut bridge = Bridge::connect(&url, game, clock, terminal).await?;
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..args.bombs.unwrap_or(u64::MAX) {
            let bomb = SimulatedBomb::random(&mut random, args.fumble);
            bridge.defuse(&bomb).await?;
        }
        Ok(())
    })?;
    Ok(0)
}
