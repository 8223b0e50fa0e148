//! A game that crashes reports nothing. So a bomb is dormant from ten minutes after its last sign
//! of life, until the next one.

use super::life::InLog;
use super::store::Facts;
use crate::engine::run::times::{LONGEST_SILENCE, earliest};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{ClientId, Id};

impl Facts {
    /// Records a client's request about a bomb as a sign of life, for a copy's original too.
    /// `is_bridge` says that the client sees the game itself.
    pub fn note_sign_of_life(&mut self, bomb: &Id, client: ClientId, is_bridge: bool) {
        let now = self.now;
        let original = self.original_of(bomb).cloned();
        if let Some(life) = self.life_mut(bomb) {
            life.signs.note(client, is_bridge, now);
        }
        if let Some(original) = &original
            && let Some(life) = self.life_mut(original)
        {
            life.signs.note(client, is_bridge, now);
        }
        self.update_dormancy(original.as_ref().unwrap_or(bomb));
    }

    /// Records that a client cleared a module. If the bomb is over, the client becomes a stranger,
    /// so that its next whole description begins a new life.
    pub fn note_clear(&mut self, bomb: &Id, client: ClientId) {
        let Some(life) = self.life_mut(bomb) else { return };
        if life.ended_at.is_some() {
            life.signs.remove_client(client);
        } else {
            life.signs.add_client(client);
        }
    }

    /// Handles a disconnection. `has_stayed` says that the client was connected for longer than one
    /// request takes.
    pub fn lose_client(&mut self, client: ClientId, has_stayed: bool) {
        for name in self.modules.reported_by(client) {
            let can_log_report =
                self.in_log(&name.bomb) != InLog::No && self.logged(&name).is_some();
            self.modules.edit(&name, |module| {
                module.progress.lose_client(client, can_log_report, self.now)
            });
        }
        let mut was_known_to_any = false;
        for life in self.bombs.values_mut().map(|bomb| &mut bomb.life) {
            if !life.signs.knows(client) {
                continue;
            }
            // A connection was a sign of life until now, so the silence counts from here.
            if life.signs.is_kept_alive(life.is_seen_by_game()) {
                life.signs.awake_until = self.now + LONGEST_SILENCE;
            }
            life.signs.note_disconnection(client, has_stayed);
            was_known_to_any = true;
        }
        if was_known_to_any {
            self.update_all_dormancy();
        }
    }

    /// Records that the log grew `age` ago. Any line counts, even one that is not recognised.
    pub fn note_log_growth(&mut self, age: TimeSpan) {
        let was_silent = self.is_log_silent();
        self.log_grew_at = self.now - age;
        self.log_silent_at = self.now + LONGEST_SILENCE - age;
        if was_silent {
            self.update_all_dormancy();
        }
    }

    pub(super) fn update_all_dormancy(&mut self) {
        self.dormancy_due_at = None;
        let bombs: Vec<Id> = self.bombs.keys().cloned().collect();
        for bomb in bombs {
            // A copy is updated with its original.
            if self.original_of(&bomb).is_none() {
                self.update_dormancy(&bomb);
            }
        }
    }

    /// Makes a bomb and its copies dormant, or wakes them, as its signs of life now say.
    pub fn update_dormancy(&mut self, bomb: &Id) {
        let dormant_from = self.dormant_from(bomb);
        let is_dormant = dormant_from.is_some_and(|at| at <= self.now);
        if !is_dormant {
            self.dormancy_due_at = earliest(self.dormancy_due_at, dormant_from);
        }
        let was_dormant = self.life(bomb).is_some_and(|life| life.signs.is_dormant);
        self.set_dormant(bomb, is_dormant);
        for copy in self.copies_of(bomb) {
            self.set_dormant(&copy, is_dormant);
        }
        // A bomb that was typed while this one was dormant may turn out to be a copy of it.
        if was_dormant && !is_dormant {
            self.note_serial(bomb);
        }
    }

    fn set_dormant(&mut self, bomb: &Id, is_dormant: bool) {
        let Some(life) = self.life_mut(bomb) else { return };
        if life.signs.is_dormant != is_dormant {
            life.signs.is_dormant = is_dormant;
            self.modules.edit_all_on(bomb, |module| module.is_bomb_dormant = is_dormant);
        }
    }

    /// When a bomb goes or went dormant. `None` while a connection keeps it awake, and once it is
    /// over.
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
