//! The facts themselves: what clients said, what the log said, and the course of each module.

use std::collections::BTreeMap;

use super::active::{Claim, Turns};
use super::history::History;
use super::kept::{Origins, WIDGETS, parts_of};
use super::life::{Identity, InLog, Life};
use super::modules::{Module, Modules};
use super::precedence;
use super::verdict::Verdict;
use crate::engine::settings::{Settings, given_rate};
use crate::fanfare::{FrameRate, Timestamp};
use crate::gamelog::{self, GameLog, LoggedModule};
use crate::rules::{Board, Edgework, Move, Serial};
use crate::wire::{ClientId, Id, Kept, ModuleName, OutcomePush};

pub const MAX_BOMBS: usize = 256;
pub const MAX_MODULES: usize = 1024;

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
    /// Given by a client or measured in a run, whichever came last.
    pub rate: FrameRate,
}

/// What the publisher has yet to look at.
#[derive(Default)]
pub struct Changes {
    pub modules: Vec<(ModuleName, Verdict)>,
    pub removed: Vec<ModuleName>,
    /// Each with its round.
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
    /// When it will have been silent for too long.
    pub(super) log_silent_at: Timestamp,
    /// The log cannot be read just now, so the game may be ahead of it.
    pub is_log_unreadable: bool,
    /// No bomb can go dormant before this.
    pub(super) dormancy_due_at: Option<Timestamp>,
    pub(super) turns: Turns,
    last_claim: Option<Claim>,
    pub(super) changes: Changes,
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
        self.bombs.get(bomb).map(|it| &it.life)
    }

    pub(super) fn life_mut(&mut self, bomb: &Id) -> Option<&mut Life> {
        self.bombs.get_mut(bomb).map(|it| &mut it.life)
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
        if self.life(bomb).is_none_or(|it| it.mission != Some(self.log.mission())) {
            InLog::No
        } else if self.is_log_silent() {
            InLog::Silent
        } else {
            InLog::Current
        }
    }

    /// The log, if what it says under this name is of the bomb that has the name now.
    fn log_of(&self, bomb: &Id) -> Option<&GameLog> {
        self.life(bomb)?.mission.map(|_| &self.log)
    }

    pub fn logged(&self, name: &ModuleName) -> Option<&LoggedModule> {
        self.log_of(&name.bomb)?.module(&name_in_log(name)?)
    }

    fn logged_edgework(&self, bomb: &Id) -> Option<&Edgework> {
        self.log_of(bomb)?.edgework(bomb.as_str())
    }

    pub fn logged_serial(&self, bomb: &Id) -> Option<Serial> {
        self.logged_edgework(bomb)?.serial
    }

    pub fn serial(&self, bomb: &Id) -> Option<Serial> {
        self.bombs.get(bomb)?.shared.said.serial.or_else(|| self.logged_serial(bomb))
    }

    pub fn edgework(&self, bomb: &Id) -> Edgework {
        let unknown = &Edgework::default();
        let said = self.bombs.get(bomb).map_or(unknown, |it| &it.shared.said);
        precedence::edgework(said, self.logged_edgework(bomb).unwrap_or(unknown))
    }

    pub fn board(&self, name: &ModuleName) -> Board {
        let said = self.module(name).and_then(|it| it.said).unwrap_or_default();
        precedence::board(said, self.logged(name).map(LoggedModule::board).unwrap_or_default())
    }

    pub fn identity(&self, name: &ModuleName) -> Identity {
        Identity::new(self.serial(&name.bomb), self.board(name))
    }

    pub fn verdict(&self, name: &ModuleName) -> Verdict {
        let (edgework, board) = (self.edgework(&name.bomb), self.board(name));
        let identity = Identity::new(edgework.serial, board);
        let seen = self.module(name).map(|it| it.observed.moves_on(identity));
        Verdict::new(edgework, board, self.settings.rules, self.logged(name))
            .with_seen(seen.unwrap_or_default())
    }

    pub fn kept(&self, name: &ModuleName, verdict: &Verdict) -> Vec<Kept> {
        let of_bomb = self.bombs.get(&name.bomb).map(|it| &it.shared.origins);
        let of_module = self.module(name).map(|it| &it.origins);
        of_bomb.into_iter().chain(of_module).flat_map(|it| it.kept(verdict)).collect()
    }

    /// The frame rate that the next run on a bomb is planned for.
    pub fn rate(&self, bomb: &Id) -> FrameRate {
        match self.bombs.get(bomb).map(|it| it.shared.rate) {
            None | Some(FrameRate::Unknown) => given_rate(self.settings.fps),
            Some(own) => own,
        }
    }

    /// Notes that all that is known of a bomb and its modules was entered for a serial that it no longer has.
    pub fn leave_serial(&mut self, bomb: &Id, serial: Serial) {
        if let Some(bomb) = self.bombs.get_mut(bomb) {
            bomb.shared.origins.leave(serial, WIDGETS);
        }
        self.modules.edit_all_on(bomb, |it| {
            it.origins.leave(serial, Move::ALL.into_iter().flat_map(parts_of))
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

    pub fn claim_for_client(&mut self, name: &ModuleName, client: ClientId) {
        if self.module(name).is_some_and(|it| it.finished_at().is_none()) {
            let claim = self.turns.for_client(client, self.now);
            self.claim(name, claim);
            self.defer_to_original(name);
        }
    }

    pub fn claim_for_log(&mut self, name: &ModuleName) {
        let place = self.log.place_of(name.bomb.as_str()).unwrap_or(usize::MAX);
        let claim = self.turns.for_log(self.log.mission(), place);
        self.claim(name, claim);
    }

    /// A new turn leaves other bombs behind, or the daemon would turn back to a stale one afterwards.
    /// Those that the log shows to be on the table are not, and nor is the original of a copy.
    fn claim(&mut self, name: &ModuleName, claim: Claim) {
        if self.last_claim.replace(claim).is_none_or(|it| it.turn < claim.turn) {
            let original = self.life(&name.bomb).and_then(|it| it.original.as_ref());
            let is_stale = |it: &&ModuleName| {
                let is_same_bomb = it.bomb == name.bomb || Some(&it.bomb) == original;
                !is_same_bomb && self.in_log(&it.bomb) == InLog::No
            };
            for stale in Vec::from_iter(self.modules.not_left_behind().filter(is_stale).cloned()) {
                self.modules.edit(&stale, |it| it.is_left_behind = true);
            }
        }
        self.modules.edit(name, |it| it.turn_to(claim));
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

    /// Marks each module that `events` concern as touched, and returns the events of single modules.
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

    /// Ends a batch of edits, and solves each module that it touched. No half-applied update is
    /// ever taken for an answer.
    pub fn settle(&mut self) -> Changes {
        self.touch_copies();
        for name in std::mem::take(&mut self.modules.touched) {
            let Some(module) = self.modules.get(&name) else { continue };
            let verdict = self.verdict(&name);
            if module.progress.run().is_some() {
                self.modules.edit(&name, |it| it.progress.note_moves(verdict.moves));
            }
            self.compare_with_original(&name, &verdict);
            if let Some(conflict) = verdict.sighting_conflict()
                && let Some(bomb) = self.bombs.get(&name.bomb)
                && let Some(record) = self.history.get_mut(bomb.life.number)
            {
                record.observed = Some(conflict);
            }
            self.changes.modules.push((name, verdict));
        }
        self.modules.touched.clear();
        std::mem::take(&mut self.changes)
    }
}

pub(super) fn name_in_log(name: &ModuleName) -> Option<gamelog::Name> {
    // The log writes no sign and no leading zero, so "07" is another module than its 7.
    let digits = Some(name.module.as_str()).filter(|it| *it == "0" || !it.starts_with(['0', '+']));
    Some(gamelog::Name { bomb: name.bomb.as_str().into(), number: digits?.parse().ok()? })
}

impl From<gamelog::Name> for ModuleName {
    fn from(name: gamelog::Name) -> Self {
        Self::new(name.bomb, name.number)
    }
}
