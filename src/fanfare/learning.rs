//! The frame rate, from how late the checks of a run came.

use super::drift::FrameRate;
use super::time::TimeSpan;
use super::waits::{WAITS_MS, waits_until_check};
use crate::rules::ROUNDS;

/// When each reported check came, with the time of reported pauses taken off.
pub type CheckTimes = [Option<TimeSpan>; ROUNDS];

/// A chain of waits, and how long it really took.
struct Interval {
    waits: &'static [u64],
    elapsed_ms: u64,
}

impl Interval {
    fn overshoot_per_wait_ms(&self) -> u64 {
        let nominal_ms = self.waits.iter().sum();
        self.elapsed_ms.saturating_sub(nominal_ms) / self.waits.len() as u64
    }

    fn is_on_time_at(&self, rate: FrameRate) -> bool {
        self.elapsed_ms <= rate.estimate(self.waits).latest
    }
}

/// The frame rate that the checks suggest, or `planned` if they suggest none.
///
/// It times two intervals, up to the first check and from there to the latest, and goes by the one
/// with less delay. A slow game delays both, while a stall or a late report delays only one.
pub fn learned_rate(planned: FrameRate, checks: &CheckTimes) -> FrameRate {
    let mut reported = (0..ROUNDS).filter_map(|round| Some((round, checks[round]?)));
    let Some((first_round, first_at)) = reported.next() else { return planned };
    let Some((last_round, last_at)) = reported.next_back() else { return planned };
    let first = waits_until_check(first_round);
    let last = waits_until_check(last_round);
    let early = Interval { waits: &WAITS_MS[..first], elapsed_ms: first_at.millis() };
    let late =
        Interval { waits: &WAITS_MS[first..last], elapsed_ms: (last_at - first_at).millis() };

    // A rate that was given is kept, unless both intervals are too slow for it.
    let is_given = matches!(planned, FrameRate::Given(_));
    if is_given && (early.is_on_time_at(planned) || late.is_on_time_at(planned)) {
        return planned;
    }
    let quicker = std::cmp::min_by_key(early, late, Interval::overshoot_per_wait_ms);
    FrameRate::measure(quicker.waits, quicker.elapsed_ms).unwrap_or(planned)
}
