//! A bridge that sends what `protocol/csharp/Unity` does, in the same order.

use std::cell::Cell;
use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::bugs::Bug;
use super::daemon::{Daemon, Source};
use super::game::{Game, Happening, SECOND};
use crate::engine::Input;
use crate::engine::tests::with;
use crate::wire::{ClientId, Played};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Running,
    Struck,
    Solved,
}

/// Its times are game time.
struct Tracked {
    module: usize,
    phase: Phase,
    since: u64,
    checks: Vec<(u64, Played)>,
    has_history: bool,
    was_sent: Cell<bool>,
    is_paused: bool,
    ending: Option<&'static str>,
}

#[derive(Default)]
pub struct Bridge {
    /// That of release 352fd56 tells a module's state before its past, and marks no first report.
    pub is_released: bool,
    pub client: Option<ClientId>,
    bug: Option<Bug>,
    is_in_game: bool,
    is_cut_off: bool,
    modules: Vec<Tracked>,
    unsent_clears: Vec<usize>,
    bombs_told_ended: BTreeSet<usize>,
    /// The last happening that it saw.
    latest: usize,
    frozen_since: Option<u64>,
    frozen_for: u64,
}

impl Bridge {
    pub fn new(is_released: bool, bug: Option<Bug>) -> Self {
        Self { is_released, bug, ..Self::default() }
    }

    pub fn hear(&mut self, game: &Game, happening: usize, daemon: &mut Daemon) {
        self.latest = happening;
        match game.happenings[happening].1 {
            Happening::Launched => {
                self.is_in_game = true;
                self.connect(game, daemon);
            }
            Happening::Crashed => {
                self.disconnect(daemon);
                *self =
                    Self { is_cut_off: self.is_cut_off, ..Self::new(self.is_released, self.bug) };
            }
            Happening::BombBuilt(bomb) => self.track(game, bomb, daemon),
            Happening::Froze { is_pause } => {
                self.frozen_since = Some(daemon.now);
                self.set_paused(is_pause, game, daemon);
            }
            Happening::Thawed => {
                self.frozen_for += daemon.now - self.frozen_since.take().unwrap();
                self.set_paused(false, game, daemon);
            }
            Happening::Defused(bomb) => self.end_bombs(Some(bomb), "defused", game, daemon),
            Happening::Exploded => self.end_bombs(None, "exploded", game, daemon),
            Happening::MissionEnded => self.end_bombs(None, "abandoned", game, daemon),
            Happening::Destroyed(bomb) => self.forget(Some(bomb), game, daemon),
            Happening::BackInOffice => self.forget(None, game, daemon),
            what => self.hear_of_module(what, game, daemon),
        }
    }

    pub fn set_cut_off(&mut self, is_cut_off: bool, game: &Game, daemon: &mut Daemon) {
        self.is_cut_off = is_cut_off;
        self.disconnect(daemon);
        self.connect(game, daemon);
    }

    pub fn meet_new_daemon(&mut self, game: &Game, daemon: &mut Daemon) {
        self.connect(game, daemon);
    }

    /// Whether it is connected, and has this module in sight.
    pub fn reports(&self, module: usize) -> bool {
        self.client.is_some() && self.modules.iter().any(|it| it.module == module)
    }

    fn hear_of_module(&mut self, what: Happening, game: &Game, daemon: &mut Daemon) {
        let (module, phase, event) = match what {
            Happening::TurnedTo(module) => (module, Phase::Idle, Some("selected")),
            Happening::Started(module) => (module, Phase::Running, Some("started")),
            Happening::Checked { module, .. } => (module, Phase::Running, Some("checked")),
            Happening::Struck(module) => (module, Phase::Struck, Some("struck")),
            Happening::LockoutEnded(module) => (module, Phase::Idle, None),
            Happening::Solved(module) => (module, Phase::Solved, Some("solved")),
            _ => return,
        };
        let now = self.game_time(daemon);
        let place = self.modules.iter().position(|it| it.module == module).unwrap();
        let tracked = &mut self.modules[place];
        match what {
            Happening::TurnedTo(_) => {}
            Happening::Checked { held, .. } => tracked.checks.push((now, held.into())),
            _ => (tracked.phase, tracked.since, tracked.has_history) = (phase, now, true),
        }
        if matches!(what, Happening::Started(_)) {
            tracked.checks.clear();
        }
        let check = tracked.checks.len().checked_sub(1);
        if let Some(event) = event {
            self.report(&self.modules[place], event, now, check, game, daemon);
        }
    }

