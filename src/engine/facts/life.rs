//! A name is not a bomb, because names and seeds are used again. A bomb has a life that begins once
//! and ends once, and this file alone decides whether something is of that life or of the next.

use super::signs::Signs;
use crate::engine::run::times::{LONGEST_LAG, ONE_BURST};
use crate::fanfare::Timestamp;
use crate::rules::{Board, Move, Position, Serial};
use crate::wire::{ClientId, Id};

pub struct Life {
    /// The number of its past bomb.
    pub number: u64,
    /// The serial that the log gave it, or else the last one that a client did.
    pub serial: Option<Serial>,
    /// The log's mission in which it was built. The log speaks of no bomb that has none.
    pub mission: Option<u64>,
    pub began_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    /// A bridge, or a log that was being followed, has told of it as a new bomb.
    pub has_first_report: bool,
    /// For a copy that was typed under another name: the game's own name for the same bomb.
    pub original: Option<Id>,
    /// The game has shown a bomb with its serial, but was silent when this one was typed.
    pub may_be_copy: bool,
    pub signs: Signs,
}

/// Which bomb something speaks of, under a name that is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhichBomb {
    Same,
    /// The next one, after one that is gone. Nothing of that one is kept.
    Next,
    /// The next one, or else a living one whose serial was badly misheard. Only a person can tell,
    /// so what clients said is kept until they say it again.
    TypedOver,
}

/// What a `bomb_state` says about which bomb it means.
pub struct Description {
    pub client: ClientId,
    pub serial: Option<Serial>,
    /// Its buttons, if it gives the serial and all three positions, and so is no mere correction.
    pub whole_board: Option<Board>,
    /// A bridge says that it has never told of this module before.
    pub is_first_report: bool,
}

/// What the game's log shows of a life.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InLog {
    No,
    /// It is in the mission that the log is at, whether that has ended or not.
    Current,
    /// It is in that mission, but the log has been silent for too long.
    Silent,
}

impl Life {
    pub fn new(number: u64, serial: Option<Serial>, began_at: Timestamp) -> Self {
        Self {
            number,
            serial,
            mission: None,
            began_at,
            ended_at: None,
            has_first_report: false,
            original: None,
            may_be_copy: false,
            signs: Signs::default(),
        }
    }

    /// Whether a log or a bridge has told of it, and not only people.
    pub const fn is_seen_by_game(&self) -> bool {
        let is_copy = self.original.is_some() || self.may_be_copy;
        self.mission.is_some() || self.signs.has_had_bridge || is_copy
    }

    /// Whether it is still being told all at once, and so may turn out to be an earlier life again.
    /// That happens when a bridge reconnects, or when a log is found anew.
    pub fn may_be_retold(&self, now: Timestamp) -> bool {
        !self.has_first_report && now - self.began_at < ONE_BURST
    }

    /// Whether a serial is too unlike its own to be a typing mistake.
    pub fn is_far_from(&self, serial: Option<Serial>) -> bool {
        self.serial.zip(serial).is_some_and(|(own, other)| own.is_far_from(other))
    }

    /// `known_board` is what is known of the buttons, unless the module itself is unknown.
    pub fn which_is_described(
        &self,
        description: &Description,
        known_board: Option<Board>,
        in_log: InLog,
    ) -> WhichBomb {
        let is_over = self.ended_at.is_some();
        let is_gone = is_over || in_log == InLog::Silent && !self.signs.has_bridge();
        if self.is_far_from(description.serial) {
            return match (is_gone, self.mission) {
                (true, _) => WhichBomb::Next,
                // The log's bomb is still there, so the schedule will call this a mixed one.
                (false, Some(_)) => WhichBomb::Same,
                (false, None) => WhichBomb::TypedOver,
            };
        }
        // A log would have shown the next mission before anyone could describe its bomb.
        if in_log == InLog::Current {
            return WhichBomb::Same;
        }
        let is_stranger = !self.signs.knows(description.client);
        // After a crash, nothing says that the bomb ended. The relaunched game has a new bridge.
        let may_be_relaunched = is_stranger && self.signs.has_lost_bridge();
        let is_new_to_client = is_gone && is_stranger || may_be_relaunched;
        // However briefly it stayed, the bridge that told of this bomb would not call it new.
        let is_another_bridge =
            is_stranger && self.signs.has_had_bridge && !self.signs.has_bridge();
        let is_next = match (description.whole_board, known_board) {
            _ if description.is_first_report && (is_new_to_client || is_another_bridge) => true,
            (None, _) => false,
            (Some(_), None) => is_new_to_client,
            (Some(new), Some(known)) if has_moved(known, new) => is_gone || may_be_relaunched,
            (Some(_), Some(_)) => is_over && is_stranger,
        };
        if is_next { WhichBomb::Next } else { WhichBomb::Same }
    }

    /// A clear ends no life, so one that was cleared goes on unless the next is plainly another.
    pub fn goes_on_after_clear(&self, description: &Description) -> bool {
        !self.is_far_from(description.serial) && !description.is_first_report
    }

    /// For a module that the log introduces in `mission`. `is_known` says that a client has sent it.
    pub fn which_is_logged(&self, mission: u64, is_known: bool, now: Timestamp) -> WhichBomb {
        let is_same = match (self.mission, self.ended_at) {
            (Some(own), _) => own == mission,
            (None, None) => !self.signs.is_dormant,
            // A bridge can tell of a whole life before a late log does.
            (None, Some(ended_at)) => {
                let has_just_ended = now - ended_at < LONGEST_LAG;
                is_known && (self.signs.has_bridge() || self.signs.has_had_bridge && has_just_ended)
            }
        };
        if is_same { WhichBomb::Same } else { WhichBomb::Next }
    }
}

fn has_moved(known: Board, new: Board) -> bool {
    Identity::new(None, known).is_contradicted_by(Identity::new(None, new))
}

/// What tells a module from another one under the same name, within one life.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Identity {
    serial: Option<Serial>,
    positions: [Option<Position>; 3],
}

impl Identity {
    pub fn new(serial: Option<Serial>, board: Board) -> Self {
        Self { serial, positions: Move::ALL.map(|gesture| board.given()[gesture].position) }
    }

    /// Whether anything that is known of this one is different in the other, or unknown there.
    pub fn is_contradicted_by(self, other: Self) -> bool {
        let mut positions = self.positions.into_iter().zip(other.positions);
        self.serial.is_some() && self.serial != other.serial
            || positions.any(|(own, other)| own.is_some() && own != other)
    }
}
