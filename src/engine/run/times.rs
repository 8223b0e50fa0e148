//! Every length of time that the engine goes by, with its reason. The module's own timing is in
//! the `fanfare` layer.

use crate::fanfare::{TimeSpan, Timestamp};

// Signs of life.

/// A game that gives no sign of life for this long is taken to be gone, and a run stops waiting for
/// a check after as long. A stall is over far sooner, and a dead bomb should not be shown longer.
pub const LONGEST_SILENCE: TimeSpan = TimeSpan::from_secs(10 * 60);
/// How long a finished module stays active, so that viewers see how it ended.
pub const LINGER: TimeSpan = TimeSpan::from_secs(5);
/// How long a module stays active after a run whose end nobody saw. If that was a strike, the
/// player needs this long to try again with a hotkey.
pub const RETRY_WINDOW: TimeSpan = TimeSpan::from_secs(25);
/// What a program sends within this time belongs together, such as all of Factory's bombs, or a
/// run that is told again after a reconnection. A person or a game takes longer.
pub const ONE_BURST: TimeSpan = TimeSpan::from_millis(500);

// The course of a run.

/// An unreported check counts as overdue this long before the planned change of buttons, so that
/// clients hear of it well before they would let go.
pub const WARNING_TIME: TimeSpan = TimeSpan::from_millis(325);
/// How long past the latest expected end a run waits for a late report of its outcome.
pub const OUTCOME_GRACE: TimeSpan = TimeSpan::from_millis(1500);
/// A person reports a strike a little late, so our lockout can outlast the module's by this much.
pub const REPORT_DELAY: TimeSpan = TimeSpan::from_millis(300);

// The dates that clients give to events.

/// How far back an `at` may lie. An older one is probably on the wrong clock, or in seconds.
pub const OLDEST_AT: TimeSpan = TimeSpan::from_secs(60);
/// The greatest `ago_ms`, which can date an outcome from long before a restart. A greater one is
/// probably a reading of a clock.
pub const LONGEST_AGO: TimeSpan = TimeSpan::from_secs(24 * 60 * 60);
/// A client's estimate of our clock can be ahead by this much.
pub const CLOCK_ERROR: TimeSpan = TimeSpan::from_millis(250);

/// The earliest of these moments that is still to come.
pub fn first_after(
    now: Timestamp,
    moments: impl IntoIterator<Item = Option<Timestamp>>,
) -> Option<Timestamp> {
    moments.into_iter().flatten().filter(|&at| at > now).min()
}
