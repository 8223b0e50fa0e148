//! One fanfare. With a reporter, each hold lasts until its check is reported. With none, the
//! clock has to do.

use std::collections::BTreeMap;

use super::event::{Event, Ignored, Reporter};
use super::times::{LONGEST_SILENCE, OUTCOME_GRACE, REPEAT_TIME, SAME_EVENT, WARNING_TIME};
use crate::fanfare::{
    FrameRate, Hold, TimeSpan, Timeline, Timestamp, earliest_retry, learned_rate,
};
use crate::rules::{Move, ROUNDS};
use crate::wire::Played;

#[derive(Clone, Copy)]
pub struct Check {
    pub played: Option<Played>,
    /// Since the start, with the time of reported pauses taken off.
    game_time: TimeSpan,
}

/// What a run does at its next deadline.
#[derive(Clone, Copy)]
pub enum Due {
    Beat(usize),
    ChangeHold,
    Wait,
    GiveUp,
}

pub struct Run {
    pub started_at: Timestamp,
    pub timeline: Timeline,
    pub paused: TimeSpan,
    /// The checks that were reported.
    pub checks: [Option<Check>; ROUNDS],
    /// Who reports its checks, each with the round and time of the last that it reported.
    pub reporters: BTreeMap<Reporter, Option<(usize, Timestamp)>>,
    /// It was found in the log in mid-fanfare, so its times are only rough.
    pub is_recovered: bool,
    /// The log's latest check of this run, for while a bridge tells the run again from its start.
    pub logged_check: Option<(usize, Played)>,
    /// A check is overdue.
    pub is_waiting: bool,
    /// The round whose move is to be held now, if the clock has to say.
    holding: usize,
    /// What its checks showed, for the next run.
    pub measured_rate: Option<FrameRate>,
    /// The moves as they were last known, and whether any that was known has changed since the start.
    moves: [Option<Move>; ROUNDS],
    pub moves_changed: bool,
    planned_rate: FrameRate,
    next_beat: usize,
}

impl Run {
    pub fn new(started_at: Timestamp, now: Timestamp, rate: FrameRate) -> Self {
        let timeline = Timeline::new(rate);
        Self {
            started_at,
            timeline,
            paused: TimeSpan::ZERO,
            checks: [None; ROUNDS],
            reporters: BTreeMap::new(),
            is_recovered: false,
            logged_check: None,
            is_waiting: false,
            holding: 0,
            measured_rate: None,
            moves: [None; ROUNDS],
            moves_changed: false,
            planned_rate: rate,
            // A beat that is over would only mislead.
            next_beat: timeline.rounds.iter().filter(|it| started_at + it.check < now).count(),
        }
    }

    pub fn check_at(&self, round: usize) -> Timestamp {
        self.started_at + self.timeline.rounds[round].check
    }

    pub fn is_reported(&self) -> bool {
        !self.reporters.is_empty()
    }

    pub fn last_checked(&self) -> Option<usize> {
        self.checks.iter().rposition(Option::is_some)
    }

    /// The round whose check a reporter owes.
    pub fn awaited_round(&self) -> Option<usize> {
        let next = self.last_checked().map_or(0, |it| it + 1);
        (self.is_reported() && next < ROUNDS).then_some(next)
    }

    /// The round of the latest check that anyone has reported, and what was held at it.
    fn latest_check(&self) -> Option<(usize, Option<Played>)> {
        let own = self.last_checked().and_then(|round| Some((round, self.checks[round]?.played)));
        own.max(self.logged_check.map(|(round, played)| (round, Some(played))))
    }

    /// Past the last round once all five are played.
    pub fn round_to_hold(&self) -> usize {
        if !self.is_reported() {
            return self.holding;
        }
        self.latest_check().map_or(0, |(round, _)| round + 1)
    }

    /// The round of the latest check, if what was held at it loses. The strike is then on its way.
    pub fn lost_check(&self) -> Option<usize> {
        let (round, Some(played)) = self.latest_check()? else { return None };
        let is_wrong_move = self.moves[round].is_some_and(|it| played != Some(it).into());
        (played == Played::Nothing || is_wrong_move).then_some(round)
    }

    /// A check that does not say what was held only shows that the rounds before it were won.
    pub fn rounds_won(&self) -> usize {
        let Some((round, played)) = self.latest_check() else { return 0 };
        let is_won = self.moves[round].is_some_and(|it| played == Some(Some(it).into()));
        round + usize::from(is_won)
    }

    pub fn holds(&self, moves: [Option<Move>; ROUNDS]) -> [Hold; ROUNDS] {
        self.timeline.holds(moves, self.last_checked())
    }

