//! When the module looks at its buttons, and when to hold them.
//!
//! Every time here is in milliseconds from the starting press, and rounds count from 0.

mod cues;
mod drift;
mod lateness;
mod model;
mod timeline;

pub use cues::Cues;
pub use drift::{Fps, FrameRate};
pub use model::{Frames, Module, Signal};
pub use timeline::Timeline;

/// The fanfare is this chain of waits.
pub const WAITS_MS: [u32; 30] = [
    569, 384, 387, 401, 412, 261, 291, 267, 378, 380, 375, 408, 460, 358, 357, 382, 380, 332, 354,
    349, 348, 317, 330, 308, 328, 358, 344, 320, 334, 325,
];

/// How long after a strike presses start nothing.
pub const LOCKOUT_MS: u32 = 3026;

/// The time that a hand or a mouse is given between two buttons.
pub const TRAVEL_MS: u32 = 150;

/// How many waits have ended when a round is checked.
const fn waits_until_check(round: usize) -> usize {
    12 + 4 * round
}

/// The soonest that a strike in `round` can be followed by another start.
pub fn earliest_retry_ms(round: usize) -> u32 {
    WAITS_MS[..=waits_until_check(round)].iter().sum::<u32>() + LOCKOUT_MS
}

#[cfg(test)]
mod tests;
