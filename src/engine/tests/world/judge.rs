//! Holds the daemon to the truth. It cannot know what nothing has told it yet, so it may lag behind
//! the game as far as its sources do. It may never run ahead, nor go back on what it was told.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::bridge::Bridge;
use super::daemon::Daemon;
use super::game::{Game, Happening, MINUTE, SECOND};
use super::log::Log;
use super::truth::{Stage, Truth};
use crate::rules::ROUNDS;
use crate::session::referee::{self, Finding};
use crate::wire::{Action, ModuleName, Response, Schedule, WarningCode};

#[derive(Debug)]
pub struct Fault {
    pub rule: &'static str,
    pub detail: String,
}

fn fault(rule: &'static str, detail: String) -> Result<(), Fault> {
    Err(Fault { rule, detail })
}

pub struct Judge<'a> {
    pub game: &'a Game,
    pub truth: &'a Truth,
    pub daemon: &'a Daemon,
    pub log: Option<&'a Log>,
    pub bridge: Option<&'a Bridge>,
}

impl Judge<'_> {
    pub fn check(&self) -> Result<(), Fault> {
        let snapshot = self.daemon.engine.snapshot();
        if (&snapshot.cue, &snapshot.active) != (&self.daemon.cue, &self.daemon.active) {
            return fault("a change was not pushed", format!("{:?}", snapshot.cue));
        }
        if let Some(active) = self.daemon.engine.active_schedule() {
            self.the_cue_is_right(&active)?;
            self.what_is_gone_is_not_active(&active)?;
        }
        self.a_reported_run_has_its_cue()?;
        snapshot.schedules.iter().try_for_each(|it| self.a_living_module_is_in_play(it))
    }

    /// The stages that a module may be in, for all that the daemon can know.
    fn possible_stages(&self, module: usize) -> &[(usize, Stage)] {
        self.truth.since(module, self.daemon.told[&module].happening)
    }

    fn time_of(&self, happening: usize) -> u64 {
        self.game.happenings[happening].0
    }

    /// Whether the log or the bridge will tell the daemon what happens on a module.
    fn is_reported(&self, module: usize) -> bool {
        self.daemon.told[&module].by_log || self.bridge.is_some_and(|it| it.reports(module))
    }

    fn the_cue_is_right(&self, active: &Schedule) -> Result<(), Fault> {
        let Some(cue) = &self.daemon.cue else { return Ok(()) };
        let (Some(gesture), Some(round)) = (cue.r#move, cue.round) else { return Ok(()) };
        let Some(&module) = self.daemon.names.get(&active.name()) else {
            return fault("a dead bomb's move is called", format!("{cue:?}"));
        };
        let real = &self.game.modules[module];
        let place = &real.buttons[gesture.name()]["position"];
        if real.answer[round - 1] != gesture || *place != json!(cue.position) {
            return fault("a wrong move or place is called", format!("{cue:?}"));
        }
        let stages = self.possible_stages(module);
        let is_wanted = |stage| match cue.action {
            Action::Press => matches!(stage, Stage::Idle | Stage::Locked),
            _ => stage == Stage::Running(round - 1),
        };
        let is_by_the_clock = cue.action == Action::Hold && !active.checks_reported;
        // The clock is all that there is, and it cannot see a stall or a strike.
        let has_only_the_clock =
            !self.is_reported(module) || matches!(stages[0].1, Stage::Idle | Stage::Locked);
        if stages.iter().any(|it| is_wanted(it.1)) || is_by_the_clock && has_only_the_clock {
            return Ok(());
        }
        let rule = match stages[0].1 {
            Stage::Solved | Stage::Gone => "a dead bomb's move is called",
            _ => "a move is called at the wrong time",
        };
        fault(rule, format!("{cue:?}, while the module is {stages:?}"))
    }

    /// Of two fanfares at once, the player is at the one that started last.
    fn a_reported_run_has_its_cue(&self) -> Result<(), Fault> {
        let mut runs = Vec::new();
        for &module in self.daemon.told.keys() {
            let (since, stage) = self.possible_stages(module)[0];
            let Stage::Running(round) = stage else { continue };
            let is_in_game = self.truth.now(module) != Some(Stage::Gone);
            if round < ROUNDS && is_in_game && self.is_reported(module) {
                let earlier = &self.game.happenings[..=since];
                let start = earlier.iter().rposition(|it| it.1 == Happening::Started(module));
                runs.push((start, module));
            }
        }
        let Some(&(_, module)) = runs.iter().max() else { return Ok(()) };
        let active = self.daemon.engine.active_schedule();
        let is_active = active.is_some_and(|it| {
            it.checks_reported && self.daemon.names.get(&it.name()) == Some(&module)
        });
        let cue = &self.daemon.cue;
        if is_active && cue.as_ref().is_some_and(|it| it.action == Action::Hold) {
            return Ok(());
        }
        let name = self.game.name_of(module);
        fault("a reported run has no cue", format!("{name} plays, and the cue is {cue:?}"))
    }

    fn what_is_gone_is_not_active(&self, active: &Schedule) -> Result<(), Fault> {
        let name = active.name();
        let Some(&module) = self.daemon.names.get(&name) else { return Ok(()) };
        let told = self.daemon.told[&module];
        let stages = self.possible_stages(module);
        let (since, stage) = *stages.last().unwrap();
        let is_seen_by_game = told.by_log || told.by_bridge;
        let leaves_by = if stages[0].1 == Stage::Gone {
            told.at + 5 * SECOND
        } else if stage == Stage::Gone && is_seen_by_game && !self.has_signs_of_life(module) {
            told.at.max(self.time_of(since)) + 10 * MINUTE
        } else if let Some(&start) = self.daemon.started_by_hand.get(&name)
            && !is_seen_by_game
        {
            // A fanfare takes 11 s.
            told.at.max(self.time_of(start) + 11 * SECOND) + 30 * SECOND
        } else {
            return Ok(());
        };
        if self.daemon.now <= leaves_by {
            return Ok(());
        }
        fault("a module stays active after its game is gone", format!("{name:?} is {stages:?}"))
    }

    fn has_signs_of_life(&self, module: usize) -> bool {
        let has_log_grown = self.log.is_some_and(|it| self.daemon.now < it.grew_at + 10 * MINUTE);
        self.daemon.told[&module].by_log && has_log_grown
            || self.bridge.is_some_and(|it| it.reports(module))
    }

    fn a_living_module_is_in_play(&self, schedule: &Schedule) -> Result<(), Fault> {
        let name = schedule.name();
        let Some(&module) = self.daemon.names.get(&name) else { return Ok(()) };
        let is_games_name = serde_json::from_value::<ModuleName>(self.game.name_of(module));
        if is_games_name.unwrap() != name {
            return Ok(());
        }
        let bomb = &self.game.bombs[self.game.modules[module].bomb];
        let is_untouched = |&it: &usize| self.truth.since(it, 0).len() == 1;
        if !bomb.modules.iter().all(is_untouched) || !self.has_signs_of_life(module) {
            return Ok(());
        }
        if schedule.answer.fps_measured {
            return fault("a bomb has an earlier one's frame rate", format!("{name:?}"));
        }
        if !schedule.playable {
            return fault("a living module may not be played", format!("{name:?}"));
        }
        Ok(())
    }
}

