//! The facts themselves: what clients said, what the log said, and the progress of each module.

use std::collections::BTreeMap;

use super::active::{Claim, Turns};
use super::change_times::ChangeTimes;
use super::history::History;
use super::kept::{Origins, WIDGETS, parts_of};
use super::life::{Identity, InLog, Life};
use super::modules::{Module, Modules};
use super::observed::SeenMoves;
use super::precedence;
use super::verdict::Verdict;
use crate::engine::run::event::HandledEvent;
use crate::engine::settings::{Settings, given_rate};
use crate::engine::step::WrongLog;
use crate::fanfare::{FrameRate, Timestamp};
use crate::gamelog::{self, GameLog, LoggedModule};
use crate::rules::{Board, Edgework, Move, Serial};
use crate::wire::{ClientId, Id, Kept, ModuleName, OutcomePush};

pub struct Bomb {
    pub life: Life,
    pub shared: Shared,
}

/// What the modules of a bomb have in common, besides what the log says.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Shared {
    /// What clients said of its edgework.
    pub said: Edgework,
    pub origins: Origins,
    pub change_times: ChangeTimes,
    /// Given by a client or measured in a run, whichever came last.
    pub rate: FrameRate,
}

/// What has happened since the publisher last ran.
#[derive(Default)]
pub struct Changes {
    /// The modules that were touched, and so may have changed.
    pub modules: Vec<(ModuleName, Verdict)>,
    pub removed: Vec<ModuleName>,
    /// Each with its round, counted from 0.
    pub beats: Vec<(ModuleName, usize)>,
    pub outcomes: Vec<OutcomePush>,
}

#[derive(Default)]
pub struct Facts {
    settings: Settings,
    pub(super) now: Timestamp,
    pub(super) bombs: BTreeMap<Id, Bomb>,
    pub(super) modules: Modules,
    pub(super) history: History,
    pub(super) log: GameLog,
    /// When the log last grew, by any line.
    pub(super) log_grew_at: Timestamp,
    /// When the log counts as silent, unless it grows before then.
    pub(super) log_silent_at: Timestamp,
    /// The log cannot be read just now, so the game may be ahead of it.
    pub is_log_unreadable: bool,
    pub wrong_log: Option<WrongLog>,
    /// No bomb can go dormant before this.
    pub(super) dormancy_due_at: Option<Timestamp>,
    pub(super) turns: Turns,
    last_claim: Option<Claim>,
    pub(super) changes: Changes,
    /// How many events have been reported. A run is numbered by the one that starts it.
    pub(super) event_count: u64,
    /// The events of the current step.
    pub handled: Vec<HandledEvent>,
}

impl Facts {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub const fn settings(&self) -> Settings {
        self.settings
    }

    pub const fn now(&self) -> Timestamp {
        self.now
    }

    pub const fn log(&self) -> &GameLog {
        &self.log
    }

    pub const fn log_grew_at(&self) -> Timestamp {
        self.log_grew_at
    }

    pub const fn history(&self) -> &History {
        &self.history
    }

    pub const fn modules(&self) -> &Modules {
        &self.modules
    }

    pub fn life(&self, bomb: &Id) -> Option<&Life> {
        self.bombs.get(bomb).map(|bomb| &bomb.life)
    }

    pub(super) fn life_mut(&mut self, bomb: &Id) -> Option<&mut Life> {
        self.bombs.get_mut(bomb).map(|bomb| &mut bomb.life)
    }

    pub fn module(&self, name: &ModuleName) -> Option<&Module> {
        self.modules.get(name)
    }

    pub fn active(&self) -> Option<&ModuleName> {
        self.modules.active()
    }

    pub fn is_log_silent(&self) -> bool {
        self.log_silent_at <= self.now
    }

    pub fn in_log(&self, bomb: &Id) -> InLog {
        if self.life(bomb).is_none_or(|life| life.mission != Some(self.log.mission())) {
            InLog::No
        } else if self.is_log_silent() {
            InLog::Silent
        } else {
            InLog::Current
        }
    }

    /// The log, if it has introduced this life. Otherwise, whatever it has under this name is
    /// about an earlier bomb.
    fn log_of(&self, bomb: &Id) -> Option<&GameLog> {
        self.life(bomb)?.mission.map(|_| &self.log)
    }

    pub fn logged(&self, name: &ModuleName) -> Option<&LoggedModule> {
        self.log_of(&name.bomb)?.module(&name_in_log(name)?)
    }

    pub fn logged_edgework(&self, bomb: &Id) -> Option<&Edgework> {
        self.log_of(bomb)?.edgework(bomb.as_str())
    }

    pub fn logged_serial(&self, bomb: &Id) -> Option<Serial> {
        self.logged_edgework(bomb)?.serial
    }

