//! Settles which fields of a `bomb_state` are newer than the stored ones.
//!
//! A client may send a copy of a bomb that it saw earlier, as the console does after a restart. The
//! request then says when each field got its value, and the latest change to a field wins.

use std::collections::BTreeMap;

use super::patch::Change;
use crate::engine::facts::change_times::{ChangeTimes, fields_of};
use crate::engine::facts::observed::SeenMoves;
use crate::engine::facts::store::Facts;
use crate::fanfare::Timestamp;
use crate::rules::{Board, BoardError, Edgework, Move};
use crate::wire::{Field, Milliseconds, ModuleName};

pub struct Dates {
    /// From the request. A field that it does not date is changed now.
    given: BTreeMap<Field, Milliseconds>,
    stored: ChangeTimes,
    now: Timestamp,
    /// The fields whose times the request moves.
    pub new: ChangeTimes,
    /// Every field that it sets, for a bomb that has no times yet.
    pub all: ChangeTimes,
}

impl Dates {
    pub fn new(facts: &Facts, name: &ModuleName, given: BTreeMap<Field, Milliseconds>) -> Self {
        Self {
            given,
            stored: facts.change_times(name),
            now: facts.now(),
            new: ChangeTimes::default(),
            all: ChangeTimes::default(),
        }
    }

    /// Whether the request dates any field, and so may be out of date.
    pub fn is_copy(&self) -> bool {
        !self.given.is_empty()
    }

    /// Takes the fields that have been changed since their dates out of a request.
    pub fn drop_outdated(
        &mut self,
        facts: &Facts,
        name: &ModuleName,
        change: &mut Change,
        seen: &mut Option<SeenMoves>,
    ) {
        let unknown = Edgework::default();
        let edgework = facts.said_edgework(&name.bomb).unwrap_or(&unknown);
        let module = facts.module(name);
        let board = module.and_then(|module| module.said).unwrap_or_default();

        // Nothing in a copy of an earlier bomb is true of the one that has its name now.
        let serials = change.edgework.serial.flatten().zip(edgework.serial);
        let is_other_bomb = serials.is_some_and(|(sent, stored)| sent.is_far_from(stored));
        if is_other_bomb && self.is_outdated(Field::Serial) {
            *change = Change::default();
            *seen = None;
            return;
        }

        let update = &mut change.edgework;
        if let Some(Some(holders)) = &mut update.battery_holders {
            holders.sort_unstable();
        }
        self.settle(Field::Serial, &mut update.serial, &edgework.serial);
        self.settle(Field::BatteryHolders, &mut update.battery_holders, &edgework.battery_holders);
        self.settle(Field::Indicators, &mut update.indicators, &edgework.indicators);
        self.settle(Field::PortPlates, &mut update.port_plates, &edgework.port_plates);
        for gesture in Move::ALL {
            let [position, color] = fields_of(gesture);
            let stored = board.given()[gesture];
            self.settle(position, &mut change.buttons[gesture].position, &stored.position);
            self.settle(color, &mut change.buttons[gesture].color, &stored.color);
        }
        let stored_seen = module.map(|module| module.observed.moves).unwrap_or_default();
        self.settle(Field::Observed, seen, &stored_seen);
        if self.is_copy() {
            self.forget_clashes(change, board);
        }
    }

    fn date(&self, field: Field) -> Timestamp {
        let given = self.given.get(&field).map(|at| Timestamp::from_millis(at.0));
        given.map_or(self.now, |at| at.min(self.now))
    }

    fn is_outdated(&self, field: Field) -> bool {
        self.stored.get(field).is_some_and(|stored| self.date(field) < stored)
    }

    /// `sent` is `None` where the request leaves the field as it is.
    fn settle<T: PartialEq>(&mut self, field: Field, sent: &mut Option<T>, stored: &T) {
        let Some(value) = sent else { return };
        let differs = value != stored;
        self.all.set(field, self.date(field));
        if self.is_outdated(field) {
            if differs {
                *sent = None;
            }
        } else if differs || self.given.contains_key(&field) {
            self.new.set(field, self.date(field));
        }
    }

    /// Two people may each have given another button the same cell or colour. Only the defuser can
    /// say who is right, so it goes to neither.
    fn forget_clashes(&mut self, change: &mut Change, board: Board) {
        while let Err(error) = Board::new(change.buttons_over(board)) {
            let (BoardError::SamePosition(first, second, _)
            | BoardError::SameColor(first, second, _)) = error;
            for gesture in [first, second] {
                let [position, color] = fields_of(gesture);
                if let BoardError::SamePosition(..) = error {
                    change.buttons[gesture].position = Some(None);
                    self.new.set(position, self.now);
                } else {
                    change.buttons[gesture].color = Some(None);
                    self.new.set(color, self.now);
                }
            }
        }
    }
}
