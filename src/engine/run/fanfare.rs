//! One fanfare. With a reporter, each hold lasts until its check is reported. With none, the
//! holds change by the clock. Rounds are counted from 0.

use std::collections::BTreeMap;

use super::event::{Accepted, Event, Ignored, Reporter};
use super::times::{
    LONGEST_SILENCE, ONE_BURST, OUTCOME_GRACE, REPEAT_TIME, SAME_EVENT, WARNING_TIME,
};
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
    /// Push the beat of this round.
    Beat(usize),
    /// Move on to the next round's hold.
    ChangeHold,
    /// Begin to wait for a check that is overdue.
    Wait,
    /// Warn that the check has not been reported.
    Warn,
    /// End the run as unreported.
    GiveUp,
}

pub struct Run {
    pub started_at: Timestamp,
    pub timeline: Timeline,
    /// The total length of the reported pauses.
    pub paused: TimeSpan,
    /// The checks that were reported.
    pub checks: [Option<Check>; ROUNDS],
    /// Who reports its checks, each with the round and time of the last that it reported.
    pub reporters: BTreeMap<Reporter, Option<(usize, Timestamp)>>,
    /// It was found in the log in mid-fanfare, so its times are only rough.
    pub is_recovered: bool,
    /// The log's latest check of this run. It keeps the cue from going back while a bridge that
    /// has reconnected reports the run again from its start.
    pub logged_check: Option<(usize, Played)>,
    /// The run stands still, because a check is overdue.
    pub is_waiting: bool,
    /// It is waiting, and no report of that check seems to be on its way.
    pub is_overdue: bool,
    /// Until then, a client that reported an old event may still be sending the later ones.
    catching_up_until: Timestamp,
    /// The round whose move is to be held now, in a run with no reporter.
    holding: usize,
    /// The frame rate that the times of its checks show. The next run is planned for it.
    pub measured_rate: Option<FrameRate>,
    /// The moves as they were last known.
    moves: [Option<Move>; ROUNDS],
    /// A move that was known has changed since the start.
    pub moves_changed: bool,
    planned_rate: FrameRate,
    /// The first round whose beat is still to be pushed.
    next_beat: usize,
}

