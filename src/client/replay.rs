//! Plays a recording's clients against a running daemon, in real time.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;
use std::io::Read;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until, timeout};

use super::connection::Peer;
use crate::fanfare::{TimeSpan, Timestamp};
use crate::session::{
    Entry, Expectation, Header, InputKind, Matcher, Reader, RecordedStep, Report, State,
    excuse_jitter, shift_request,
};
use crate::wire::{ClientId, Response, ServerMessage, Time, read_json};

/// In a long silence we still read, so that the daemon's pings are answered.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);

/// When the first input was played, on each of the three clocks.
#[derive(Clone, Copy)]
struct Origin {
    recorded: Timestamp,
    daemon: Timestamp,
    ours: Instant,
}

struct Player<'a> {
    url: &'a str,
    header: Header,
    tolerance: TimeSpan,
    /// Our own connection, beside those of the recorded clients.
    control: Peer,
    clients: BTreeMap<ClientId, Peer>,
    origin: Option<Origin>,
    /// To the last request, on the recorded clock.
    reply: Value,
    matcher: Matcher,
    report: Report,
}

pub async fn replay(
    mut reader: Reader<impl Read>,
    url: &str,
    tolerance: TimeSpan,
) -> anyhow::Result<Report> {
    let mut control = Peer::connect(url).await?;
    let (snapshot, _) = control.ask(json!({"type": "subscribe", "topics": []})).await?;
    ensure!(
        snapshot["schedules"] == json!([]),
        "the daemon holds bombs, which a replay would disturb; start a fresh one"
    );
    let mut player = Player {
        url,
        header: reader.header.clone(),
        tolerance,
        control,
        clients: BTreeMap::new(),
        origin: None,
        reply: Value::Null,
        matcher: Matcher::new(Some(tolerance)),
        report: Report::default(),
    };
    let played = player.play_all(&mut reader).await;
    // The daemon was empty, so all that it holds now is ours.
    let cleared = player.control.ask(json!({"type": "clear"})).await;
    played.and(cleared)?;
    player.report.was_cut = reader.was_cut();
    player.report.has_earlier_planning = reader.header.has_earlier_planning();
    Ok(player.report)
}

