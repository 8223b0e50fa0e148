//! An expert at the console, and a player with a hotkey.

use fastrand::Rng;
use serde_json::{Value, json};

use super::daemon::{Daemon, Source};
use super::game::{Game, Happening};
use super::truth::{Stage, Truth};
use crate::engine::tests::with;
use crate::wire::{Action, ClientId, ModuleName};

pub struct Console {
    random: Rng,
    client: ClientId,
    /// The name of a bomb that was on show when the night began, which is typed over.
    pub leftover: Option<&'static str>,
    /// The last module that was entered, with its name.
    entered: Option<(usize, Value)>,
    names_used: u32,
}

impl Console {
    pub fn new(random: Rng, daemon: &mut Daemon) -> Self {
        Self { random, client: daemon.connect(), leftover: None, entered: None, names_used: 0 }
    }

    pub fn meet_new_daemon(&mut self, game: &Game, truth: &Truth, daemon: &mut Daemon) {
        self.client = daemon.connect();
        let Some((module, name)) = self.entered.take() else { return };
        if !matches!(truth.now(module), Some(Stage::Solved | Stage::Gone)) {
            self.enter(module, name, true, game, truth, daemon);
        }
    }

    pub fn hear(&mut self, game: &Game, truth: &Truth, daemon: &mut Daemon) {
        match game.happenings[truth.latest].1 {
            Happening::TurnedTo(module) => self.work_on(module, game, truth, daemon),
            Happening::Exploded if self.random.bool() => self.report_explosion(game, truth, daemon),
            _ => {}
        }
    }

    fn work_on(&mut self, module: usize, game: &Game, truth: &Truth, daemon: &mut Daemon) {
        let is_shown = daemon.told.get(&module).is_some_and(|it| it.by_log || it.by_bridge);
        if is_shown && self.random.bool() {
            // The expert enters the buttons again on the module that the game has shown.
            let buttons = json!({"type": "bomb_state", "buttons": game.modules[module].buttons});
            daemon.ask(self.client, with(buttons, game.name_of(module)));
            daemon.learn(module, 0, Source::Person);
        } else {
            let is_whole = self.leftover.is_some() || self.random.bool();
            let name = self.name_for(module, game);
            self.enter(module, name, is_whole, game, truth, daemon);
        }
    }

    /// The next bomb gets a new name, or is typed over the last one.
    fn name_for(&mut self, module: usize, game: &Game) -> Value {
        if let Some(bomb) = self.leftover.take() {
            return json!({"bomb": bomb, "module": "1"});
        }
        match &self.entered {
            Some((last, name)) if game.modules[*last].bomb == game.modules[module].bomb => {
                json!({"bomb": name["bomb"], "module": "2"})
            }
            Some((last, name))
                if game.serial_of(*last) != game.serial_of(module) && self.random.bool() =>
            {
                json!({"bomb": name["bomb"], "module": "1"})
            }
            _ => {
                self.names_used += 1;
                json!({"bomb": self.names_used.to_string(), "module": "1"})
            }
        }
    }

    fn enter(
        &mut self,
        module: usize,
        name: Value,
        is_whole: bool,
        game: &Game,
        truth: &Truth,
        daemon: &mut Daemon,
    ) {
        let edgework = &game.bombs[game.modules[module].bomb].measured["edgework"];
        let buttons = &game.modules[module].buttons;
        let pieces = if is_whole {
            vec![json!({"edgework": edgework, "buttons": buttons})]
        } else {
            vec![
                json!({"edgework": {"serial": edgework["serial"]}}),
                json!({"buttons": buttons}),
                json!({"edgework": edgework}),
            ]
        };
        for piece in pieces {
            daemon.ask(self.client, with(with(json!({"type": "bomb_state"}), piece), name.clone()));
        }
        daemon.use_name(&name, module);
        daemon.started_by_hand.remove(&serde_json::from_value(name.clone()).unwrap());
        // A person says what the module is, and nothing of how it stands.
        daemon.learn(module, truth.since(module, 0)[0].0, Source::Person);
        self.entered = Some((module, name));
    }

    /// The expert ends the bomb by hand, and then still adds a module to it.
    fn report_explosion(&mut self, game: &Game, truth: &Truth, daemon: &mut Daemon) {
        let Some((module, name)) = self.entered.clone() else { return };
        if truth.since(module, truth.latest)[0].0 != truth.latest {
            return;
        }
        let bomb = &name["bomb"];
        daemon.ask(self.client, json!({"type": "bomb_event", "bomb": bomb, "event": "exploded"}));
        let added = json!({"bomb": bomb, "module": "3"});
        let buttons = json!({"type": "bomb_state", "buttons": game.modules[module].buttons});
        daemon.ask(self.client, with(buttons, added.clone()));
        daemon.use_name(&added, module);
        let told = daemon.told[&module];
        if !told.by_log && !told.by_bridge {
            daemon.learn(module, truth.latest, Source::Person);
        }
    }
}

/// The player presses it with the module that is on show, and now and then by mistake in a stall.
pub fn press_hotkey(game: &Game, truth: &Truth, daemon: &mut Daemon) {
    let Some(cue) = &daemon.cue else { return };
    let name = ModuleName::new(&cue.bomb, &cue.module);
    let on_show = daemon.names[&name];
    let is_meant = match game.happenings[truth.latest].1 {
        Happening::Started(module) if module == on_show => true,
        Happening::Froze { .. } => false,
        _ => return,
    };
    let is_reported = daemon.engine.active_schedule().is_some_and(|it| it.checks_reported);
    let can_slip = is_reported && cue.action == Action::Hold;
    if !is_meant && !can_slip {
        return;
    }
    let reply = daemon.post(json!({"type": "module_event", "event": "started", "active": true}));
    if is_meant && reply.rejection_reason().is_none() {
        daemon.started_by_hand.insert(name, truth.latest);
        daemon.learn(on_show, 0, Source::Person);
    }
}
