//! What the daemon sends.

use std::fmt::Display;
use std::sync::Arc;

use super::cue::{Cue, CuePush};
use super::failure::Failure;
use super::fields::{Id, RequestId};
use super::macros::outgoing;
use super::names::{BombEnding, Move, Rules, Winner};
use super::schedule::{Answer, Beat, Outcome, Schedule, Warning, WarningCode};
use crate::fanfare::Timestamp;

/// Tells one connection from another, in the engine and in recordings.
pub type ClientId = u64;

outgoing! {
    /// A message from the daemon to a client.
    pub struct ServerMessage {
        #[serde(flatten)]
        pub body: Response,
        /// Only on the reply to a request that had one.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub id: Option<RequestId>,
    }

    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Response {
        Hello(Hello),
        Schedule(Arc<Schedule>),
        Snapshot(Snapshot),
        Beat(BeatPush),
        Cleared(Cleared),
        Log(LogStatus),
        Unsubscribed,
        Pong(Pong),
        DuelResult(DuelResult),
        Solution(Box<Answer>),
        Error(Failure),
        Active(Active),
        BombEnded(BombEnded),
        Outcome(OutcomePush),
        Identified(Identified),
        PastBombs(PastBombs),
        Cue(CuePush),
    }

    /// The first message on every connection.
    pub struct Hello {
        pub protocol: u32,
        /// The daemon's clock: monotonic, and equal to Unix time when the daemon started.
        pub now: Timestamp,
        /// The same on every connection, until the daemon restarts and has lost what clients said.
        pub launch: Timestamp,
        pub rules: Rules,
        /// Whether this connection is barred from changing anything.
        pub read_only: bool,
        pub log: LogState,
        /// Set while the daemon follows the wrong file, or a mission that has no Roshambo.
        pub log_warning: Option<Warning>,
    }

    /// Everything that the subscription covers, in place of whatever the client held before.
    pub struct Snapshot {
        pub now: Timestamp,
        pub log: LogState,
        /// Set while the daemon follows the wrong file, or a mission that has no Roshambo.
        pub log_warning: Option<Warning>,
        /// The module that matters now, which the subscription need not cover.
        pub active: Option<ModuleName>,
        /// What to do on that module now.
        pub cue: Option<Cue>,
        pub tally: Tally,
        pub schedules: Vec<Arc<Schedule>>,
    }

    /// A round was checked: as reported, or as predicted if the run has no reporter. It is sent once
    /// per round and run.
    pub struct BeatPush {
        pub bomb: Id,
        pub module: Id,
        pub round: usize,
        pub r#move: Option<Move>,
        pub opponent_move: Option<Move>,
        pub check_at: Timestamp,
    }

    /// A module was solved or struck just now. It is sent once, and never for what lies in the past.
    pub struct OutcomePush {
        pub bomb: Id,
        pub module: Id,
        #[serde(flatten)]
        pub outcome: Outcome,
        pub tally: Tally,
    }

    /// All modules' outcomes since the daemon started.
    #[derive(Copy, Default)]
    pub struct Tally {
        pub solves: u64,
        pub strikes: u64,
    }

    pub struct Identified {
        pub name: Id,
    }

    /// The latest 256 bombs, oldest first. They stay here after they are cleared.
    pub struct PastBombs {
        pub bombs: Vec<PastBomb>,
    }

    /// One bomb. A later one may have the same name.
    pub struct PastBomb {
        /// Counts from 1 since the daemon started.
        pub number: u64,
        pub bomb: Id,
        pub serial: Option<String>,
        pub began_at: Timestamp,
        pub over: bool,
        /// The latest 32 solves and strikes.
        pub outcomes: Vec<ModuleOutcome>,
        /// The latest `observed_differs` warning, which outlasts the correction that it led to.
        pub observed: Option<String>,
    }

    pub struct ModuleOutcome {
        pub module: Id,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    /// Another module matters now, or none does.
    pub struct Active {
        pub active: Option<ModuleName>,
    }

    /// These modules are over.
    pub struct BombEnded {
        pub event: BombEnding,
        pub modules: Vec<ModuleName>,
    }

    /// These modules are gone.
    pub struct Cleared {
        pub modules: Vec<ModuleName>,
    }

    #[derive(PartialOrd, Ord, Hash)]
    pub struct ModuleName {
        pub bomb: Id,
        pub module: Id,
    }

    /// The daemon found or lost the game's log.
    #[derive(Default)]
    pub struct LogStatus {
        pub log: LogState,
        /// Set while the daemon follows the wrong file, or a mission that has no Roshambo.
        pub log_warning: Option<Warning>,
    }

    /// `waiting` means that the daemon is looking for a log that is not there.
    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum LogState {
        #[default]
        Off,
        Waiting,
        Following,
    }

    pub struct Pong {
        pub now: Timestamp,
    }

    pub struct DuelResult {
        pub first: String,
        pub second: String,
        pub winner: Winner,
    }
}

impl ServerMessage {
    pub fn encode(&self) -> String {
        // This has room for a schedule. Growing to that size step by step slows each reply.
        let mut json = Vec::with_capacity(2560);
        serde_json::to_writer(&mut json, self).expect("messages hold only text and integers");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

impl Response {
    /// Why the request that this replies to was refused or ignored, if it was.
    pub fn rejection_reason(&self) -> Option<String> {
        match self {
            Self::Error(failure) => Some(format!("refused: {failure}")),
            Self::Schedule(schedule) => {
                let warnings = &schedule.answer.warnings;
                let ignored =
                    warnings.iter().find(|warning| warning.code == WarningCode::EventIgnored)?;
                Some(format!("ignored: {}", ignored.message))
            }
            _ => None,
        }
    }
}

impl Schedule {
    pub fn name(&self) -> ModuleName {
        ModuleName { bomb: self.bomb.clone(), module: self.module.clone() }
    }

    pub fn has_warning(&self, code: WarningCode) -> bool {
        self.answer.warnings.iter().any(|warning| warning.code == code)
    }

    /// The beat whose move is to be held at `now`, as a client is meant to read it.
    pub fn held_at(&self, now: Timestamp) -> Option<&Beat> {
        let elapsed = self.paused_at.unwrap_or(now) - self.started_at?;
        self.answer.beats.iter().find(|beat| (beat.press_ms..beat.release_ms).contains(&elapsed))
    }
}

impl ModuleName {
    pub fn new(bomb: impl Display, module: impl Display) -> Self {
        Self { bomb: Id::of(bomb), module: Id::of(module) }
    }

    /// Whether this name passes a filter, in which `None` stands for any bomb or any module.
    pub fn matches(&self, bomb: Option<&Id>, module: Option<&Id>) -> bool {
        bomb.is_none_or(|bomb| *bomb == self.bomb)
            && module.is_none_or(|module| *module == self.module)
    }
}