    pub fn serial(&self, bomb: &Id) -> Option<Serial> {
        self.bombs.get(bomb)?.shared.said.serial.or_else(|| self.logged_serial(bomb))
    }

    /// What clients said of a bomb's edgework.
    pub fn said_edgework(&self, bomb: &Id) -> Option<&Edgework> {
        self.bombs.get(bomb).map(|bomb| &bomb.shared.said)
    }

    pub fn edgework(&self, bomb: &Id) -> Edgework {
        let unknown = &Edgework::default();
        let said = self.said_edgework(bomb).unwrap_or(unknown);
        precedence::edgework(said, self.logged_edgework(bomb).unwrap_or(unknown))
    }

    pub fn board(&self, name: &ModuleName) -> Board {
        let said = self.module(name).and_then(|module| module.said).unwrap_or_default();
        let logged = self.logged(name).map(LoggedModule::board).unwrap_or_default();
        precedence::board(said, logged)
    }

    pub fn identity(&self, name: &ModuleName) -> Identity {
        Identity::new(self.serial(&name.bomb), self.board(name))
    }

    /// Solves a module from all that is known of it.
    pub fn verdict(&self, name: &ModuleName) -> Verdict {
        let edgework = self.edgework(&name.bomb);
        let board = self.board(name);
        let identity = Identity::new(edgework.serial, board);
        let seen = self.module(name).map(|module| module.observed.moves_on(identity));
        let verdict = Verdict::new(edgework, board, self.settings.rules, self.logged(name));
        verdict.with_seen(seen.unwrap_or_default()).with_change_times(self.change_times(name))
    }

    /// Those of a module and of its bomb.
    pub fn change_times(&self, name: &ModuleName) -> ChangeTimes {
        let of_bomb = self.bombs.get(&name.bomb).map(|bomb| bomb.shared.change_times);
        let of_module = self.module(name).map(|module| module.change_times);
        of_bomb.unwrap_or_default().or(of_module.unwrap_or_default())
    }

    pub fn note_change_times(&mut self, name: &ModuleName, new: ChangeTimes) {
        let (of_bomb, of_module) = new.split();
        if let Some(Bomb { shared, .. }) = self.bombs.get_mut(&name.bomb) {
            shared.change_times = of_bomb.or(shared.change_times);
        }
        self.modules.edit(name, |module| module.change_times = of_module.or(module.change_times));
    }

    /// The history keeps a sighting's conflict after the correction that it led to, but not after
    /// the sighting itself is taken back.
    pub fn forget_conflict_if_taken_back(&mut self, name: &ModuleName, new: SeenMoves) {
        let Some(observed) = self.modules.get(name).map(|module| &module.observed) else { return };
        if observed.is_taken_back_by(new)
            && let Some(bomb) = self.bombs.get(&name.bomb)
            && let Some(record) = self.history.get_mut(bomb.life.number)
            && record.observed == observed.conflict
        {
            record.observed = None;
        }
    }

    /// The parts of a module and its bomb that were entered for another serial than the present
    /// one.
    pub fn kept(&self, name: &ModuleName, verdict: &Verdict) -> Vec<Kept> {
        let mut kept = Vec::new();
        if let Some(bomb) = self.bombs.get(&name.bomb) {
            kept.extend(bomb.shared.origins.kept(verdict));
        }
        if let Some(module) = self.module(name) {
            kept.extend(module.origins.kept(verdict));
        }
        kept
    }

    /// The frame rate that the next run on a bomb is planned for.
    pub fn rate(&self, bomb: &Id) -> FrameRate {
        match self.bombs.get(bomb).map(|bomb| bomb.shared.rate) {
            None | Some(FrameRate::Unknown) => given_rate(self.settings.fps),
            Some(own) => own,
        }
    }

    /// Records that a bomb's widgets and buttons were entered for `old_serial`, which it is losing.
    pub fn mark_entered_for(&mut self, bomb: &Id, old_serial: Serial) {
        if let Some(bomb) = self.bombs.get_mut(bomb) {
            bomb.shared.origins.mark_entered_for(old_serial, WIDGETS);
        }
        self.modules.edit_all_on(bomb, |module| {
            let button_parts = Move::ALL.into_iter().flat_map(parts_of);
            module.origins.mark_entered_for(old_serial, button_parts);
        });
    }

    pub fn edit_bomb(&mut self, id: &Id, edit: impl FnOnce(&mut Shared)) {
        let Some(Bomb { shared, .. }) = self.bombs.get_mut(id) else { return };
        let before = shared.clone();
        edit(shared);
        // A bomb can have many modules, and most requests leave it as it was.
        if *shared != before {
            self.modules.touched.extend(self.modules.names_on(id));
        }
    }

    pub fn edit_module<T>(
        &mut self,
        name: &ModuleName,
        edit: impl FnOnce(&mut Module) -> T,
    ) -> Option<T> {
        self.modules.edit(name, edit)
    }

