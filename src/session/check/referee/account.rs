//! What one client has reported of one module, held against how the module really behaves.
//!
//! Rounds are counted from 0 here, and from 1 in the texts.

use super::finding::Fault;
use super::moves::Moves;
use crate::engine::{CLOCK_ERROR, Event};
use crate::fanfare::{LOCKOUT, TimeSpan, Timestamp, earliest_check, earliest_solve};
use crate::rules::ROUNDS;
use crate::wire::{EventKind, Played};

/// The module gives its strike or its solve within 0.7 s of the deciding check. The rest is room
/// for a slow game and a late report.
pub const OUTCOME_DUE: TimeSpan = TimeSpan::from_secs(2);
/// A start that is not dated may have been sent this much later than the events after it.
const LATE_START: TimeSpan = TimeSpan::from_millis(800);

/// A fault, and the sentence on it.
pub type Objection = (Fault, String);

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

#[derive(Default)]
struct Run {
    /// `None` if the client joined in mid-run.
    start: Option<Start>,
    /// The round whose check it has promised to report next.
    promised_round: Option<usize>,
    last_check: Option<Check>,
    /// Later faults mostly follow from the first, so each run gets one finding.
    has_fault: bool,
}

#[derive(Clone, Copy)]
struct Start {
    at: Timestamp,
    /// How much later than `at` the real start cannot have been.
    error: TimeSpan,
    /// The start of the run that this one broke off, if it did.
    earlier: Option<Timestamp>,
}

#[derive(Clone, Copy)]
struct Check {
    round: usize,
    played: Option<Played>,
    at: Timestamp,
    /// A pause has been reported since, so the time says nothing.
    was_paused: bool,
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

