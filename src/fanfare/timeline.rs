use super::drift::{BLIND_FPS, FrameRate};
use super::lateness::Lateness;
use super::{TRAVEL_MS, WAITS_MS, waits_until_check};
use crate::rules::{Move, ROUNDS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hold {
    pub press_ms: u32,
    pub release_ms: u32,
}

/// The times of one round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoundTimes {
    pub white_ms: u32,
    pub grey_ms: u32,
    pub check_ms: u32,
    /// The safest moment to move on: midway between the latest that this check can come and the
    /// earliest that the next can. In the last round, the latest that the fanfare can end.
    change_ms: u32,
}

/// The expected course of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeline {
    pub rounds: [RoundTimes; ROUNDS],
    pub solve_ms: u32,
    pub rate: FrameRate,
    lateness: Lateness,
}

impl Timeline {
    pub fn new(rate: FrameRate) -> Self {
        let mut timeline =
            Self { rounds: Default::default(), solve_ms: 0, rate, lateness: Lateness::default() };
        timeline.plan(0, 0, 0);
        timeline
    }

    /// Plans `first_round` and those after it, given that `waits_done` waits ended at `from_ms`.
    fn plan(&mut self, first_round: usize, waits_done: usize, from_ms: u32) {
        let rate = self.rate;
        let until = |waits: usize| &WAITS_MS[waits_done..waits.max(waits_done)];
        for round in first_round..ROUNDS {
            let check = waits_until_check(round);
            let this = rate.estimate(until(check));
            let change = if round + 1 < ROUNDS {
                this.latest.midpoint(rate.estimate(until(waits_until_check(round + 1))).earliest)
            } else {
                rate.estimate(until(WAITS_MS.len())).latest
            };
            self.rounds[round] = RoundTimes {
                white_ms: from_ms + rate.best_ms(until(check - 2)),
                grey_ms: from_ms + rate.best_ms(until(check - 1)),
                check_ms: from_ms + this.best,
                change_ms: from_ms + change,
            };
        }
        self.solve_ms = from_ms + rate.best_ms(until(WAITS_MS.len()));
    }

    /// Takes the real time of a check, `paused_ms` of which passed in pauses. It learns the frame
    /// rate from it, where it can, and plans the rest of the run from there.
    pub fn anchor(&mut self, round: usize, at_ms: u32, paused_ms: u32) {
        let waits = waits_until_check(round);
        let played_ms = at_ms.saturating_sub(paused_ms);
        self.lateness.note(round, played_ms);
        self.rate = self
            .rate
            .revised(&WAITS_MS[..waits], played_ms.saturating_sub(self.lateness.stall_ms()));
        self.plan(round, waits, at_ms);

        let before =
            |count| at_ms.saturating_sub(self.rate.best_ms(&WAITS_MS[waits - count..waits]));
        (self.rounds[round].white_ms, self.rounds[round].grey_ms) = (before(2), before(1));
        // A check that came far too early must not leave earlier rounds in its future.
        let held_from = at_ms.saturating_sub(TRAVEL_MS / 2);
        for earlier in &mut self.rounds[..round] {
            earlier.times().into_iter().for_each(|time| *time = held_from.min(*time));
        }
    }

    /// The measured rate, if the next run should be planned for it. One late check may be a stall,
    /// and planning for a very slow game would lose in a quick one.
    pub fn lesson(&self) -> Option<FrameRate> {
        let FrameRate::Measured(fps) = self.rate else { return None };
        (fps >= BLIND_FPS || self.lateness.checks() > 1).then_some(self.rate)
    }

    /// Moves everything after `from_ms` later, as a pause does.
    pub fn delay(&mut self, from_ms: u32, by_ms: u32) {
        let times = self.rounds.iter_mut().flat_map(RoundTimes::times);
        for time in times.chain([&mut self.solve_ms]).filter(|time| **time > from_ms) {
            *time += by_ms;
        }
    }

    /// The latest that the fanfare is expected to end.
    pub const fn end_ms(&self) -> u32 {
        self.rounds[ROUNDS - 1].change_ms
    }

    /// When to hold each move. A repeated move is one unbroken hold, and the first hold is the
    /// starting press.
    pub fn holds(&self, moves: [Option<Move>; ROUNDS]) -> [Hold; ROUNDS] {
        let half_gap = |before: usize| match moves.get(before..=before + 1) {
            Some([this, next]) if this.is_none() || this != next => TRAVEL_MS / 2,
            _ => 0,
        };
        let mut press_ms = 0;
        std::array::from_fn(|round| {
            let change = self.rounds[round].change_ms;
            let release_ms = change.saturating_sub(half_gap(round)).max(press_ms);
            let hold = Hold { press_ms, release_ms };
            press_ms = change + half_gap(round);
            hold
        })
    }
}

impl RoundTimes {
    const fn times(&mut self) -> [&mut u32; 4] {
        [&mut self.white_ms, &mut self.grey_ms, &mut self.check_ms, &mut self.change_ms]
    }
}
