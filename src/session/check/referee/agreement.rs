//! Holds a client's events against the lines of the game's log. The engine has already worked out
//! which run each of them belongs to.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::finding::{Fault, Finding, LONGEST_LAG, Lateness, Place};
use crate::engine::{Event, HandledEvent};
use crate::fanfare::Timestamp;
use crate::wire::{ClientId, EventKind, ModuleName};

/// This only bounds memory. A game plays far fewer runs while the log is behind.
const MAX_RUNS: usize = 256;

/// The generation of a module, and one of its attempts.
type RunId = ((u64, u64), u32);

/// The moments of a run, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Start,
    /// Counted from 0.
    Check(usize),
    Outcome,
}

#[derive(Clone, Copy)]
struct Told {
    event: Event,
    place: Place,
}

/// A run that began while the log was being read.
struct Run {
    module: ModuleName,
    /// The clients that had mentioned the module when it began, and so saw all of it.
    witnesses: BTreeSet<ClientId>,
    /// The client that has promised its checks.
    bridge: Option<ClientId>,
    sent: BTreeMap<Stage, Told>,
    logged: BTreeMap<Stage, Told>,
}

#[derive(Default)]
pub struct LoggedEvents {
    runs: BTreeMap<RunId, Run>,
    /// The latest attempt of each module that either source has told of.
    attempts: BTreeMap<(u64, u64), u32>,
    /// The connected clients that have mentioned each module of the log.
    mentions: BTreeMap<ModuleName, BTreeSet<ClientId>>,
    /// The connected clients that have promised the checks of any run.
    bridges: BTreeSet<ClientId>,
}

impl LoggedEvents {
    /// `is_followed` says that the log is being read, and has the module's bomb.
    pub fn take(
        &mut self,
        handled: &HandledEvent,
        place: Place,
        is_followed: bool,
    ) -> (Option<Lateness>, Option<Finding>) {
        if handled.event.is_from_backlog {
            self.is_new_attempt(handled);
            return (None, None);
        }
        if handled.event.promises_checks() {
            self.bridges.extend(handled.event.by.client());
        }
        let id = (handled.generation, handled.attempt);
        if self.is_new_attempt(handled) && is_followed && handled.event.kind == EventKind::Started {
            self.begin(id, &handled.module);
        }
        let Some(run) = self.runs.get_mut(&id) else { return (None, None) };
        let Some(stage) = run.add(Told { event: handled.event, place }) else {
            return (None, None);
        };
        let lateness = run.lateness(stage);
        let finding = run.contradiction();
        if finding.is_some() {
            self.runs.remove(&id);
        }
        (lateness, finding)
    }

    fn is_new_attempt(&mut self, handled: &HandledEvent) -> bool {
        if self.attempts.len() > MAX_RUNS {
            self.attempts.pop_first();
        }
        let latest = self.attempts.entry(handled.generation).or_default();
        let is_new = handled.attempt > *latest;
        *latest = handled.attempt.max(*latest);
        is_new
    }

    fn begin(&mut self, id: RunId, module: &ModuleName) {
        if self.runs.len() == MAX_RUNS {
            self.runs.pop_first();
        }
        let witnesses = self.mentions.get(module).cloned().unwrap_or_default();
        let module = module.clone();
        self.runs.insert(
            id,
            Run { module, witnesses, bridge: None, sent: BTreeMap::new(), logged: BTreeMap::new() },
        );
    }

    /// The findings on events that the other source has had long enough to report.
    pub fn overdue(&mut self, now: Timestamp) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.runs.retain(|_, run| {
            let finding = run.lone_event(now, &self.bridges);
            let is_open = finding.is_none() && !run.is_complete_in_both();
            findings.extend(finding);
            is_open
        });
        findings
    }

    pub fn note_mention(&mut self, module: &ModuleName, client: ClientId) {
        self.mentions.entry(module.clone()).or_default().insert(client);
    }

    // After each of these, one source may have missed a part of the run.

    pub fn note_disconnection(&mut self, client: ClientId) {
        self.runs.retain(|_, run| run.bridge != Some(client));
        self.bridges.remove(&client);
        self.mentions.retain(|_, clients| {
            clients.remove(&client);
            !clients.is_empty()
        });
    }

    pub fn note_removal(&mut self, module: &ModuleName) {
        self.runs.retain(|_, run| run.module != *module);
        self.mentions.remove(module);
    }

    pub fn note_break_in_log(&mut self) {
        self.runs.clear();
    }
}

impl Run {
    /// Returns the event's stage, unless its source has reported that stage before.
    fn add(&mut self, told: Told) -> Option<Stage> {
        let client = told.event.by.client();
        if client.is_some() && told.event.promises_checks() {
            self.bridge = client;
        }
        let own = if client.is_some() { &mut self.sent } else { &mut self.logged };
        let next_round = match own.keys().next_back() {
            Some(Stage::Start) => Some(0),
            Some(Stage::Check(round)) => Some(round + 1),
            _ => None,
        };
        let stage = match told.event.kind {
            EventKind::Started => Stage::Start,
            EventKind::Checked => Stage::Check(told.event.round.or(next_round)?),
            EventKind::Struck | EventKind::Solved => Stage::Outcome,
            _ => return None,
        };
        if own.contains_key(&stage) || own.contains_key(&Stage::Outcome) {
            return None;
        }
        own.insert(stage, told);
        Some(stage)
    }