    fn game_time(&self, daemon: &Daemon) -> u64 {
        self.frozen_since.unwrap_or(daemon.now) - self.frozen_for
    }

    fn track(&mut self, game: &Game, bomb: usize, daemon: &mut Daemon) {
        for &module in &game.bombs[bomb].modules {
            self.modules.push(Tracked {
                module,
                phase: Phase::Idle,
                since: 0,
                checks: Vec::new(),
                has_history: false,
                was_sent: Cell::new(false),
                is_paused: false,
                ending: None,
            });
            self.send_state(self.modules.last().unwrap(), true, game, daemon);
        }
    }

    fn set_paused(&mut self, is_paused: bool, game: &Game, daemon: &mut Daemon) {
        for place in 0..self.modules.len() {
            let tracked = &mut self.modules[place];
            let is_timed = matches!(tracked.phase, Phase::Running | Phase::Struck);
            if is_timed && tracked.ending.is_none() && tracked.is_paused != is_paused {
                tracked.is_paused = is_paused;
                let event = if is_paused { "paused" } else { "resumed" };
                let now = self.game_time(daemon);
                self.report(&self.modules[place], event, now, None, game, daemon);
            }
        }
    }

    /// One bomb, or all.
    fn end_bombs(
        &mut self,
        bomb: Option<usize>,
        how: &'static str,
        game: &Game,
        daemon: &mut Daemon,
    ) {
        for tracked in &mut self.modules {
            if bomb.is_none_or(|it| it == game.modules[tracked.module].bomb) {
                tracked.ending.get_or_insert(how);
            }
        }
        self.send_endings(game, daemon);
    }

    fn send_endings(&mut self, game: &Game, daemon: &mut Daemon) {
        for tracked in &self.modules {
            let bomb = game.modules[tracked.module].bomb;
            if tracked.ending.is_some() && self.bombs_told_ended.insert(bomb) {
                self.send_ending(tracked, game, daemon);
            }
        }
    }

    fn send_ending(&self, tracked: &Tracked, game: &Game, daemon: &mut Daemon) {
        let Some(client) = self.client else { return };
        let bomb = &game.bombs[game.modules[tracked.module].bomb];
        let event = json!({"type": "bomb_event", "bomb": bomb.serial(), "event": tracked.ending});
        daemon.ask(client, event);
        for &module in &bomb.modules {
            daemon.learn(module, self.latest, Source::Bridge);
        }
    }

    /// The modules of one bomb, or all.
    fn forget(&mut self, bomb: Option<usize>, game: &Game, daemon: &mut Daemon) {
        let is_gone =
            |it: &mut Tracked| bomb.is_none_or(|bomb| game.modules[it.module].bomb == bomb);
        self.unsent_clears.extend(self.modules.extract_if(.., is_gone).map(|it| it.module));
        self.send_clears(game, daemon);
    }

    fn send_clears(&mut self, game: &Game, daemon: &mut Daemon) {
        let Some(client) = self.client else { return };
        for module in self.unsent_clears.drain(..) {
            daemon.ask(client, with(json!({"type": "clear"}), game.name_of(module)));
        }
    }

    fn disconnect(&mut self, daemon: &mut Daemon) {
        if let Some(client) = self.client.take() {
            daemon.step(Input::Disconnected { client });
        }
    }