    /// Turns to a module that a client has described, unless it is finished.
    pub fn claim_for_client(&mut self, name: &ModuleName, client: ClientId) {
        if self.module(name).is_some_and(|module| module.finished_at().is_none()) {
            let claim = self.turns.for_client(client, self.now);
            self.claim(name, claim);
            self.defer_to_original(name);
        }
    }

    /// Turns to a module that the log has introduced.
    pub fn claim_for_log(&mut self, name: &ModuleName) {
        let place = self.log.place_of(name.bomb.as_str()).unwrap_or(usize::MAX);
        let claim = self.turns.for_log(self.log.mission(), place);
        self.claim(name, claim);
    }

    fn claim(&mut self, name: &ModuleName, claim: Claim) {
        let is_new_turn = self.last_claim.is_none_or(|last| last.turn < claim.turn);
        self.last_claim = Some(claim);
        if is_new_turn {
            self.leave_other_bombs_behind(&name.bomb);
        }
        self.modules.edit(name, |module| module.turn_to(claim));
    }

    /// Keeps older bombs from becoming active again once `current` is finished. The bombs of the
    /// log's current mission are exempt, and so is the original if `current` is a copy.
    fn leave_other_bombs_behind(&mut self, current: &Id) {
        let original = self.life(current).and_then(|life| life.original.as_ref());
        let mut stale = Vec::new();
        for name in self.modules.not_left_behind() {
            let is_same_bomb = name.bomb == *current || Some(&name.bomb) == original;
            if !is_same_bomb && self.in_log(&name.bomb) == InLog::No {
                stale.push(name.clone());
            }
        }
        for name in stale {
            self.modules.edit(&name, |module| module.is_left_behind = true);
        }
    }

    /// Reads one line of the game's log, and returns what it says of modules.
    pub fn read_log_line(&mut self, text: &str) -> Vec<(ModuleName, gamelog::ModuleEvent)> {
        let events = self.log.read_text(text);
        self.touch_logged_modules(events)
    }

    /// Prepares for the lines of a newly found file, and returns what that means for the modules
    /// of the log so far.
    pub fn begin_backlog(&mut self) -> Vec<(ModuleName, gamelog::ModuleEvent)> {
        let events = self.log.begin_backlog();
        self.touch_logged_modules(events)
    }

    /// Marks each module that `events` concern as touched, and returns the events of single
    /// modules.
    fn touch_logged_modules(
        &mut self,
        events: Vec<gamelog::Event>,
    ) -> Vec<(ModuleName, gamelog::ModuleEvent)> {
        let mut module_events = Vec::new();
        for event in events {
            match event {
                gamelog::Event::Edgework(bomb) => {
                    self.modules.touched.extend(self.modules.names_on(&Id::of(bomb)));
                }
                gamelog::Event::Module(name, event) => {
                    let name = ModuleName::from(name);
                    self.modules.touched.insert(name.clone());
                    module_events.push((name, event));
                }
            }
        }
        module_events
    }

    /// Ends a batch of edits, solves each module that it touched, and returns all that is to be
    /// published. Solving only here means that no half-applied update ever gives an answer.
    pub fn settle(&mut self) -> Changes {
        self.touch_copies();
        for name in std::mem::take(&mut self.modules.touched) {
            let Some(module) = self.modules.get(&name) else { continue };
            let verdict = self.verdict(&name);
            if module.progress.run().is_some() {
                self.modules.edit(&name, |module| module.progress.note_moves(verdict.moves));
            }
            self.count_edgework(&name, &verdict.edgework);
            self.compare_with_original(&name, &verdict);
            if let Some(conflict) = verdict.sighting_conflict()
                && let Some(bomb) = self.bombs.get(&name.bomb)
                && let Some(record) = self.history.get_mut(bomb.life.number)
            {
                record.observed = Some(conflict.clone());
                self.modules.edit(&name, |module| module.observed.conflict = Some(conflict));
            }
            self.changes.modules.push((name, verdict));
        }
        // The edits above have touched their modules again.
        self.modules.touched.clear();
        std::mem::take(&mut self.changes)
    }
}

/// The log's name for a module, if its `module` is a number as the log would write it.
pub(super) fn name_in_log(name: &ModuleName) -> Option<gamelog::Name> {
    let digits = name.module.as_str();
    // The log writes no sign and no leading zero, so "07" is not its module 7.
    if digits != "0" && digits.starts_with(['0', '+']) {
        return None;
    }
    Some(gamelog::Name { bomb: name.bomb.as_str().into(), number: digits.parse().ok()? })
}

impl From<gamelog::Name> for ModuleName {
    fn from(name: gamelog::Name) -> Self {
        Self::new(name.bomb, name.number)
    }
}
