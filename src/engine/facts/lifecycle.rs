//! How bombs and modules come and go, once `life` has decided which bomb is meant.

use super::life::{Description, InLog, Life, WhichBomb};
use super::limits::{MAX_BOMBS, MAX_MODULES};
use super::modules::Module;
use super::observed::Observed;
use super::store::{Bomb, Facts, Shared, name_in_log};
use crate::engine::run::progress::Progress;
use crate::fanfare::{FrameRate, Timestamp};
use crate::gamelog::LoggedModule;
use crate::wire::{ErrorCode, Failure, Id, ModuleName};

/// A limit that the daemon has reached.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Limit {
    Bombs,
    Modules,
}

impl Limit {
    fn failure(self) -> Failure {
        let (path, most) = match self {
            Self::Bombs => ("bomb", MAX_BOMBS),
            Self::Modules => ("module", MAX_MODULES),
        };
        let message = format!("the daemon holds at most {most} {path}s; clear some first");
        Failure::new(ErrorCode::LimitReached, path, message)
    }
}

impl Facts {
    pub fn which_bomb(&self, name: &ModuleName, description: &Description) -> WhichBomb {
        let Some(life) = self.life(&name.bomb) else { return WhichBomb::Same };
        let logged_board = self.logged(name).map(LoggedModule::board);
        let known_board = logged_board.or_else(|| self.module(name)?.said);
        life.which_is_described(description, known_board, self.in_log(&name.bomb))
    }

    /// Creates the module, and its bomb, unless they exist. What the log adds has no `description`.
    pub fn add(
        &mut self,
        name: &ModuleName,
        description: Option<&Description>,
    ) -> Result<(), Failure> {
        if self.module(name).is_some() {
            return Ok(());
        }
        self.make_room_for(&name.bomb)?;
        if self.life(&name.bomb).is_none() {
            let life = self.cleared_life(name, description).unwrap_or_else(|| self.new_life(name));
            self.bombs.insert(name.bomb.clone(), Bomb { life, shared: Shared::default() });
        }
        let life = &self.bombs[&name.bomb].life;
        self.modules.insert(name);
        self.modules.edit(name, |module| {
            module.over_at = life.ended_at;
            module.is_bomb_dormant = life.signs.is_dormant;
        });
        Ok(())
    }

    /// The life that a `clear` interrupted, if this description continues it.
    fn cleared_life(&self, name: &ModuleName, description: Option<&Description>) -> Option<Life> {
        let record = self.history.cleared_life(name)?;
        let serial = record.serial.as_ref().and_then(|text| text.parse().ok());
        let life = Life::new(record.number, serial, record.began_at);
        if life.goes_on_after_clear(description?) { Some(life) } else { None }
    }

    /// Makes a life with a new record in the history, and ends the copies of the name's last bomb.
    fn new_life(&mut self, name: &ModuleName) -> Life {
        for copy in self.copies_of(&name.bomb) {
            self.mark_ended(&copy, self.now);
        }
        Life::new(self.history.begin(name, self.now), None, self.now)
    }

    /// Replaces the bomb under a name with a blank one, which has only this module.
    pub fn begin_next_life(&mut self, name: &ModuleName) {
        self.end_life(&name.bomb, self.now);
        for old in self.modules.names_on(&name.bomb) {
            if old != *name {
                self.remove(&old);
            }
        }
        self.modules.reset(name);
        self.release_from_log(name);
        let life = self.new_life(name);
        self.bombs.insert(name.bomb.clone(), Bomb { life, shared: Shared::default() });
    }

    /// Begins the next life under a name, but keeps the modules, and the edgework and buttons that
    /// clients gave.
    pub fn begin_life_keeping_parts(&mut self, name: &ModuleName) {
        let life = self.new_life(name);
        let Some(bomb) = self.bombs.get_mut(&name.bomb) else { return };
        bomb.life = life;
        if matches!(bomb.shared.rate, FrameRate::Measured(_)) {
            bomb.shared.rate = FrameRate::Unknown;
        }
        self.modules.edit_all_on(&name.bomb, |module| {
            module.observed = Observed::default();
            module.over_at = None;
            module.is_bomb_dormant = false;
            // In a run, a new serial is a correction.
            if module.progress.run().is_none() {
                module.progress = Progress::default();
                module.claim = None;
            }
        });
    }

    /// Ends a bomb's life for all its modules and its copies, unless it has ended already.
    pub fn end_life(&mut self, bomb: &Id, at: Timestamp) {
        let Some(life) = self.life(bomb) else { return };
        if life.ended_at.is_some() {
            return;
        }
        let number = life.number;
        let may_be_resent = life.may_be_resent(self.now);
        // A person who ends a copy may be wrong, and the game will say when its own bomb ends.
        if self.original_of(bomb).is_none() {
            for copy in self.copies_of(bomb) {
                self.mark_ended(&copy, at);
            }
            let final_number = self.history.end(number, may_be_resent);
            if let Some(life) = self.life_mut(bomb) {
                life.number = final_number;
            }
        }
        self.mark_ended(bomb, at);
    }

