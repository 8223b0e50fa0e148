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
/// What a program does within this time counts as one burst, such as sending all of Factory's
/// bombs, or connecting, asking and leaving over HTTP. A person or a game takes longer.
pub const ONE_BURST: TimeSpan = TimeSpan::from_millis(500);

// The course of a run.

/// An unreported check counts as overdue this long before the planned change of buttons, so that
/// clients hear of it well before they would let go.
pub const WARNING_TIME: TimeSpan = TimeSpan::from_millis(325);
/// How long past the latest expected end a run waits for a late report of its outcome.
pub const OUTCOME_GRACE: TimeSpan = TimeSpan::from_millis(1500);
/// Reports arrive a little late, so our lockout can outlast the module's by this much.
pub const REPORT_DELAY: TimeSpan = TimeSpan::from_millis(300);

// Telling two reports of one event from two events.

/// Two reporters tell of one start or one check within this time. Checks are at least 1.3 s apart.
pub const SAME_EVENT: TimeSpan = TimeSpan::from_secs(1);
/// One reporter's checks that come closer together than this are the same check. That is the
/// 1.3 s between checks, less the 0.8 s by which one report may be later than the next.
pub const REPEAT_TIME: TimeSpan = TimeSpan::from_millis(450);
/// How far the log or a bridge may be behind another source that tells of the same thing. It is
/// longer than a whole run.
pub const LONGEST_LAG: TimeSpan = TimeSpan::from_secs(15);
/// How far the log may be behind a start that a person reported. It is short, because a person can
/// report a start that never happened, and the log's events are ignored in the meantime.
pub const LOG_LAG_BEHIND_PERSON: TimeSpan = TimeSpan::from_secs(2);

// The dates that clients give to events.

/// How far back an event may be dated. An older date is probably on the wrong clock, or in seconds.
pub const OLDEST_EVENT: TimeSpan = TimeSpan::from_secs(60);
/// A client's estimate of our clock can be ahead by this much.
pub const CLOCK_ERROR: TimeSpan = TimeSpan::from_millis(250);

/// The earlier of two moments, or whichever one there is.
pub fn earliest(first: Option<Timestamp>, second: Option<Timestamp>) -> Option<Timestamp> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first.min(second)),
        _ => first.or(second),
    }
}