    /// Takes the client's next event. `is_dated` says that it came with `at` or `ago_ms`.
    pub fn take(&mut self, event: Event, is_dated: bool, moves: &Moves) -> Option<Objection> {
        self.is_bridge |= event.promises_checks();
        if event.kind != EventKind::Selected {
            self.latest = Some((event.kind, event.round));
        }
        match event.kind {
            EventKind::Started => self.on_started(event, is_dated, moves),
            EventKind::Checked => self.run.get_or_insert_default().on_checked(event, moves),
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
                self.run = None;
                self.struck_at = None;
                None
            }
            EventKind::Resumed | EventKind::Selected => None,
        }
    }

    /// A start in mid-run is no fault by itself, because Twitch Plays restarts a fanfare.
    fn on_started(&mut self, event: Event, is_dated: bool, moves: &Moves) -> Option<Objection> {
        let last_check = self.run.as_ref().and_then(|run| run.last_check);
        let is_outcome_overdue =
            last_check.is_some_and(|check| !check.was_paused && event.at - check.at > OUTCOME_DUE);
        let owed = if is_outcome_overdue { self.outcome_owed(moves) } else { None };

        let earlier = self.run.as_ref().and_then(|run| run.start).map(|start| start.at);
        let error = if is_dated { CLOCK_ERROR } else { LATE_START };
        self.run = Some(Run {
            start: Some(Start { at: event.at, error, earlier }),
            promised_round: if event.reports_checks { Some(0) } else { None },
            ..Run::default()
        });
        Some((Fault::MissingOutcome, owed?))
    }

    fn on_solved_between_runs(&self, event: Event) -> Option<Objection> {
        let elapsed = event.at - self.struck_at?;
        if !self.is_bridge || elapsed + LATE_START >= LOCKOUT + earliest_solve() {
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

impl Run {
    fn on_checked(&mut self, event: Event, moves: &Moves) -> Option<Objection> {
        // A check that names no round, in a run whose start was missed, cannot be placed.
        let first_round = if self.start.is_some() { Some(0) } else { None };
        let round = event.round.or(self.promised_round).or(first_round)?.min(ROUNDS - 1);
        let what = format!("check {}", round + 1);
        let objection = self
            .too_soon(&what, event.at, earliest_check(round))
            .or_else(|| self.missing_check(&what, round))
            .or_else(|| self.went_on_after_loss(&what, round, moves));
        self.last_check =
            Some(Check { round, played: event.played, at: event.at, was_paused: false });
        self.promised_round = Some(round + 1);
        if self.has_fault {
            return None;
        }
        self.has_fault = objection.is_some();
        objection
    }

    fn on_solved(self, event: Event, moves: &Moves) -> Option<Objection> {
        if self.has_fault {
            return None;
        }
        self.too_soon("the solve", event.at, earliest_solve())
            .or_else(|| self.went_on_after_loss("the solve", ROUNDS, moves))
            .or_else(|| self.missing_check("the solve", ROUNDS))
    }

    fn on_struck(self, event: Event, moves: &Moves) -> Option<Objection> {
        if self.has_fault {
            return None;
        }
        let last_round = self.last_check.map(|check| check.round);
        let round = event.round.or(last_round).unwrap_or(0);
        self.too_soon("the strike", event.at, earliest_check(round))
            .or_else(|| self.missing_check("the strike", round + 1))
            .or_else(|| self.strike_unlike_check(event))
            .or_else(|| self.strike_after_win(event, moves))
    }

    /// `what` happened at `at`, and the fanfare takes at least `earliest` to get there.
    fn too_soon(&self, what: &str, at: Timestamp, earliest: TimeSpan) -> Option<Objection> {
        let start = self.start?;
        let elapsed = at - start.at;
        if elapsed + start.error >= earliest {
            return None;
        }
        let fits_earlier_start =
            start.earlier.is_some_and(|from| at - from + start.error >= earliest);
        let cause = if fits_earlier_start {
            "the bridge probably took a press in mid-fanfare for a new start"
        } else {
            "the bridge probably reports it early, or does not date its events with `ago_ms`"
        };
        let text = format!(
            "{what} comes {} ms after the start, but the fanfare takes {} ms to get there; {cause}.",
            elapsed.millis(),
            earliest.millis()
        );
        Some((Fault::TooSoon, text))
    }

    /// `what` can come only after this many checks.
    fn missing_check(&self, what: &str, checks_before: usize) -> Option<Objection> {
        let promised = self.promised_round.filter(|&round| round < checks_before)?;
        let text = format!(
            "{what} comes with no report of check {}; the bridge has promised every check, \
             and probably drops one or miscounts the rounds.",
            promised + 1
        );
        Some((Fault::MissingCheck, text))
    }

    /// `what` shows that the rounds before `round` were won.
    fn went_on_after_loss(&self, what: &str, round: usize, moves: &Moves) -> Option<Objection> {
        let check = self.last_check.filter(|check| check.round < round)?;
        let loss = moves.describe_loss(check.round, check.played)?;
        let cause = moves.likely_bug(check.round, check.played);
        Some((Fault::WentOnAfterLoss, format!("{loss}, yet {what} follows; {cause}.")))
    }

    fn strike_unlike_check(&self, strike: Event) -> Option<Objection> {
        let check = self.last_check?;
        let number = check.round + 1;
        let text = if let Some(round) = strike.round.filter(|&round| round != check.round) {
            format!(
                "the strike names round {}, but the last check was {number}; \
                 the bridge probably miscounts the rounds.",
                round + 1
            )
        } else {
            let said = strike.played?;
            let checked = check.played.filter(|&played| played != said)?;
            format!(
                "the strike says that {} was held, but check {number} had {}; \
                 the bridge probably reads the button again after the check.",
                said.name(),
                checked.name()
            )
        };
        Some((Fault::StrikeUnlikeCheck, text))
    }

    fn strike_after_win(&self, strike: Event, moves: &Moves) -> Option<Objection> {
        let (round, played) = match self.last_check {
            Some(check) => (check.round, check.played.or(strike.played)?),
            None => (strike.round?, strike.played?),
        };
        if !moves.wins(round, played) {
            return None;
        }
        let text = format!(
            "check {} had {}, which wins, yet a strike follows; {}, or it passes on another \
             module's strike.",
            round + 1,
            played.name(),
            moves.likely_bug(round, Some(played))
        );
        Some((Fault::StrikeAfterWin, text))
    }
}