    /// Ends one bomb and stops its runs, with no effect on its copies or the history.
    pub(super) fn mark_ended(&mut self, bomb: &Id, at: Timestamp) {
        let Some(life) = self.life_mut(bomb) else { return };
        life.ended_at = Some(at);
        self.modules.edit_all_on(bomb, |module| {
            module.progress.stop_run(at);
            module.over_at = Some(at);
        });
    }

    pub fn note_first_report(&mut self, bomb: &Id) {
        if let Some(life) = self.life_mut(bomb) {
            life.has_first_report = true;
        }
    }

    /// Records that a bomb is the one that the log's current mission has under its name.
    pub fn tie_to_log(&mut self, bomb: &Id) {
        let mission = Some(self.log.mission());
        let Some(life) = self.life_mut(bomb) else { return };
        if life.mission == mission {
            return;
        }
        life.mission = mission;
        self.note_serial(bomb);
        self.modules.touched.extend(self.modules.names_on(bomb));
    }

    /// Updates the serial of a bomb's life and its record, and links copies that have that serial.
    pub fn note_serial(&mut self, bomb: &Id) {
        let Some(serial) = self.logged_serial(bomb).or_else(|| self.serial(bomb)) else { return };
        let Some(Bomb { life, .. }) = self.bombs.get_mut(bomb) else { return };
        // The serial of a bomb that is over stays, or small corrections could add up to another.
        if life.serial.is_none() || life.ended_at.is_none() {
            life.serial = Some(serial);
        }
        if life.original.is_none()
            && let Some(record) = self.history.get_mut(life.number)
        {
            record.serial = Some(serial.to_string());
        }
        self.link_copies(bomb, serial);
    }

    /// Resets a module's progress if a new serial or position shows that it is another module.
    /// The change counts as a mere correction during a run, once the bomb is over, or if the log
    /// has the module's answer.
    pub fn note_identity(&mut self, name: &ModuleName) {
        let identity = self.identity(name);
        let is_logged = self.logged(name).is_some_and(|logged| logged.answer.is_some());
        self.modules.edit(name, |module| {
            let is_another = module.identity.is_contradicted_by(identity) && !is_logged;
            if is_another && module.progress.run().is_none() && module.over_at.is_none() {
                module.progress = Progress::default();
            }
            module.identity = identity;
            module.observed.note_identity(identity);
        });
    }

    /// Forgets what clients said of a module, and its run. What the log says of the current
    /// mission stays, and shows again if the module is added again.
    pub fn remove(&mut self, name: &ModuleName) {
        if self.modules.remove(name) {
            self.changes.removed.push(name.clone());
        }
        self.release_from_log(name);
        if self.modules.on_bomb(&name.bomb).next().is_some() {
            return;
        }
        if self.in_log(&name.bomb) == InLog::No {
            self.remove_bomb(&name.bomb);
        } else {
            self.edit_bomb(&name.bomb, |shared| *shared = Shared::default());
        }
    }

    fn remove_bomb(&mut self, bomb: &Id) {
        self.bombs.remove(bomb);
        self.log.release_bomb(bomb.as_str());
        for copy in self.copies_of(bomb) {
            self.modules.edit_all_on(&copy, |module| module.claim = None);
            self.update_dormancy(&copy);
        }
    }

    /// Lets the log forget a module, unless it is of the current mission.
    pub fn release_from_log(&mut self, name: &ModuleName) {
        if let Some(name) = name_in_log(name) {
            self.log.release_module(&name);
        }
    }

    /// Evicts bombs until there is room for one more module on `bomb`.
    fn make_room_for(&mut self, bomb: &Id) -> Result<(), Failure> {
        loop {
            let limit = if self.bombs.len() == MAX_BOMBS && self.life(bomb).is_none() {
                Limit::Bombs
            } else if self.modules.count() >= MAX_MODULES {
                Limit::Modules
            } else {
                return Ok(());
            };
            let Some(evicted) = self.bomb_to_evict(bomb, limit) else {
                return Err(limit.failure());
            };
            self.log.retire(evicted.as_str());
            for name in self.modules.names_on(&evicted) {
                self.remove(&name);
            }
            self.remove_bomb(&evicted);
        }
    }

    /// The oldest bomb besides `newcomer` whose modules may all go, and whose going helps with
    /// `limit`.
    fn bomb_to_evict(&self, newcomer: &Id, limit: Limit) -> Option<Id> {
        let oldest_module =
            |bomb: &Id| self.modules.on_bomb(bomb).map(|(_, module)| module.number).min();
        self.bombs
            .keys()
            .filter(|&bomb| bomb != newcomer)
            .filter(|bomb| limit == Limit::Bombs || oldest_module(bomb).is_some())
            .filter(|bomb| {
                self.modules.on_bomb(bomb).all(|(name, module)| self.may_evict(name, module))
            })
            .min_by_key(|bomb| oldest_module(bomb))
            .cloned()
    }

    /// Whether a module is finished, or else known from the log alone and not in play.
    fn may_evict(&self, name: &ModuleName, module: &Module) -> bool {
        let is_in_play = module.progress.run().is_some() || self.active() == Some(name);
        module.finished_at().is_some() || (module.said.is_none() && !is_in_play)
    }
}
