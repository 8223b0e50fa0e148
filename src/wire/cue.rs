//! What the player should do now.

use super::fields::Id;
use super::macros::outgoing;
use super::names::{Move, Position};
use crate::fanfare::Timestamp;

outgoing! {
    /// The cue has changed.
    pub struct CuePush {
        /// `null` when there is nothing to play.
        pub cue: Option<Cue>,
    }

    /// What the player should do now on the active module. It stands until the next one comes.
    pub struct Cue {
        pub bomb: Id,
        pub module: Id,
        pub action: Action,
        /// The round to play, the one that was lost, or the one whose move is not known.
        pub round: Option<usize>,
        /// `null` with `wait`, and only then.
        pub r#move: Option<Move>,
        /// Where that move's button is, if that is known.
        pub position: Option<Position>,
        /// The round before had the same move, so the player keeps holding.
        pub repeats: bool,
        /// This round's check should have been reported by now, so the game may have stalled.
        pub overdue: bool,
        /// Why the player has to `wait`.
        pub reason: Option<WaitReason>,
        /// With `hold`: the best estimate of when this round is checked.
        pub check_at: Option<Timestamp>,
        /// In a lockout: when it ends.
        pub ready_at: Option<Timestamp>,
    }

    /// `press` starts the fanfare, and is the first hold too.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Action {
        Press,
        Hold,
        Wait,
    }

    /// `last_check` means that all five rounds are played, and the outcome is still to come.
    /// `unreported` means that it never came.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum WaitReason {
        UnknownMove,
        MixedBomb,
        LostCheck,
        Lockout,
        LastCheck,
        Unreported,
    }
}
