//! Names and seeds are used again, so a name does not identify a bomb. Each bomb has a life that
//! begins once and ends once. This file decides whether an input is about that life or the next.

use super::signs::Signs;
use crate::engine::run::times::{LONGEST_LAG, ONE_BURST};
use crate::fanfare::Timestamp;
use crate::rules::{Board, Move, Position, Serial};
use crate::wire::{ClientId, Id};

pub struct Life {
    /// The number of its record in the history.
    pub number: u64,
    /// The serial that the log gave it, or else the last one that a client did.
    pub serial: Option<Serial>,
    /// The log's mission in which it was built, or `None` if the log has not introduced it.
    pub mission: Option<u64>,
    pub began_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    /// A bridge, or a log that was being followed, has reported it as a new bomb.
    pub has_first_report: bool,
    /// For a copy that was typed under another name: the game's own name for the same bomb.
    pub original: Option<Id>,
    /// It was typed while the game's bomb with the same serial was dormant.
    pub may_be_copy: bool,
    pub signs: Signs,
}

/// Which bomb an input means, when its name is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhichBomb {
    Same,
    /// The next one, after one that is gone. Nothing of that one is kept.
    Next,
    /// The next one, or else the same one if its serial was badly misheard. Only a person can tell,
    /// so what clients said is kept until they say it again.
    TypedOver,
}

/// What a `bomb_state` says about which bomb it means.
pub struct Description {
    pub client: ClientId,
    pub serial: Option<Serial>,
    /// Its buttons, if it is whole: it gives the serial and all three positions, as a correction
    /// seldom does.
    pub whole_board: Option<Board>,
    /// A bridge says that it has never reported this module before.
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

    /// Whether a log or a bridge has reported it or its original, and not only people.
    pub const fn is_seen_by_game(&self) -> bool {
        let is_copy = self.original.is_some() || self.may_be_copy;
        self.mission.is_some() || self.signs.has_had_bridge || is_copy
    }

    /// Whether it may turn out to be an earlier life that is being sent again in one burst. That
    /// happens when a bridge reconnects, or when a log is found anew.
    pub fn may_be_resent(&self, now: Timestamp) -> bool {
        !self.has_first_report && now - self.began_at < ONE_BURST
    }

    /// Whether a serial is too unlike its own to be a typing mistake.
    pub fn is_far_from(&self, serial: Option<Serial>) -> bool {
        self.serial.zip(serial).is_some_and(|(own, other)| own.is_far_from(other))
    }

    /// Decides which bomb a `bomb_state` means, by the table in `protocol/lifecycle.md`.
    /// `known_board` has the module's buttons so far, and is `None` for a new module.
    pub fn which_is_described(
        &self,
        description: &Description,
        known_board: Option<Board>,
        in_log: InLog,
    ) -> WhichBomb {
        let is_over = self.ended_at.is_some();
        let is_gone = is_over || (in_log == InLog::Silent && !self.signs.has_bridge());
        if self.is_far_from(description.serial) {
            return if is_gone {
                WhichBomb::Next
            } else if self.mission.is_some() {
                // The log's bomb is still there, so the schedule will warn of a mixed bomb.
                WhichBomb::Same
            } else {
                WhichBomb::TypedOver
            };
        }
        // A log would have shown the next mission before anyone could describe its bomb.
        if in_log == InLog::Current {
            return WhichBomb::Same;
        }
        let is_new_client = !self.signs.knows(description.client);
        // After a crash, nothing says that the bomb ended. The relaunched game has a new bridge.
        let may_be_relaunched = is_new_client && self.signs.has_lost_bridge();
        let may_have_next_bomb = (is_new_client && is_gone) || may_be_relaunched;
        // A bridge sends `first_report` only once for a module. So if this bomb has had a bridge,
        // even one that left at once, a new client that sends it is in another launch of the game.
        let is_another_bridge =
            is_new_client && self.signs.has_had_bridge && !self.signs.has_bridge();
        if description.is_first_report && (may_have_next_bomb || is_another_bridge) {
            return WhichBomb::Next;
        }
        let Some(new_board) = description.whole_board else { return WhichBomb::Same };
        let is_next = match known_board {
            // A module that the bomb did not have.
            None => may_have_next_bomb,
            // A relaunched game deals the buttons anew.
            Some(known) if has_button_moved(known, new_board) => is_gone || may_be_relaunched,
            // The very same module. The client that saw it end is only repeating itself.
            Some(_) => is_over && is_new_client,
        };
        if is_next { WhichBomb::Next } else { WhichBomb::Same }
    }

    /// A `clear` ends no life, so the next description continues it unless it is plainly of another
    /// bomb.
    pub fn goes_on_after_clear(&self, description: &Description) -> bool {
        !self.is_far_from(description.serial) && !description.is_first_report
    }

    /// Decides which bomb the log means when it introduces a module in `mission`.
    /// `is_known_module` says that the daemon has that module already.
    pub fn which_is_logged(
        &self,
        mission: u64,
        is_known_module: bool,
        now: Timestamp,
    ) -> WhichBomb {
        let is_same = if let Some(own_mission) = self.mission {
            own_mission == mission
        } else if let Some(ended_at) = self.ended_at {
            // A bridge can report a whole life before a late log shows its beginning.
            let has_just_ended = now - ended_at < LONGEST_LAG;
            let may_be_ahead_of_log =
                self.signs.has_bridge() || (self.signs.has_had_bridge && has_just_ended);
            is_known_module && may_be_ahead_of_log
        } else {
            !self.signs.is_dormant
        };
        if is_same { WhichBomb::Same } else { WhichBomb::Next }
    }
}

fn has_button_moved(known: Board, new: Board) -> bool {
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
        if self.serial.is_some() && self.serial != other.serial {
            return true;
        }
        let mut positions = self.positions.into_iter().zip(other.positions);
        positions.any(|(own, other)| own.is_some() && own != other)
    }
}