    fn is_complete_in_both(&self) -> bool {
        self.logged.contains_key(&Stage::Outcome) && self.logged.keys().eq(self.sent.keys())
    }

    /// How long after the event each source reported it, once both have.
    fn lateness(&self, stage: Stage) -> Option<Lateness> {
        let sent = self.sent.get(&stage)?;
        let logged = self.logged.get(&stage)?;
        let happened_at = sent.event.at.min(logged.place.at);
        let bridge_ms = (sent.place.at - happened_at).millis();
        let log_ms = (logged.place.at - happened_at).millis();
        let what = describe(stage, logged.event);
        let round = logged.event.round.map(|round| round + 1);
        Some(Lateness {
            module: self.module.clone(),
            text: format!("{what}: the bridge was {bridge_ms} ms late, and the log {log_ms} ms"),
            data: json!({"event": logged.event.kind, "round": round, "bridge_ms": bridge_ms, "log_ms": log_ms}),
        })
    }

    /// The first of the client's events that the log shows to be untrue.
    fn contradiction(&self) -> Option<Finding> {
        let logged_outcome = self.logged.get(&Stage::Outcome);
        for (&stage, sent) in &self.sent {
            let text = match (self.logged.get(&stage), logged_outcome) {
                (Some(logged), _) if !agree(sent.event, logged.event) => {
                    let field = if stage == Stage::Outcome { "outcome" } else { "`played`" };
                    format!(
                        "a client reports {}, but the game's log has {}; \
                         the bridge probably sends a wrong {field}.",
                        describe(stage, sent.event),
                        describe(stage, logged.event)
                    )
                }
                (None, Some(outcome)) if stage != Stage::Start => format!(
                    "a client reports {}, but in the game's log the run ends before that, with {}; \
                     the bridge probably goes by a clock of its own.",
                    describe(stage, sent.event),
                    describe(Stage::Outcome, outcome.event)
                ),
                _ => continue,
            };
            return Some(Finding::about(&self.module, sent.place, Fault::DeniedByLog, text));
        }
        None
    }

    /// An event that only one source has reported. A person is not held to this, since they report
    /// only some events, and may press a hotkey by mistake.
    fn lone_event(&self, now: Timestamp, bridges: &BTreeSet<ClientId>) -> Option<Finding> {
        let was_seen_by_bridge = !self.witnesses.is_disjoint(bridges);
        if self.bridge.is_none() && !was_seen_by_bridge {
            return None;
        }
        let is_old = |told: &Told| now - told.place.at > LONGEST_LAG;
        for (&stage, sent) in &self.sent {
            if self.bridge.is_some() && is_old(sent) && !self.logged.contains_key(&stage) {
                let text = format!(
                    "a client reports {}, which the game's log never shows; \
                     the bridge probably sends it for the wrong module, or for nothing.",
                    describe(stage, sent.event)
                );
                return Some(Finding::about(&self.module, sent.place, Fault::DeniedByLog, text));
            }
        }
        // Any other bridge may have joined in mid-run.
        let first_owed =
            if was_seen_by_bridge { Stage::Start } else { *self.sent.keys().next()? };
        for (&stage, logged) in self.logged.range(first_owed..) {
            if is_old(logged) && !self.sent.contains_key(&stage) {
                let text = format!(
                    "the game's log has {}, which the bridge probably fails to report.",
                    describe(stage, logged.event)
                );
                return Some(Finding::about(&self.module, logged.place, Fault::DeniedByLog, text));
            }
        }
        None
    }
}

/// Whether two reports of one stage are the same, as far as both go.
fn agree(sent: Event, logged: Event) -> bool {
    fn fits<T: PartialEq>(sent: Option<T>, logged: Option<T>) -> bool {
        sent.is_none() || logged.is_none() || sent == logged
    }
    sent.kind == logged.kind && fits(sent.round, logged.round) && fits(sent.played, logged.played)
}

fn describe(stage: Stage, event: Event) -> String {
    let what = match (stage, event.kind, event.round) {
        (Stage::Start, ..) => "a start".to_owned(),
        (Stage::Check(round), ..) => format!("check {}", round + 1),
        (Stage::Outcome, EventKind::Solved, _) => "a solve".to_owned(),
        (Stage::Outcome, _, Some(round)) => format!("a strike in round {}", round + 1),
        (Stage::Outcome, _, None) => "a strike".to_owned(),
    };
    match event.played {
        Some(played) => format!("{what} with {}", played.name()),
        None => what,
    }
}
