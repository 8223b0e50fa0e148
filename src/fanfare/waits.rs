//! The module's own timing.

use super::time::TimeSpan;

/// The fanfare is this chain of waits.
pub(super) const WAITS_MS: [u64; 30] = [
    569, 384, 387, 401, 412, 261, 291, 267, 378, 380, 375, 408, 460, 358, 357, 382, 380, 332, 354,
    349, 348, 317, 330, 308, 328, 358, 344, 320, 334, 325,
];

/// After a strike, the module ignores presses for this long.
pub const LOCKOUT: TimeSpan = TimeSpan::from_millis(3026);

/// How many waits have ended when a round is checked.
pub(super) const fn waits_until_check(round: usize) -> usize {
    12 + 4 * round
}

/// How long this many waits take at the least. A slow game only makes them longer.
fn shortest(waits: usize) -> TimeSpan {
    TimeSpan::from_millis(WAITS_MS[..waits].iter().sum())
}

pub fn earliest_check(round: usize) -> TimeSpan {
    shortest(waits_until_check(round))
}

pub fn earliest_solve() -> TimeSpan {
    shortest(WAITS_MS.len())
}

/// The earliest time at which a run that loses `round` can be followed by another.
pub fn earliest_retry(round: usize) -> TimeSpan {
    let waits_until_strike = waits_until_check(round) + 1;
    shortest(waits_until_strike) + LOCKOUT
}
