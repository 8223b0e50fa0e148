//! `replay --serve`, which plays a recording to whoever connects.

use std::path::Path;

use anyhow::{Context, ensure};

use crate::api::recordings::open_recording;
use crate::cli::cut;
use crate::cli::host::{Host, HostArgs};
use crate::daemon::playback::{self, Pace};
use crate::fanfare::TimeSpan;
use crate::session::{Item, Wanted};

pub struct Options {
    pub speed: f64,
    pub repeat: bool,
    pub once: bool,
    pub from: Option<TimeSpan>,
    pub bomb: Option<String>,
}

pub fn run(path: &Path, options: Options, host: HostArgs) -> anyhow::Result<u8> {
    ensure!((0.1..=100.0).contains(&options.speed), "--speed goes from 0.1 to 100");
    let cannot_play = || format!("cannot play {}", path.display());
    let open = || open_recording(path).with_context(cannot_play);
    // Read it all first, so that a damaged file fails now and not minutes into the playback.
    let mut reader = open()?;
    let mut length = TimeSpan::ZERO;
    while let Some(item) = reader.next_item().with_context(cannot_play)? {
        if let Item::Step(step) = item {
            length = step.input.t;
        }
    }
    let from = match options.bomb {
        Some(name) => {
            let selection = cut::select(path, &Wanted::Bomb(name))?;
            selection.bombs.into_values().next().unwrap_or_default()
        }
        None => options.from.unwrap_or_default(),
    };
    ensure!(from <= length, "--from is past the recording's end, at {} s", length.millis() / 1000);

    let mut host = Host::bind(host)?;
    host.access.read_only = true;
    host.clock.speed = options.speed;
    let hub = host.hub(reader.header.engine_settings(), None);
    let terminal = host.terminal.clone();
    host.serve(&hub, async {
        if options.once {
            terminal.line("This is a recording. It plays once, when a client has subscribed.");
            playback::wait_for_subscriber(&hub).await;
            return playback::play(&hub, open()?, from, Pace::SlowestClient)
                .await
                .with_context(cannot_play);
        }
        terminal.line("This is a recording. It starts when the first client connects.");
        loop {
            playback::play(&hub, open()?, from, Pace::Clock).await.with_context(cannot_play)?;
            if !options.repeat {
                break;
            }
            playback::rewind(&hub).await;
        }
        terminal.line("The recording is over. Its last state is served until Ctrl-C.");
        std::future::pending().await
    })?;
    Ok(0)
}
