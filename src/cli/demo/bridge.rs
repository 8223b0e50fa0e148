//! A stand-in for a game mod and its player. It talks to the daemon as any client would, and
//! holds only what the schedule that it received tells it to.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, ensure};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use super::bomb::Deal;
use crate::client::Peer;
use crate::daemon::{Clock, Spool};
use crate::fanfare::{Fps, Frames, LOCKOUT, Module, Signal};
use crate::rules::{Edgework, Move, Port};
use crate::wire::{Played, Response, Schedule};

/// Long enough to see each change on an overlay.
const GLANCE: Duration = Duration::from_millis(700);
const ATTEMPTS: usize = 3;

/// How the simulated game behaves.
#[derive(Clone, Copy)]
pub struct Game {
    pub fps: Fps,
    /// How long it freezes, once in each run.
    pub stall: Duration,
    /// The most by which a report is late.
    pub lateness: Duration,
}

pub struct Bridge {
    peer: Peer,
    game: Game,
    clock: Clock,
    terminal: Spool,
    bomb: String,
    schedule: Option<Schedule>,
    /// Reports that are on their way, each with the time to send it.
    unsent: VecDeque<(Instant, Value)>,
}

impl Bridge {
    pub async fn connect(
        url: &str,
        game: Game,
        clock: Clock,
        terminal: Spool,
    ) -> anyhow::Result<Self> {
        let mut peer = Peer::connect(url).await?;
        peer.ask(json!({"type": "subscribe", "topics": ["schedule"]})).await?;
        Ok(Self {
            peer,
            game,
            clock,
            terminal,
            bomb: String::new(),
            schedule: None,
            unsent: VecDeque::new(),
        })
    }

    async fn ask(&mut self, kind: &str, mut request: Value) -> anyhow::Result<()> {
        (request["type"], request["bomb"]) = (kind.into(), self.bomb.as_str().into());
        let (reply, _) = self.peer.ask(request).await?;
        // Someone at the console may have cleared our bomb; the next one is dealt regardless.
        ensure!(
            reply["type"] != "error" || reply["code"] == "unknown_module",
            "the daemon says {reply}"
        );
        self.keep(&reply);
        Ok(())
    }

    fn keep(&mut self, message: &Value) {
        if let Ok(Response::Schedule(it)) = Response::deserialize(message)
            && it.bomb.as_str() == self.bomb
        {
            self.schedule = Some(Schedule::clone(&it));
        }
    }

    fn say(&self, news: &str) {
        self.terminal.line(&format!("simulated: {news}"));
    }

    /// Lets time pass, while reports go out and schedules come in.
    async fn wait_until(&mut self, until: Instant) -> anyhow::Result<()> {
        loop {
            let next_report = self.unsent.front().map(|it| it.0).filter(|&at| at <= until);
            tokio::select! {
                message = self.peer.receive() => self.keep(&message?),
                () = sleep_until(next_report.unwrap_or(until)) => {
                    let Some((_, report)) = next_report.and_then(|_| self.unsent.pop_front()) else { return Ok(()) };
                    self.ask("module_event", report).await?;
                }
            }
        }
    }

    pub async fn defuse(&mut self, deal: &Deal) -> anyhow::Result<()> {
        self.bomb = deal.edgework.serial.context("a dealt bomb has a serial")?.to_string();
        self.say(&format!("bomb {} is on the table", self.bomb));
        for piece in pieces(deal, self.game.fps) {
            self.ask("bomb_state", piece).await?;
            sleep(GLANCE).await;
        }
        let (mut frames, mut random) =
            (Frames::new(self.game.fps, deal.frame_seed), Rng::with_seed(deal.frame_seed));
        for attempt in 0..ATTEMPTS {
            sleep(2 * GLANCE).await;
            let is_solved = self
                .play(deal, deal.fumble.filter(|_| attempt == 0), &mut frames, &mut random)
                .await?;
            let rest = if is_solved { 4 * GLANCE } else { LOCKOUT.into() };
            self.wait_until(Instant::now() + self.game.lateness + rest).await?;
            if is_solved {
                break;
            }
        }
        self.ask("clear", json!({})).await
    }

    /// Plays one run. Returns whether it solved the module.
    async fn play(
        &mut self,
        deal: &Deal,
        fumble: Option<(usize, bool)>,
        frames: &mut Frames,
        random: &mut Rng,
    ) -> anyhow::Result<bool> {
        let (mut began, mut module, mut now_us) = (Instant::now(), Module::start(deal.answer), 0);
        let mut stall_at_us = Some(random.u64(..10_000_000)).filter(|_| !self.game.stall.is_zero());
        let mut report = Some(json!({"event": "started", "reports_checks": true}));
        loop {
            let sent_at = Instant::now() + self.game.lateness.mul_f64(random.f64());
            self.unsent.extend(report.take().map(|it| (sent_at, it)));
            while !module.is_due(now_us) {
                now_us += frames.next_us();
            }
            if stall_at_us.take_if(|it| *it <= now_us).is_some() {
                self.say("the game freezes");
                began += self.game.stall;
            }
            self.wait_until(began + Duration::from_micros(now_us)).await?;
            let beat = self.schedule.as_ref().and_then(|it| it.held_at(self.clock.now()));
            let held = beat.and_then(|it| {
                let gesture = Move::ALL[it.r#move? as usize];
                match fumble {
                    Some((slip, lets_go)) if slip + 1 == it.round => {
                        (!lets_go).then(|| gesture.counter())
                    }
                    _ => Some(gesture),
                }
            });
            let Some(signal) = module.frame(now_us, held) else { continue };
            let news = match signal {
                Signal::Checked { round, played } => {
                    if fumble.is_some_and(|(slip, _)| slip == round) {
                        self.say(&format!("the player fumbles round {}", round + 1));
                    }
                    report = Some(
                        json!({"event": "checked", "round": round + 1, "played": Played::from(played)}),
                    );
                    continue;
                }
                Signal::Struck { round } => json!({"event": "struck", "round": round + 1}),
                Signal::Solved => json!({"event": "solved"}),
            };
            self.unsent
                .push_back((Instant::now() + self.game.lateness.mul_f64(random.f64()), news));
            return Ok(signal == Signal::Solved);
        }
    }
}

/// The bomb in the order that a defuser might read it out.
fn pieces(deal: &Deal, fps: Fps) -> [Value; 5] {
    let Edgework { serial, battery_holders, indicators, port_plates } = &deal.edgework;
    let buttons = Move::ALL.map(|gesture| {
        let button = deal.board.button(gesture);
        let (position, color) =
            (button.position.map(|it| it.name()), button.color.map(|it| it.name()));
        (gesture.name(), json!({"position": position, "color": color}))
    });
    let indicators =
        indicators.iter().flatten().map(|it| json!({"label": it.label, "lit": it.lit}));
    let plates = port_plates.iter().flatten().map(|it| Value::from_iter(it.iter().map(Port::name)));
    [
        json!({"edgework": {"serial": serial.map(|it| it.to_string())}, "fps": fps.get()}),
        json!({"buttons": Value::from_iter(buttons)}),
        json!({"edgework": {"battery_holders": battery_holders}}),
        json!({"edgework": {"indicators": Value::from_iter(indicators)}}),
        json!({"edgework": {"port_plates": Value::from_iter(plates)}}),
    ]
}