/// The daemon's past bombs, against the lives that it was told of.
pub fn each_life_is_one_past_bomb(game: &Game, daemon: &mut Daemon) -> Result<(), Fault> {
    let Response::PastBombs(past) = daemon.post(json!({"type": "history"})) else { panic!() };
    let lives = BTreeSet::from_iter(daemon.told.keys().map(|&it| game.modules[it].bomb));
    let mut counts = BTreeMap::<&str, usize>::new();
    for &bomb in &lives {
        *counts.entry(game.bombs[bomb].serial()).or_default() += 1;
    }
    for (serial, count) in counts {
        let found = past.bombs.iter().filter(|it| it.serial.as_deref() == Some(serial)).count();
        let may_be_one_more = is_typed_beside_a_silent_game(daemon, serial);
        if found != count && !(may_be_one_more && found == count + 1) {
            let detail = format!("{serial} had {count} lives, and is {found} past bombs");
            return fault("a life is not one past bomb", detail);
        }
    }
    Ok(())
}

/// Until that game gives a sign of life, nothing tells its bomb from the same seed played again.
fn is_typed_beside_a_silent_game(daemon: &Daemon, serial: &str) -> bool {
    let schedules = daemon.engine.snapshot().schedules;
    let is_silent =
        |it: &Schedule| it.bomb.as_str() == serial && it.has_warning(WarningCode::Dormant);
    let is_typed =
        |it: &Schedule| it.bomb.as_str() != serial && it.answer.serial.as_deref() == Some(serial);
    schedules.iter().any(|it| is_silent(it)) && schedules.iter().any(|it| is_typed(it))
}

/// Every source of a night without a planted bug is honest.
pub fn the_referee_finds_nothing(game: &Game, daemon: &Daemon) -> Result<(), Fault> {
    let is_unknowable = |finding: &Finding| {
        finding.fault == referee::Fault::MissingOutcome
            && freezes_for_good(game, finding.place.at.millis())
    };
    match daemon.referee.findings.iter().find(|finding| !is_unknowable(finding)) {
        Some(finding) => {
            let detail = format!("at {}: {finding}", finding.place.at.millis());
            Err(Fault { rule: "the referee fails an honest night", detail })
        }
        None => Ok(()),
    }
}

/// Whether the game is frozen at about `at`, and crashes as soon as it goes on. Nothing can tell
/// that from a bridge which leaves out an outcome and then quits.
fn freezes_for_good(game: &Game, at: u64) -> bool {
    let first_after = |from: u64, wanted: Happening| {
        game.happenings.iter().find(|(when, what)| *when >= from && *what == wanted).map(|it| it.0)
    };
    let is_frozen = |thawed_at: u64| {
        let mut earlier = game.happenings.iter().filter(|(when, _)| *when < thawed_at);
        earlier.next_back().is_some_and(|(froze_at, _)| *froze_at < at + 1000)
    };
    let Some(thawed_at) = first_after(at, Happening::Thawed) else { return false };
    is_frozen(thawed_at)
        && first_after(at, Happening::Crashed).is_some_and(|when| when < thawed_at + 1000)
}
