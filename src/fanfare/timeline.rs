//! When each moment of one run is expected.

use super::drift::FrameRate;
use super::time::TimeSpan;
use super::waits::{WAITS_MS, waits_until_check};
use crate::rules::{Move, ROUNDS};

/// Half of the time that a hand or a mouse is given to get from one button to the next.
const HALF_TRAVEL: TimeSpan = TimeSpan::from_millis(75);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hold {
    pub press: TimeSpan,
    pub release: TimeSpan,
}

/// The times of one round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoundTimes {
    /// The beat two waits before the check.
    pub white: TimeSpan,
    /// The beat one wait before the check.
    pub grey: TimeSpan,
    pub check: TimeSpan,
    /// The safest moment to change buttons: midway between the latest that this check can come and
    /// the earliest that the next can. In the last round, the latest that the fanfare can end.
    pub change: TimeSpan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeline {
    pub rounds: [RoundTimes; ROUNDS],
    pub solve: TimeSpan,
    pub rate: FrameRate,
}

impl Timeline {
    pub fn new(rate: FrameRate) -> Self {
        let mut timeline = Self { rounds: Default::default(), solve: TimeSpan::ZERO, rate };
        timeline.plan(0, 0, TimeSpan::ZERO);
        timeline
    }

    /// Plans `first_round` and those after it, given that `waits_done` waits ended at `from`.
    fn plan(&mut self, first_round: usize, waits_done: usize, from: TimeSpan) {
        let rate = self.rate;
        let waits_until = |end: usize| &WAITS_MS[waits_done..end.max(waits_done)];
        let expected = |end: usize| from + rate.expected(waits_until(end));
        let estimate = |end: usize| rate.estimate(waits_until(end));
        for round in first_round..ROUNDS {
            let check = waits_until_check(round);
            let change_ms = if round + 1 < ROUNDS {
                let next_check = waits_until_check(round + 1);
                u64::midpoint(estimate(check).latest, estimate(next_check).earliest)
            } else {
                estimate(WAITS_MS.len()).latest
            };
            self.rounds[round] = RoundTimes {
                white: expected(check - 2),
                grey: expected(check - 1),
                check: expected(check),
                change: from + TimeSpan::from_millis(change_ms),
            };
        }
        self.solve = expected(WAITS_MS.len());
    }

    /// Takes the real time of a check, and plans the rest of the run from there, for `rate`.
    pub fn anchor(&mut self, round: usize, at: TimeSpan, rate: FrameRate) {
        let waits = waits_until_check(round);
        self.rate = rate;
        self.plan(round, waits, at);

        let before_check = |count| at - rate.expected(&WAITS_MS[waits - count..waits]);
        self.rounds[round].white = before_check(2);
        self.rounds[round].grey = before_check(1);

        // However early this check came, the earlier rounds must be over before it.
        let held_from = at - HALF_TRAVEL;
        for earlier in &mut self.rounds[..round] {
            for time in earlier.times_mut() {
                *time = held_from.min(*time);
            }
        }
    }

    /// Moves everything after `from` later, as a pause does.
    pub fn delay(&mut self, from: TimeSpan, by: TimeSpan) {
        let round_times = self.rounds.iter_mut().flat_map(RoundTimes::times_mut);
        for time in round_times.chain([&mut self.solve]) {
            if *time > from {
                *time += by;
            }
        }
    }

    /// When to hold each move. A repeated move is one unbroken hold, and the first hold is the
    /// starting press. Up to round `last_checked`, a hold ends at its check and the next starts.
    pub fn holds(
        &self,
        moves: [Option<Move>; ROUNDS],
        last_checked: Option<usize>,
    ) -> [Hold; ROUNDS] {
        let mut holds = [Hold { press: TimeSpan::ZERO, release: TimeSpan::ZERO }; ROUNDS];
        let mut press = TimeSpan::ZERO;
        for (round, times) in self.rounds.iter().enumerate() {
            let is_checked = last_checked.is_some_and(|last| round <= last);
            let change = if is_checked { times.check } else { times.change };
            let needs_travel = !is_checked && may_change_button(&moves, round);
            let half_gap = if needs_travel { HALF_TRAVEL } else { TimeSpan::ZERO };
            holds[round] = Hold { press, release: (change - half_gap).max(press) };
            press = change + half_gap;
        }
        holds
    }
}

/// Whether another round follows `round`, and is not known to have the same move.
fn may_change_button(moves: &[Option<Move>; ROUNDS], round: usize) -> bool {
    let Some(&next) = moves.get(round + 1) else { return false };
    next.is_none() || next != moves[round]
}

impl RoundTimes {
    const fn times_mut(&mut self) -> [&mut TimeSpan; 4] {
        [&mut self.white, &mut self.grey, &mut self.check, &mut self.change]
    }
}
