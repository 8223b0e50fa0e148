//! Plays a recording's inputs into a live hub, so that its clients see the session as if it were
//! happening now.

use std::io::Read;

use super::hub::Hub;
use crate::engine::Input;
use crate::fanfare::TimeSpan;
use crate::session::{Entry, InputKind, ReadError, Reader, RecordedStep, shift_request};
use crate::wire::{ClientId, LogState};

/// Recorded clients count up from here, apart from the real ones. What they are sent goes nowhere.
const RECORDED: ClientId = 1_000_000_000;
/// Lets the first client subscribe before anything happens.
const LEAD_IN: TimeSpan = TimeSpan::from_millis(300);
const INTERVAL: TimeSpan = TimeSpan::from_secs(3);

/// What comes before `from` happens at once, and unannounced.
pub async fn play(
    hub: &Hub,
    mut reader: Reader<impl Read>,
    from: TimeSpan,
) -> Result<(), ReadError> {
    hub.first_client().await;
    let mut origin = None;
    while let Some(entry) = reader.next_entry()? {
        let Entry::Step(RecordedStep { input: mut line, .. }) = entry else { continue };
        line.client = Some(RECORDED + line.client() % RECORDED);
        // The wait for the first request is cut short.
        if origin.is_none() && matches!(line.kind, InputKind::Connect | InputKind::Disconnect) {
            hub.step(line.input());
            continue;
        }
        if origin.is_none() {
            hub.clock.sleep_until(hub.clock.now() + LEAD_IN.scaled(hub.clock.speed)).await;
            origin = Some((line.t, hub.clock.now()));
            hub.clock.skip(from - line.t);
        }
        let at =
            origin.map(|(first_t, first_at)| first_at + (line.t - first_t)).unwrap_or_default();
        let is_skipped = line.t < from;
        if !is_skipped {
            hub.clock.sleep_until(at).await;
        }
        let text = &shift_request(line.frame(), reader.header.started_at + line.t, at);
        let input = match line.input() {
            Input::Text { client, .. } => Input::Text { client, text },
            other => other,
        };
        hub.step_at(at, input, is_skipped);
    }
    Ok(())
}

/// Lets the last run end and stay on show for a while, then wipes the state for another pass.
pub async fn rewind(hub: &Hub) {
    loop {
        hub.clock.sleep_until(hub.clock.now() + INTERVAL).await;
        // The deadline of a silent bomb or an overdue check is minutes away.
        if hub.deadline().is_none_or(|due| due > hub.clock.now() + INTERVAL + INTERVAL) {
            break;
        }
    }
    hub.step(Input::Connected { client: RECORDED, read_only: false });
    hub.step(Input::Text { client: RECORDED, text: r#"{"type":"clear"}"# });
    hub.step(Input::Backlog { lines: &[], age: TimeSpan::ZERO });
    hub.step(Input::WrongLog(None));
    hub.step(Input::LogState(LogState::Off));
}
