//! Plays a recording's inputs into a live hub, so that its clients see the session as if it were
//! happening now.

use std::io::Read;
use std::time::Duration;

use super::hub::{Delivery, Hub};
use crate::engine::Input;
use crate::fanfare::{TimeSpan, Timestamp};
use crate::session::{InputKind, Item, ReadError, Reader, RecordedStep, shift_request};
use crate::wire::{ClientId, LogState};

/// Recorded clients count up from here, apart from the real ones. What they are sent goes nowhere.
const FIRST_RECORDED_CLIENT: ClientId = 1_000_000_000;
/// Lets the first client subscribe before anything happens.
const LEAD_IN: TimeSpan = TimeSpan::from_millis(300);
/// How long the end of one pass stays on show.
const PAUSE_BETWEEN_PASSES: TimeSpan = TimeSpan::from_secs(3);
/// A deadline that is further away than this is that of a silent bomb or an overdue check.
const LONGEST_WAIT_FOR_DEADLINE: TimeSpan = TimeSpan::from_secs(6);
/// How often a playback looks whether a slow client has caught up.
const SLOW_CLIENT_POLL: Duration = Duration::from_millis(1);

/// The first step that is played: its time in the recording, and on the hub's clock.
#[derive(Clone, Copy)]
struct Start {
    recorded: TimeSpan,
    played: Timestamp,
}

/// What a playback waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Clock,
    /// For a test, which must get every message.
    SlowestClient,
}

pub async fn wait_for_subscriber(hub: &Hub) {
    hub.client_subscribed.notified().await;
}

/// What comes before `from` happens at once, and unannounced.
pub async fn play(
    hub: &Hub,
    mut reader: Reader<impl Read>,
    from: TimeSpan,
    pace: Pace,
) -> Result<(), ReadError> {
    hub.wait_for_first_client().await;
    let mut start: Option<Start> = None;
    let mut was_skipped = false;
    while let Some(item) = reader.next_item()? {
        let Item::Step(RecordedStep { input: mut line, .. }) = item else { continue };
        line.client = Some(FIRST_RECORDED_CLIENT + line.client() % FIRST_RECORDED_CLIENT);
        let Start { recorded, played } = match start {
            Some(start) => start,
            // The wait for the first request is cut short.
            None if matches!(line.kind, InputKind::Connect | InputKind::Disconnect) => {
                hub.step(line.input());
                continue;
            }
            None => {
                hub.clock.sleep_until(hub.clock.now() + LEAD_IN.scaled(hub.clock.speed)).await;
                let first = Start { recorded: line.t, played: hub.clock.now() };
                hub.clock.skip(from - line.t);
                *start.insert(first)
            }
        };
        let at = played + (line.t - recorded);
        let is_skipped = line.t < from;
        hub.hold_at(at);
        // The timers that are due by `from` are skipped too.
        if std::mem::replace(&mut was_skipped, is_skipped) && !is_skipped {
            hub.step_at(played + (from - recorded), Input::Tick, Delivery::StateOnly);
        }
        if !is_skipped {
            hub.clock.sleep_until(at).await;
            while pace == Pace::SlowestClient && hub.has_slow_client() {
                tokio::time::sleep(SLOW_CLIENT_POLL).await;
            }
        }
        let text = &shift_request(line.frame(), reader.header.started_at + line.t, at);
        let input = match line.input() {
            Input::Text { client, .. } => Input::Text { client, text },
            other => other,
        };
        let delivery = if is_skipped { Delivery::StateOnly } else { Delivery::Everything };
        hub.step_at(at, input, delivery);
    }
    hub.hold_at(Timestamp::from_millis(u64::MAX));
    Ok(())
}

/// Lets the last run end and stay on show for a while, then wipes the state for another pass.
pub async fn rewind(hub: &Hub) {
    loop {
        hub.clock.sleep_until(hub.clock.now() + PAUSE_BETWEEN_PASSES).await;
        if hub.deadline().is_none_or(|due| due > hub.clock.now() + LONGEST_WAIT_FOR_DEADLINE) {
            break;
        }
    }
    hub.step(Input::Connected { client: FIRST_RECORDED_CLIENT, read_only: false });
    hub.step(Input::Text { client: FIRST_RECORDED_CLIENT, text: r#"{"type":"clear"}"# });
    hub.step(Input::Backlog { lines: &[], age: TimeSpan::ZERO });
    hub.step(Input::WrongLog(None));
    hub.step(Input::LogState(LogState::Off));
}
