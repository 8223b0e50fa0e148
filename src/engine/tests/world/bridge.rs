//! A bridge, which may be late, cut off, or met by a new daemon.

use std::collections::{BTreeSet, VecDeque};

use serde_json::{Value, json};

use super::bugs::Bug;
use super::daemon::{Daemon, Source};
use super::game::{Game, Happening};
use crate::engine::Input;
use crate::engine::tests::with;
use crate::wire::{ClientId, Played, Response};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// It sends what `protocol/csharp/Unity` does, in the same order.
    #[default]
    Ours,
    /// It sends only what "Report a run" in `protocol/README.md` requires, over one connection.
    Plain,
    /// The same, with each request in a POST of its own.
    Posting,
}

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
    last_event: Option<(&'static str, u64)>,
    attempt: u32,
    checks: Vec<(u64, Played)>,
    was_sent: bool,
    /// A plain bridge has missed some of its story, and does not tell that again.
    has_gap: bool,
    is_paused: bool,
    is_pause_reported: bool,
    ending: Option<&'static str>,
}

/// What is on its way to the daemon.
enum Sent {
    /// With the modules that it tells of, and the last happening before it. It says how they stand
    /// then, unless the bridge has left a gap in their story.
    Request {
        request: Value,
        modules: Vec<usize>,
        happening: usize,
        has_gap: bool,
    },
    Disconnection,
}

#[derive(Default)]
pub struct Bridge {
    pub kind: Kind,
    bug: Option<Bug>,
    lag: u64,
    /// Each with when it arrives.
    in_flight: VecDeque<(u64, Sent)>,
    client: Option<ClientId>,
    is_in_game: bool,
    is_cut_off: bool,
    modules: Vec<Tracked>,
    unsent_clears: Vec<usize>,
    bombs_told_ended: BTreeSet<usize>,
    /// The modules of which it has missed nothing that still matters.
    fully_told: BTreeSet<usize>,
    /// The modules that its open connection has sent `first_report` for.
    declared: BTreeSet<usize>,
    /// When the daemon last heard from it.
    pub heard_at: u64,
    /// When its present connection began.
    pub connected_at: u64,
    /// The last happening that it saw.
    latest: usize,
    now: u64,
    frozen_since: Option<u64>,
    frozen_for: u64,
}

impl Bridge {
    pub fn new(kind: Kind, lag: u64, bug: Option<Bug>) -> Self {
        Self { kind, lag, bug, ..Self::default() }
    }

    pub fn hear(&mut self, game: &Game, happening: usize) {
        let (now, what) = game.happenings[happening];
        (self.latest, self.now) = (happening, now);
        match what {
            Happening::Launched => {
                self.is_in_game = true;
                self.connect(game);
            }
            Happening::Crashed => {
                self.disconnect();
                self.is_in_game = false;
                self.modules.clear();
                self.unsent_clears.clear();
                (self.frozen_since, self.frozen_for) = (None, 0);
            }
            Happening::BombBuilt(bomb) => self.track(game, bomb),
            Happening::Froze { is_pause } => {
                self.frozen_since = Some(now);
                self.set_paused(is_pause, game);
            }
            Happening::Thawed => {
                self.frozen_for += now - self.frozen_since.take().unwrap();
                self.set_paused(false, game);
            }
            Happening::Defused(bomb) => self.end_bombs(Some(bomb), "defused", game),
            Happening::Exploded => self.end_bombs(None, "exploded", game),
            Happening::MissionEnded => self.end_bombs(None, "abandoned", game),
            Happening::Destroyed(bomb) => self.forget(Some(bomb), game),
            Happening::BackInOffice => self.forget(None, game),
            what => self.hear_of_module(what, game),
        }
    }

    pub fn next_due(&self) -> Option<u64> {
        self.in_flight.front().map(|it| it.0)
    }

    /// Hands the daemon all that has arrived by `until`.
    pub fn deliver(&mut self, until: u64, game: &Game, daemon: &mut Daemon) {
        while let Some((_, sent)) = self.in_flight.pop_front_if(|it| it.0 <= until) {
            self.heard_at = daemon.now;
            let Sent::Request { request, modules, happening, has_gap } = sent else {
                self.declared.clear();
                if let Some(client) = self.client.take() {
                    daemon.step(Input::Disconnected { client });
                }
                continue;
            };
            let reply = if self.kind == Kind::Posting {
                daemon.post(request.clone())
            } else {
                let client = *self.client.get_or_insert_with(|| daemon.connect());
                daemon.ask(client, request.clone())
            };
            if matches!(reply, Response::Error(_)) {
                continue;
            }
            // A plain bridge's description says what the module is, and nothing of how it stands.
            let is_bare = has_gap || (self.kind != Kind::Ours && request["type"] == "bomb_state");
            for module in modules {
                if request["event"] == "struck" || request["event"] == "solved" {
                    let at = daemon.now - request["ago_ms"].as_u64().unwrap_or(0);
                    let is_news = at >= daemon.launched_at;
                    let outcome = game.last_outcome(module, happening);
                    if has_gap {
                        daemon.doubtful_outcomes.insert(outcome);
                    } else {
                        daemon.learn_outcome(outcome, is_news);
                    }
                }
                if request.get("first_report").is_some() {
                    self.declared.insert(module);
                }
                daemon.use_name(&game.name_of(module), module);
                daemon.learn(module, if is_bare { 0 } else { happening }, Source::Bridge);
                daemon.told.entry(module).or_default().has_gap |= has_gap;
            }
        }
    }

