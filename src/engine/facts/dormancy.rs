//! One rule takes a crashed game off the air: a bomb is dormant from ten minutes after its last
//! sign of life, until the next one.

use super::life::InLog;
use super::store::Facts;
use crate::engine::run::times::LONGEST_SILENCE;
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{ClientId, Id};

impl Facts {
    /// A client speaks of a bomb. `is_bridge` says that it sees the game itself.
    pub fn note_client(&mut self, bomb: &Id, client: ClientId, is_bridge: bool) {
        let now = self.now;
        let original = self.original_of(bomb).cloned();
        for name in [bomb].into_iter().chain(&original) {
            if let Some(life) = self.life_mut(name) {
                life.signs.note(client, is_bridge, now);
            }
        }
        self.review_signs(original.as_ref().unwrap_or(bomb));
    }

    /// A client clears a module. If its bomb is over, what it describes next is another bomb.
    pub fn note_clear(&mut self, bomb: &Id, client: ClientId) {
        let Some(life) = self.life_mut(bomb) else { return };
        if life.ended_at.is_some() {
            life.signs.forget(client);
        } else {
            life.signs.meet(client);
        }
    }

    /// `has_stayed` says that it was connected for longer than one request takes.
    pub fn lose_client(&mut self, client: ClientId, has_stayed: bool) {
        for name in self.modules.reported_by(client) {
            let can_log_report =
                self.in_log(&name.bomb) != InLog::No && self.logged(&name).is_some();
            self.modules
                .edit(&name, |it| it.progress.lose_client(client, can_log_report, self.now));
        }
        let mut has_lost_any = false;
        for life in self.bombs.values_mut().map(|it| &mut it.life) {
            if !life.signs.knows(client) {
                continue;
            }
            if life.signs.is_kept_alive(life.is_seen_by_game()) {
                life.signs.awake_until = self.now + LONGEST_SILENCE;
            }
            life.signs.lose(client, has_stayed);
            has_lost_any = true;
        }
        if has_lost_any {
            self.review_all_signs();
        }
    }

    /// The log grew `age` ago, by any line.
    pub fn note_log_growth(&mut self, age: TimeSpan) {
        let was_silent = self.is_log_silent();
        self.log_grew_at = self.now - age;
        self.log_silent_at = self.now + LONGEST_SILENCE - age;
        if was_silent {
            self.review_all_signs();
        }
    }

    pub(super) fn review_all_signs(&mut self) {
        self.dormancy_due_at = None;
        for bomb in Vec::from_iter(self.bombs.keys().cloned()) {
            if self.original_of(&bomb).is_none() {
                self.review_signs(&bomb);
            }
        }
    }

    /// Makes a bomb and its copies dormant, or wakes them, as its signs of life now say.
    pub fn review_signs(&mut self, bomb: &Id) {
        let dormant_from = self.dormant_from(bomb);
        let is_dormant = dormant_from.is_some_and(|at| at <= self.now);
        if !is_dormant {
            self.dormancy_due_at = self.dormancy_due_at.into_iter().chain(dormant_from).min();
        }
        let has_woken = !is_dormant && self.life(bomb).is_some_and(|it| it.signs.is_dormant);
        for name in [bomb].into_iter().chain(&self.copies_of(bomb)) {
            let Some(life) = self.life_mut(name) else { continue };
            if std::mem::replace(&mut life.signs.is_dormant, is_dormant) != is_dormant {
                self.modules.edit_all_on(name, |it| it.is_bomb_dormant = is_dormant);
            }
        }
        // What was typed meanwhile may turn out to be a copy of it.
        if has_woken {
            self.note_serial(bomb);
        }
    }

    /// `None` while a connection keeps it alive, and once it is over.
    fn dormant_from(&self, bomb: &Id) -> Option<Timestamp> {
        let life = self.life(bomb)?;
        if life.ended_at.is_some() || life.signs.is_kept_alive(life.is_seen_by_game()) {
            return None;
        }
        match self.in_log(bomb) {
            InLog::No => Some(life.signs.awake_until),
            InLog::Current | InLog::Silent => Some(life.signs.awake_until.max(self.log_silent_at)),
        }
    }
}