    fn connect(&mut self, game: &Game, daemon: &mut Daemon) {
        self.client = None;
        if !self.is_in_game || self.is_cut_off {
            return;
        }
        let client = *self.client.insert(daemon.connect());
        daemon.ask(client, json!({"type": "identify", "name": "Roshambo Bridge"}));
        self.bombs_told_ended.clear();
        self.send_clears(game, daemon);
        daemon.ask(client, json!({"type": "subscribe", "topics": ["schedule"]}));
        for tracked in &self.modules {
            self.send_everything(tracked, game, daemon);
        }
        if self.is_released {
            self.send_endings(game, daemon);
        }
    }

    fn send_everything(&self, tracked: &Tracked, game: &Game, daemon: &mut Daemon) {
        if tracked.has_history && (self.is_released || tracked.was_sent.get()) {
            self.send(tracked.module, json!({"type": "clear"}), game, daemon);
        }
        let is_over = tracked.ending.is_some();
        let has_past = is_over || matches!(tracked.phase, Phase::Running | Phase::Solved);
        let holds_back_state = has_past && !self.is_released;
        self.send_state(tracked, !holds_back_state, game, daemon);
        let now = self.game_time(daemon);
        if tracked.phase == Phase::Solved {
            self.report(tracked, "solved", now, None, game, daemon);
        }
        if tracked.phase == Phase::Running && !is_over {
            self.report(tracked, "started", tracked.since, None, game, daemon);
            for (round, &(at, _)) in tracked.checks.iter().enumerate() {
                self.report(tracked, "checked", at, Some(round), game, daemon);
            }
        }
        if holds_back_state {
            if is_over {
                self.send_ending(tracked, game, daemon);
            }
            self.send_state(tracked, true, game, daemon);
        }
        // The released bridge sends an older strike too, which is refused and so changes nothing.
        if tracked.phase == Phase::Struck && now - tracked.since < 59 * SECOND {
            let check = tracked.checks.len().checked_sub(1);
            self.report(tracked, "struck", tracked.since, check, game, daemon);
        }
        if tracked.is_paused && !is_over {
            self.report(tracked, "paused", now, None, game, daemon);
        }
    }

    /// Unless it `is_whole`, it only names the module.
    fn send_state(&self, tracked: &Tracked, is_whole: bool, game: &Game, daemon: &mut Daemon) {
        let module = &game.modules[tracked.module];
        let mut state = json!({"type": "bomb_state"});
        if is_whole {
            state["edgework"] = game.bombs[module.bomb].measured["edgework"].clone();
            state["buttons"] = module.buttons.clone();
            state["fps"] = json!(60);
        }
        if self.client.is_some() && !tracked.was_sent.replace(true) && !self.is_released {
            state["first_report"] = json!(true);
        }
        self.send(tracked.module, state, game, daemon);
    }

    fn report(
        &self,
        tracked: &Tracked,
        event: &str,
        at: u64,
        check: Option<usize>,
        game: &Game,
        daemon: &mut Daemon,
    ) {
        let ago_ms = self.game_time(daemon) - at;
        let mut report = json!({"type": "module_event", "event": event, "ago_ms": ago_ms});
        if event == "started" {
            report["reports_checks"] = json!(true);
        }
        if let Some(round) = check.filter(|_| ["checked", "struck"].contains(&event)) {
            report["round"] = json!(round + 1);
            report["played"] = json!(tracked.checks[round].1);
        }
        self.send(tracked.module, report, game, daemon);
    }

    fn send(&self, module: usize, request: Value, game: &Game, daemon: &mut Daemon) {
        let Some(client) = self.client else { return };
        let request = with(request, game.name_of(module));
        match self.bug {
            Some(bug) => bug.garble(request, &game.modules[module]).into_iter().for_each(|it| {
                daemon.ask(client, it);
            }),
            None => _ = daemon.ask(client, request),
        }
        daemon.use_name(&game.name_of(module), module);
        daemon.learn(module, self.latest, Source::Bridge);
    }
}