    pub fn set_cut_off(&mut self, is_cut_off: bool, now: u64, game: &Game) {
        self.now = now;
        self.disconnect();
        self.is_cut_off = is_cut_off;
        self.connect(game);
    }

    /// What was on its way to the last daemon is lost.
    pub fn meet_new_daemon(&mut self, now: u64, game: &Game) {
        self.now = now;
        self.in_flight.clear();
        self.client = None;
        self.declared.clear();
        self.fully_told.clear();
        self.connect(game);
    }

    /// Whether the daemon has all that it could say of this module by now.
    pub fn is_punctual_on(&self, module: usize) -> bool {
        self.in_flight.is_empty() && self.fully_told.contains(&module)
    }

    /// Whether its open connection shows that this module's bomb is still there.
    pub fn keeps_awake(&self, module: usize) -> bool {
        self.client.is_some() && self.declared.contains(&module)
    }

    pub fn is_connected(&self) -> bool {
        self.is_in_game && !self.is_cut_off
    }

    fn game_time(&self) -> u64 {
        self.frozen_since.unwrap_or(self.now) - self.frozen_for
    }

    fn hear_of_module(&mut self, what: Happening, game: &Game) {
        let (module, phase, event) = match what {
            Happening::TurnedTo(module) => (module, None, "selected"),
            Happening::Started(module) => (module, Some(Phase::Running), "started"),
            Happening::Checked { module, .. } => (module, None, "checked"),
            Happening::Struck(module) => (module, Some(Phase::Struck), "struck"),
            Happening::LockoutEnded(module) => (module, Some(Phase::Idle), ""),
            Happening::Solved(module) => (module, Some(Phase::Solved), "solved"),
            _ => return,
        };
        let now = self.game_time();
        let place = self.modules.iter().position(|it| it.module == module).unwrap();
        let tracked = &mut self.modules[place];
        tracked.phase = phase.unwrap_or(tracked.phase);
        match what {
            Happening::LockoutEnded(_) => return,
            Happening::TurnedTo(_) if self.kind != Kind::Ours => return,
            Happening::TurnedTo(_) => {}
            Happening::Checked { held, .. } => tracked.checks.push((now, held.into())),
            _ => tracked.last_event = Some((event, now)),
        }
        if event == "started" {
            tracked.checks.clear();
            tracked.attempt += 1;
        }
        let check = tracked.checks.len().checked_sub(1);
        self.report(place, event, now, check, game);
        if event == "started" && self.is_connected() {
            self.fully_told.insert(module);
        }
    }

    fn track(&mut self, game: &Game, bomb: usize) {
        for &module in &game.bombs[bomb].modules {
            self.modules.push(Tracked {
                module,
                phase: Phase::Idle,
                last_event: None,
                attempt: 0,
                checks: Vec::new(),
                was_sent: false,
                has_gap: false,
                is_paused: false,
                is_pause_reported: false,
                ending: None,
            });
            self.send_state(self.modules.len() - 1, true, game);
            if self.is_connected() {
                self.fully_told.insert(module);
            }
        }
    }

    fn set_paused(&mut self, is_paused: bool, game: &Game) {
        for place in 0..self.modules.len() {
            let tracked = &mut self.modules[place];
            let is_timed = matches!(tracked.phase, Phase::Running | Phase::Struck);
            let has_changed =
                is_timed && tracked.ending.is_none() && tracked.is_paused != is_paused;
            if has_changed && self.kind == Kind::Ours {
                tracked.is_paused = is_paused;
                self.report_pause(place, game);
            }
        }
    }

    fn report_pause(&mut self, place: usize, game: &Game) {
        let is_paused = self.modules[place].is_paused;
        self.report(
            place,
            if is_paused { "paused" } else { "resumed" },
            self.game_time(),
            None,
            game,
        );
        if self.is_connected() {
            self.modules[place].is_pause_reported = is_paused;
        }
    }

    /// One bomb, or all.
    fn end_bombs(&mut self, bomb: Option<usize>, how: &'static str, game: &Game) {
        for place in 0..self.modules.len() {
            let own = game.modules[self.modules[place].module].bomb;
            if bomb.is_none_or(|it| it == own) {
                self.modules[place].ending.get_or_insert(how);
                if self.bombs_told_ended.insert(own) {
                    self.send_ending(place, game);
                }
            }
        }
    }

    fn send_ending(&mut self, place: usize, game: &Game) {
        let tracked = &self.modules[place];
        let bomb = &game.bombs[game.modules[tracked.module].bomb];
        let event = json!({"type": "bomb_event", "bomb": bomb.serial(), "event": tracked.ending});
        self.send(event, bomb.modules.clone());
    }