    /// How far the fanfare has surely come by `at`: past the checks that were reported, and short
    /// of one that is awaited.
    pub fn reached_by(&self, at: Timestamp) -> Timestamp {
        let Some(awaited) = self.awaited_round() else { return at };
        let past = self.last_checked().map_or(self.started_at, |it| self.check_at(it));
        at.max(past).min(self.check_at(awaited) - TimeSpan::from_millis(1))
    }

    /// Whether a start in mid-run is a new press, and not a repeat or a person's mistake.
    pub fn is_restarted_by(&self, start: Event) -> bool {
        let elapsed = start.at - self.started_at;
        let was_seen = start.reports_checks && elapsed > SAME_EVENT;
        // A strike that nobody reported, and its lockout, could be over. In a stall that only
        // seems so, which a reporter would know.
        let could_be_retry =
            elapsed >= earliest_retry(self.last_checked().unwrap_or(0)) + self.paused;
        was_seen
            || could_be_retry && (!self.is_reported() || self.reporters.contains_key(&start.by))
    }

    /// The round of a strike at `at`, if it can be told.
    pub fn lost_round(&self, at: Timestamp) -> Option<usize> {
        let by_time = || (0..ROUNDS).rfind(|&round| self.check_at(round) <= at);
        self.last_checked().filter(|_| self.is_reported()).or_else(by_time)
    }

    /// Returns the round if its beat is still to be sent.
    pub fn check(&mut self, event: Event) -> Result<Option<usize>, Ignored> {
        let round = event.round.unwrap_or_else(|| self.round_of(event)).min(ROUNDS - 1);
        self.reporters.insert(event.by, Some((round, event.at)));
        if Some(round) <= self.last_checked() {
            return Err(Ignored("that round, or a later one, was checked already"));
        }
        let at = event.at - self.started_at;
        self.checks[round] = Some(Check { played: event.played, game_time: at - self.paused });
        let times = self.checks.map(|it| Some(it?.game_time));
        let rate = learned_rate(self.planned_rate, &times);
        self.measured_rate = Some(rate).filter(|it| matches!(it, FrameRate::Measured(_)));
        self.timeline.anchor(round, at, rate);
        (self.is_waiting, self.holding) = (false, round + 1);
        let is_due = self.next_beat <= round;
        self.next_beat = self.next_beat.max(round + 1);
        Ok(is_due.then_some(round))
    }

    /// For a check that does not name its round. After a stall the time is no guide, so a reporter's
    /// checks are counted.
    fn round_of(&self, event: Event) -> usize {
        match (self.reporters.get(&event.by), self.last_checked()) {
            (Some(&Some((own, at))), _) => return own + usize::from(event.at - at >= REPEAT_TIME),
            (Some(None), _) => return 0,
            (None, Some(last))
                if self.is_reported() && event.at - self.check_at(last) < SAME_EVENT =>
            {
                return last;
            }
            (None, _) => {}
        }
        let distance = |&round: &usize| self.check_at(round).millis().abs_diff(event.at.millis());
        (0..=self.awaited_round().unwrap_or(ROUNDS - 1)).min_by_key(distance).unwrap_or(0)
    }

    pub fn resume(&mut self, paused_at: Timestamp, at: Timestamp) {
        self.timeline.delay(paused_at - self.started_at, at - paused_at);
        self.paused += at - paused_at;
        self.is_waiting = false;
    }

    pub fn note_moves(&mut self, moves: [Option<Move>; ROUNDS]) {
        let mut rounds = self.moves.into_iter().zip(moves);
        self.moves_changed |= rounds.any(|(old, new)| old.is_some() && old != new);
        self.moves = moves;
    }

    pub fn next_due(&self) -> (Timestamp, Due) {
        let change_at = |round: usize| self.started_at + self.timeline.rounds[round].change;
        if let Some(round) = self.awaited_round() {
            let overdue_at = change_at(round) - WARNING_TIME;
            return if self.is_waiting {
                (overdue_at + LONGEST_SILENCE, Due::GiveUp)
            } else {
                (overdue_at, Due::Wait)
            };
        }
        if self.holding < self.next_beat {
            (self.started_at + self.holds(self.moves)[self.holding].release, Due::ChangeHold)
        } else if self.next_beat < ROUNDS {
            (self.check_at(self.next_beat), Due::Beat(self.next_beat))
        } else {
            (change_at(ROUNDS - 1) + OUTCOME_GRACE, Due::GiveUp)
        }
    }

    /// Does what is due, short of giving up, and says what that was.
    pub fn pass_deadline(&mut self) -> Due {
        let (_, due) = self.next_due();
        match due {
            Due::Beat(_) => self.next_beat += 1,
            Due::ChangeHold => self.holding += 1,
            Due::Wait => self.is_waiting = true,
            Due::GiveUp => {}
        }
        due
    }
}