impl Run {
    pub fn new(started_at: Timestamp, now: Timestamp, rate: FrameRate) -> Self {
        let timeline = Timeline::new(rate);
        // A start can be reported late, and the beats that are past by then would only mislead.
        let past_beats =
            timeline.rounds.iter().filter(|round| started_at + round.check < now).count();
        Self {
            started_at,
            timeline,
            paused: TimeSpan::ZERO,
            checks: [None; ROUNDS],
            reporters: BTreeMap::new(),
            is_recovered: false,
            logged_check: None,
            is_waiting: false,
            is_overdue: false,
            catching_up_until: Timestamp::default(),
            holding: 0,
            measured_rate: None,
            moves: [None; ROUNDS],
            moves_changed: false,
            planned_rate: rate,
            next_beat: past_beats,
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

    /// The round whose check is to be reported next, if the run has a reporter.
    pub fn awaited_round(&self) -> Option<usize> {
        let next = self.last_checked().map_or(0, |round| round + 1);
        if self.is_reported() && next < ROUNDS { Some(next) } else { None }
    }

    /// The round of the latest check that anyone has reported, and what was held at it.
    fn latest_check(&self) -> Option<(usize, Option<Played>)> {
        let own = self.last_checked().and_then(|round| Some((round, self.checks[round]?.played)));
        own.max(self.logged_check.map(|(round, played)| (round, Some(played))))
    }

    /// The round whose move is to be held now, or `ROUNDS` once all five are played.
    pub fn round_to_hold(&self) -> usize {
        if !self.is_reported() {
            return self.holding;
        }
        self.latest_check().map_or(0, |(round, _)| round + 1)
    }

    /// The round of the latest check, if what was held at it loses. The strike is then on its way.
    pub fn lost_check(&self) -> Option<usize> {
        let (round, Some(played)) = self.latest_check()? else { return None };
        let is_wrong_move =
            self.moves[round].is_some_and(|wanted| played != Played::from(Some(wanted)));
        if played == Played::Nothing || is_wrong_move { Some(round) } else { None }
    }

    /// A check that does not say what was held only shows that the rounds before it were won.
    pub fn rounds_won(&self) -> usize {
        let Some((round, played)) = self.latest_check() else { return 0 };
        let is_won =
            self.moves[round].is_some_and(|wanted| played == Some(Played::from(Some(wanted))));
        round + usize::from(is_won)
    }

    pub fn holds(&self, moves: [Option<Move>; ROUNDS]) -> [Hold; ROUNDS] {
        self.timeline.holds(moves, self.last_checked())
    }

    /// The point that the fanfare has reached by `at`. With a reporter, that is no earlier than the
    /// last reported check, and before the next one.
    pub fn reached_by(&self, at: Timestamp) -> Timestamp {
        let Some(awaited) = self.awaited_round() else { return at };
        let earliest = self.last_checked().map_or(self.started_at, |round| self.check_at(round));
        let latest = self.check_at(awaited) - TimeSpan::from_millis(1);
        at.max(earliest).min(latest)
    }

    /// Whether a start in mid-run is a new press, and not a duplicate or a person's mistake.
    pub fn is_restarted_by(&self, start: Event) -> bool {
        let elapsed = start.at - self.started_at;
        if start.reports_checks && elapsed > SAME_EVENT {
            return true;
        }
        // It is a retry if an unreported strike and its lockout could be over by now. A stalled
        // game looks the same from outside, so if the run has reporters, only they are believed.
        let retry_from = earliest_retry(self.last_checked().unwrap_or(0)) + self.paused;
        let is_believed = !self.is_reported() || self.reporters.contains_key(&start.by);
        elapsed >= retry_from && is_believed
    }

    /// The round that a strike at `at` was for: the last reported check, or else the last one by
    /// the clock.
    pub fn lost_round(&self, at: Timestamp) -> Option<usize> {
        if self.is_reported()
            && let Some(round) = self.last_checked()
        {
            return Some(round);
        }
        (0..ROUNDS).rfind(|&round| self.check_at(round) <= at)
    }

    /// Records a reported check, and plans the later rounds from its time.
    pub fn check(&mut self, event: Event) -> Result<Accepted, Ignored> {
        let round = event.round.unwrap_or_else(|| self.infer_round(event)).min(ROUNDS - 1);
        self.reporters.insert(event.by, Some((round, event.at)));
        if self.last_checked().is_some_and(|last| round <= last) {
            return Err(Ignored::AlreadyChecked);
        }
        let elapsed = event.at - self.started_at;
        self.checks[round] = Some(Check { played: event.played, game_time: elapsed - self.paused });

        let game_times = self.checks.map(|check| Some(check?.game_time));
        let rate = learned_rate(self.planned_rate, &game_times);
        self.measured_rate = if matches!(rate, FrameRate::Measured(_)) { Some(rate) } else { None };
        self.timeline.anchor(round, elapsed, rate);
        self.is_waiting = false;
        self.is_overdue = false;
        self.holding = round + 1;

        if round < self.next_beat {
            return Ok(Accepted::WithoutBeat);
        }
        self.next_beat = round + 1;
        Ok(Accepted::WithBeat { round })
    }

    /// The round of a check that does not name one. After a stall the time is no guide, so a
    /// reporter's checks are counted.
    fn infer_round(&self, event: Event) -> usize {
        match self.reporters.get(&event.by) {
            Some(&Some((last_round, last_at))) => {
                let is_duplicate = event.at - last_at < REPEAT_TIME;
                if is_duplicate { last_round } else { last_round + 1 }
            }
            // This reporter's first check.
            Some(None) => 0,
            None => self.round_by_time(event.at),
        }
    }

    /// The round of a check at `at` from someone who is not yet a reporter of this run.
    fn round_by_time(&self, at: Timestamp) -> usize {
        // It may be the check that another reporter has just reported.
        if let Some(last) = self.last_checked()
            && self.is_reported()
            && at - self.check_at(last) < SAME_EVENT
        {
            return last;
        }
        let last_possible = self.awaited_round().unwrap_or(ROUNDS - 1);
        let distance = |&round: &usize| self.check_at(round).millis().abs_diff(at.millis());
        (0..=last_possible).min_by_key(distance).unwrap_or(0)
    }

    pub fn resume(&mut self, paused_at: Timestamp, at: Timestamp) {
        self.timeline.delay(paused_at - self.started_at, at - paused_at);
        self.paused += at - paused_at;
        self.is_waiting = false;
        self.is_overdue = false;
    }

    /// A bridge that has reconnected, or a test that does not wait, sends several old events in a
    /// row. Between two of them, the next is not missing.
    pub fn note_age_of_report(&mut self, event: Event, now: Timestamp) {
        if now - event.at > SAME_EVENT {
            self.catching_up_until = now + ONE_BURST;
        }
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
            return if !self.is_waiting {
                (overdue_at, Due::Wait)
            } else if !self.is_overdue {
                (overdue_at.max(self.catching_up_until), Due::Warn)
            } else {
                (overdue_at + LONGEST_SILENCE, Due::GiveUp)
            };
        }
        if self.holding < self.next_beat {
            (self.started_at + self.holds(self.moves)[self.holding].release, Due::ChangeHold)
        } else if self.next_beat < ROUNDS {
            (self.check_at(self.next_beat), Due::Beat(self.next_beat))
        } else {
            let outcome_due_at = change_at(ROUNDS - 1) + OUTCOME_GRACE;
            (outcome_due_at.max(self.catching_up_until), Due::GiveUp)
        }
    }

    /// Does what is due, and returns what that was. Giving up is left to the caller.
    pub fn pass_deadline(&mut self) -> Due {
        let (_, due) = self.next_due();
        match due {
            Due::Beat(_) => self.next_beat += 1,
            Due::ChangeHold => self.holding += 1,
            Due::Wait => self.is_waiting = true,
            Due::Warn => self.is_overdue = true,
            Due::GiveUp => {}
        }
        due
    }
}
