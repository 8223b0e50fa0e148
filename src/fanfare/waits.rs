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

/// The earliest time at which a run that loses `round` can be followed by another.
pub fn earliest_retry(round: usize) -> TimeSpan {
    let waits_until_strike = waits_until_check(round) + 1;
    let strike = TimeSpan::from_millis(WAITS_MS[..waits_until_strike].iter().sum());
    strike + LOCKOUT
}