    /// The modules of one bomb, or all.
    fn forget(&mut self, bomb: Option<usize>, game: &Game) {
        let is_gone =
            |it: &mut Tracked| bomb.is_none_or(|bomb| game.modules[it.module].bomb == bomb);
        let gone = Vec::from_iter(self.modules.extract_if(.., is_gone).map(|it| it.module));
        if self.kind == Kind::Ours {
            self.unsent_clears.extend(gone);
            self.send_clears(game);
        }
    }

    fn send_clears(&mut self, game: &Game) {
        if self.is_connected() {
            for module in std::mem::take(&mut self.unsent_clears) {
                self.send(with(json!({"type": "clear"}), game.name_of(module)), Vec::new());
            }
        }
    }

    fn disconnect(&mut self) {
        self.fully_told.clear();
        self.in_flight.push_back((self.now + self.lag, Sent::Disconnection));
    }

    fn connect(&mut self, game: &Game) {
        if !self.is_connected() {
            return;
        }
        self.connected_at = self.now;
        self.send_clears(game);
        for place in 0..self.modules.len() {
            let tracked = &mut self.modules[place];
            let is_untouched = tracked.last_event.is_none() && tracked.ending.is_none();
            tracked.has_gap = self.kind != Kind::Ours && !is_untouched;
            if !tracked.has_gap {
                self.fully_told.insert(tracked.module);
            }
            if self.kind == Kind::Ours {
                self.send_past(place, game);
            } else if tracked.ending.is_none() && tracked.phase != Phase::Solved {
                self.send_state(place, true, game);
            }
        }
        for place in (0..self.modules.len()).filter(|_| self.kind == Kind::Ours).collect::<Vec<_>>()
        {
            self.send_present(place, game);
        }
    }

    fn send_past(&mut self, place: usize, game: &Game) {
        let Tracked { phase, last_event, ending, .. } = self.modules[place];
        let is_running = phase == Phase::Running && ending.is_none();
        self.send_state(place, false, game);
        if let Some((event, at)) = last_event.filter(|_| is_running || phase == Phase::Solved) {
            self.report(place, event, at, None, game);
        }
        let checks = if is_running { self.modules[place].checks.clone() } else { Vec::new() };
        for (round, (at, _)) in checks.into_iter().enumerate() {
            self.report(place, "checked", at, Some(round), game);
        }
    }

    fn send_present(&mut self, place: usize, game: &Game) {
        let Tracked { last_event, ending, is_paused, is_pause_reported, .. } = self.modules[place];
        if ending.is_some() {
            self.send_ending(place, game);
        }
        self.send_state(place, true, game);
        if let Some(("struck", at)) = last_event {
            self.report(place, "struck", at, self.modules[place].checks.len().checked_sub(1), game);
        }
        if ending.is_none() && (is_paused || is_pause_reported) {
            self.report_pause(place, game);
        }
    }

    /// Unless it `is_whole`, it only names the module.
    fn send_state(&mut self, place: usize, is_whole: bool, game: &Game) {
        let is_connected = self.is_connected();
        let tracked = &mut self.modules[place];
        let module = &game.modules[tracked.module];
        let mut state = json!({"type": "bomb_state"});
        if is_whole {
            state["edgework"] = game.bombs[module.bomb].measured["edgework"].clone();
            state["buttons"] = module.buttons.clone();
        }
        if self.kind == Kind::Ours && is_whole {
            state["fps"] = json!(60);
        }
        state["first_report"] = json!(!tracked.was_sent);
        tracked.was_sent |= is_connected;
        self.send_about(place, state, game);
    }

    fn report(&mut self, place: usize, event: &str, at: u64, check: Option<usize>, game: &Game) {
        let tracked = &self.modules[place];
        let mut report = json!({"type": "module_event", "event": event});
        if self.kind == Kind::Ours {
            report["ago_ms"] = json!(self.game_time() - at);
        }
        if self.kind == Kind::Ours && tracked.attempt > 0 {
            report["attempt"] = json!(tracked.attempt);
        }
        if event == "started" {
            report["reports_checks"] = json!(true);
        }
        if let Some(round) = check.filter(|_| ["checked", "struck"].contains(&event)) {
            report["round"] = json!(round + 1);
            if self.kind == Kind::Ours || event == "checked" {
                report["played"] = json!(tracked.checks[round].1);
            }
        }
        self.send_about(place, report, game);
    }

    fn send_about(&mut self, place: usize, request: Value, game: &Game) {
        let module = self.modules[place].module;
        let request = with(request, game.name_of(module));
        let requests = match self.bug {
            Some(bug) => bug.garble(request, &game.modules[module]),
            None => vec![request],
        };
        for request in requests {
            self.send(request, vec![module]);
        }
    }

    fn send(&mut self, request: Value, modules: Vec<usize>) {
        if self.is_connected() {
            let has_gap = self.modules.iter().any(|it| it.has_gap && modules.contains(&it.module));
            let sent = Sent::Request { request, modules, happening: self.latest, has_gap };
            self.in_flight.push_back((self.now + self.lag, sent));
        }
    }
}