impl Player<'_> {
    async fn play_all(&mut self, reader: &mut Reader<impl Read>) -> anyhow::Result<()> {
        while let Some(entry) = reader.next_entry()? {
            match entry {
                Entry::Step(step) => {
                    self.play(&step).await.with_context(|| format!("line {}", step.source.line))?;
                }
                Entry::Expect(source, expectation) => {
                    self.expect(source.line, &expectation).await?
                }
                Entry::Note(_) => {}
            }
        }
        self.await_recorded().await?;
        while let Some(&client) = self.clients.keys().next() {
            self.disconnect(client).await?;
        }
        if !reader.was_cut() {
            self.matcher.report_surplus(&mut self.report);
        }
        Ok(())
    }

    async fn play(&mut self, step: &RecordedStep) -> anyhow::Result<()> {
        let (input, client) = (&step.input, step.input.client());
        let origin = self.wait_until(self.header.started_at + input.t).await?;
        self.report.count_input(step);
        match input.kind {
            InputKind::Connect if input.read_only => {
                bail!("a read-only client cannot be played over a socket")
            }
            InputKind::Log | InputKind::LogState | InputKind::WrongLog => {
                bail!("the game's log cannot be played over a socket")
            }
            InputKind::Connect => _ = self.peer(client).await?,
            InputKind::Disconnect => self.disconnect(client).await?,
            InputKind::Message => {
                let text = shift_request(input.frame(), origin.recorded, origin.daemon);
                self.peer(client).await?.send(&text).await?;
                // The next input must not overtake this one.
                let messages = self.catch_up(client).await?;
                self.note_reply(&text, messages);
            }
            InputKind::Tick => {}
        }
        self.matcher.add_recorded(&step.outputs);
        self.matcher.pair(&mut self.report);
        self.await_recorded().await
    }

    async fn await_recorded(&mut self) -> anyhow::Result<()> {
        let patience = self.tolerance.into();
        while let Some(client) = { self.matcher.awaited().next() }
            && let Ok(message) = timeout(patience, self.peer(client).await?.receive()).await
        {
            self.take(client, message?);
        }
        self.matcher.report_lost(&mut self.report);
        Ok(())
    }

    async fn expect(&mut self, line: u64, expectation: &Expectation) -> anyhow::Result<()> {
        let name = expectation.name();
        let snapshot = self
            .control
            .ask(json!({"type": "subscribe", "bomb": name.bomb, "module": name.module}))
            .await?
            .0;
        self.control.ask(json!({"type": "unsubscribe"})).await?;
        let snapshot = self.on_recorded_clock(snapshot);
        let mut state = State {
            schedule: snapshot["schedules"][0].clone(),
            reply: self.reply.clone(),
            active: snapshot["active"].clone(),
        };
        let mut fields = expectation.check(&state);
        if !state.schedule.is_null() {
            state.schedule["type"] = "schedule".into();
            excuse_jitter(&mut fields, &state.schedule, self.tolerance);
        }
        self.report.count_expectation(line, fields);
        Ok(())
    }

    async fn wait_until(&mut self, recorded: Timestamp) -> anyhow::Result<Origin> {
        let origin = match self.origin {
            Some(origin) => origin,
            None => {
                let pong = self.control.ask(json!({"type": "ping"})).await?.0;
                let daemon =
                    Timestamp::deserialize(&pong["now"]).context("the daemon gives no time")?;
                *self.origin.insert(Origin { recorded, daemon, ours: Instant::now() })
            }
        };
        let elapsed = Duration::from(recorded - origin.recorded);
        while elapsed.saturating_sub(origin.ours.elapsed()) > LONGEST_SILENCE {
            tokio::time::sleep(LONGEST_SILENCE).await;
            self.control.ask(json!({"type": "ping"})).await?;
            for client in Vec::from_iter(self.clients.keys().copied()) {
                self.catch_up(client).await?;
            }
        }
        sleep_until(origin.ours + elapsed).await;
        Ok(origin)
    }

    async fn peer(&mut self, client: ClientId) -> anyhow::Result<&mut Peer> {
        Ok(match self.clients.entry(client) {
            Slot::Occupied(slot) => slot.into_mut(),
            Slot::Vacant(slot) => slot.insert(Peer::connect(self.url).await?),
        })
    }

    /// Takes everything that the daemon has sent to a client so far.
    async fn catch_up(&mut self, client: ClientId) -> anyhow::Result<Vec<Value>> {
        let (_, messages) = self.peer(client).await?.ask(json!({"type": "ping"})).await?;
        messages.iter().for_each(|message| self.take(client, message.clone()));
        Ok(messages)
    }

    /// Without an id, the reply is the first message that could be one, or the one that complains.
    fn note_reply(&mut self, request: &str, messages: Vec<Value>) {
        let id = &read_json(request).unwrap_or_default()["id"];
        let is_push = |it: &Value| {
            ["hello", "beat", "active", "outcome", "log"].iter().any(|kind| it["type"] == *kind)
        };
        let mut replies =
            Vec::from_iter(messages.into_iter().filter(|it| !is_push(it) && it["id"] == *id));
        let telling = replies
            .iter()
            .rposition(|it| Response::deserialize(it).is_ok_and(|it| it.complaint().is_some()));
        self.reply = replies
            .drain(telling.unwrap_or(0)..)
            .next()
            .map(|it| self.on_recorded_clock(it))
            .unwrap_or_default();
        Response::deserialize(&self.reply).iter().for_each(|it| self.report.note_reply(it));
    }

    fn take(&mut self, client: ClientId, message: Value) {
        if self.header.outputs {
            self.matcher.add_received(client, &self.on_recorded_clock(message).to_string());
            self.matcher.pair(&mut self.report);
        }
    }

    fn on_recorded_clock(&self, message: Value) -> Value {
        let (Some(origin), Ok(mut typed)) = (self.origin, ServerMessage::deserialize(&message))
        else {
            return message;
        };
        typed.body.for_each_time(&mut |time| {
            if let Time::Stamp(at) = time {
                *at = at.moved(origin.daemon, origin.recorded);
            }
        });
        json!(typed)
    }

    async fn disconnect(&mut self, client: ClientId) -> anyhow::Result<()> {
        if self.clients.contains_key(&client) {
            self.catch_up(client).await?;
        }
        if let Some(peer) = self.clients.remove(&client) {
            peer.close().await;
        }
        Ok(())
    }
}
