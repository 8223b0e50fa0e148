//! What one client has reported of one module, held against how the module really behaves.
//!
//! Rounds are counted from 0 here, and from 1 in the texts.

use super::finding::Fault;
use super::moves::Moves;
use super::run::{LATE_REPORT, Objection, Run, Start};
use crate::engine::Event;
use crate::fanfare::{LOCKOUT, TimeSpan, Timestamp, earliest_solve};
use crate::rules::ROUNDS;
use crate::wire::EventKind;

/// The module gives its strike or its solve within 0.7 s of the deciding check. The rest is room
/// for a slow game and a late report.
pub const OUTCOME_DUE: TimeSpan = TimeSpan::from_secs(2);
/// No outcome comes sooner after its check than this.
const EARLIEST_OUTCOME: TimeSpan = TimeSpan::from_millis(300);

#[derive(Default)]
pub struct Account {
    run: Option<Run>,
    /// The client reports checks, so it sees the game itself and is no person.
    pub is_bridge: bool,
    /// The kind and round of its latest event.
    latest: Option<(EventKind, Option<usize>)>,
    /// When its last run was struck.
    struck_at: Option<Timestamp>,
}

impl Account {
    /// Whether a bridge says again what it has just said, or goes on after its own solve.
    pub fn is_repeated_by(&self, event: Event) -> bool {
        let is_solved = matches!(self.latest, Some((EventKind::Solved, _)));
        // Checks that name no round all look alike, and a player may select a module many times.
        let can_recur = event.kind == EventKind::Selected
            || (event.kind == EventKind::Checked && event.round.is_none());
        let is_same = self.latest == Some((event.kind, event.round)) && !can_recur;
        self.is_bridge && (is_solved || is_same)
    }

    /// Whether a pause could still matter. After a stall, a run or a lockout lasts longer in the game
    /// than the daemon expects.
    pub const fn may_be_paused(&self) -> bool {
        self.run.is_some() || self.struck_at.is_some()
    }

    pub const fn is_in_run(&self) -> bool {
        self.run.is_some()
    }

    pub fn has_fault_in_run(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.has_fault)
    }

    /// If the last check has decided the run: the sentence for when no outcome follows.
    pub fn outcome_owed(&self, moves: &Moves) -> Option<String> {
        let run = self.run.as_ref().filter(|run| !run.has_fault)?;
        let check = run.last_check?;
        if let Some(loss) = moves.describe_loss(check.round, check.played) {
            return Some(format!(
                "{loss}, yet no strike follows; the bridge probably does not report strikes."
            ));
        }
        if check.round == ROUNDS - 1 {
            let text =
                "no solve or strike follows check 5; the bridge probably does not report it.";
            return Some(text.into());
        }
        None
    }

    pub const fn forget_run(&mut self) {
        self.run = None;
        self.struck_at = None;
    }

    /// Takes the client's next event. `is_dated` says that it came with `at` or `ago_ms`.
    pub fn take(&mut self, event: Event, is_dated: bool, moves: &Moves) -> Option<Objection> {
        self.is_bridge |= event.promises_checks();
        if event.kind != EventKind::Selected {
            self.latest = Some((event.kind, event.round));
        }
        match event.kind {
            EventKind::Started => self.on_started(event, is_dated, moves),
            EventKind::Checked => self.on_checked(event, moves),
            EventKind::Struck => {
                self.struck_at = Some(event.at);
                self.run.take().unwrap_or_default().on_struck(event, moves)
            }
            EventKind::Solved => match self.run.take() {
                Some(run) => run.on_solved(event, moves),
                None => self.on_solved_between_runs(event),
            },
            EventKind::Paused => {
                if let Some(check) = self.run.as_mut().and_then(|run| run.last_check.as_mut()) {
                    check.was_paused = true;
                }
                None
            }
            EventKind::Stopped => {
                let objection = self.missing_outcome(event.at, EARLIEST_OUTCOME, moves);
                self.forget_run();
                objection
            }
            EventKind::Resumed | EventKind::Selected => None,
        }
    }

    /// A start in mid-run is no fault by itself, because Twitch Plays restarts a fanfare.
    fn on_started(&mut self, event: Event, is_dated: bool, moves: &Moves) -> Option<Objection> {
        let objection = self
            .missing_outcome(event.at, OUTCOME_DUE, moves)
            .or_else(|| self.start_in_lockout(event.at));

        let earlier = self.run.as_ref().and_then(|run| run.start).map(|start| start.at);
        self.run = Some(Run {
            start: Some(Start { at: event.at, is_dated, earlier }),
            promised_round: if event.reports_checks { Some(0) } else { None },
            ..Run::default()
        });
        objection
    }

    /// The run is broken off at `at`, although its outcome was due within `due` of its last check.
    fn missing_outcome(&self, at: Timestamp, due: TimeSpan, moves: &Moves) -> Option<Objection> {
        let check = self.run.as_ref()?.last_check?;
        if check.was_paused || at - check.at <= due {
            return None;
        }
        Some((Fault::MissingOutcome, self.outcome_owed(moves)?))
    }

    fn start_in_lockout(&self, at: Timestamp) -> Option<Objection> {
        let elapsed = at - self.struck_at?;
        if !self.is_bridge || elapsed + LATE_REPORT >= LOCKOUT {
            return None;
        }
        let text = format!(
            "a start comes {} ms after a strike, but presses start nothing for {} ms; \
             the bridge probably takes every press for a start.",
            elapsed.millis(),
            LOCKOUT.millis()
        );
        Some((Fault::TooSoon, text))
    }

    fn on_checked(&mut self, event: Event, moves: &Moves) -> Option<Objection> {
        // A bridge may join in mid-run, but it was there for the start that follows its own strike.
        let has_missed_start = self.run.is_none() && self.struck_at.is_some();
        let run = self.run.get_or_insert_default();
        let objection = run.on_checked(event, moves);
        if !has_missed_start {
            return objection;
        }
        run.has_fault = true;
        let text = "a check follows a strike with no start between them; \
                    the bridge probably does not report the start.";
        Some((Fault::MissingStart, text.into()))
    }

    fn on_solved_between_runs(&self, event: Event) -> Option<Objection> {
        let elapsed = event.at - self.struck_at?;
        if !self.is_bridge || elapsed + LATE_REPORT >= LOCKOUT + earliest_solve() {
            return None;
        }
        let text = format!(
            "the solve comes {} ms after a strike, with no run between them; \
             the bridge probably reports a solve at the end of every run.",
            elapsed.millis()
        );
        Some((Fault::TooSoon, text))
    }
}
