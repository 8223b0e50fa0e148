//! What the events in the game's log do to modules and their runs.

use indexmap::IndexSet;

use crate::engine::facts::life::{InLog, WhichBomb};
use crate::engine::facts::limits::widgets_and_ports;
use crate::engine::facts::store::Facts;
use crate::engine::run::event::{Event, Reporter};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::gamelog::{Check, ModuleEvent};
use crate::rules::{Board, Edgework, Move, ROUNDS};
use crate::wire::{EventKind, Failure, ModuleName};

/// Applies lines of the log, and returns a line for the terminal about each module that is left out.
///
/// A backlog is all that a file held when it was found. For one, `backlog_age` is how long ago the
/// file was last written.
pub fn read(facts: &mut Facts, lines: &[String], backlog_age: Option<TimeSpan>) -> Vec<String> {
    facts.note_log_growth(backlog_age.unwrap_or_default());
    let mut batch = Batch { is_backlog: backlog_age.is_some(), ..Batch::default() };
    if batch.is_backlog {
        let mission = facts.log().mission();
        let events = facts.begin_backlog();
        batch.apply_all(facts, events, mission);
    }
    for text in lines {
        let mission = facts.log().mission();
        let events = facts.read_log_line(text);
        batch.apply_all(facts, events, mission);
    }
    let written_at = facts.log_grew_at();
    for name in batch.played_in_backlog {
        facts.edit_module(&name, |module| module.progress.note_backlog(written_at));
        recover_run(facts, &name);
    }
    batch.left_out
}

/// What is gathered while the lines of one input are applied.
#[derive(Default)]
struct Batch {
    is_backlog: bool,
    /// In the order of their latest lines, so that the last one to be played becomes the active
    /// one.
    played_in_backlog: IndexSet<ModuleName>,
    left_out: Vec<String>,
}

impl Batch {
    /// Applies the events of one line. `mission` is the log's mission from before that line,
    /// because a line that begins the next mission gives events for the modules of the last.
    fn apply_all(
        &mut self,
        facts: &mut Facts,
        events: Vec<(ModuleName, ModuleEvent)>,
        mission: u64,
    ) {
        for (name, event) in events {
            if self.is_backlog && matches!(event, ModuleEvent::Started | ModuleEvent::Checked(_)) {
                self.played_in_backlog.shift_remove(&name);
                self.played_in_backlog.insert(name.clone());
            }
            if let Err(failure) = apply(facts, &name, event, mission, self.is_backlog) {
                let module = name.module;
                let why = failure.message;
                self.left_out.push(format!("module {module} of the log is left out: {why}"));
            }
        }
    }
}

/// Applies one event of the log's `mission`. It fails only if there is no room for a new module.
fn apply(
    facts: &mut Facts,
    name: &ModuleName,
    event: ModuleEvent,
    mission: u64,
    is_backlog: bool,
) -> Result<(), Failure> {
    let life = facts.life(&name.bomb);
    let is_same_bomb = life.is_some_and(|life| life.mission == Some(mission));
    let is_replaced_by_typed_bomb =
        !is_same_bomb && life.is_some_and(|life| !life.signs.has_bridge());
    let at = facts.log_grew_at();
    match event {
        ModuleEvent::Introduced => {
            introduce(facts, name)?;
            if !is_backlog {
                facts.note_first_report(&name.bomb);
            }
        }
        // Someone typed another bomb under this name while the log was silent. The log's bomb is
        // being played after all, so it takes the name back.
        ModuleEvent::Started | ModuleEvent::Checked(_) if is_replaced_by_typed_bomb => {
            introduce(facts, name)?;
            recover_run(facts, name);
        }
        ModuleEvent::Left if !is_same_bomb => facts.release_from_log(name),
        // The name now belongs to another bomb than the log's.
        _ if !is_same_bomb => {}
        ModuleEvent::Solved => report(facts, name, EventKind::Solved, None, is_backlog),
        // A backlog does not say when these happened. `recover_run` picks up an unfinished run.
        ModuleEvent::Started | ModuleEvent::Checked(_) | ModuleEvent::Struck(_) if is_backlog => {}
        ModuleEvent::Started => report(facts, name, EventKind::Started, None, false),
        ModuleEvent::Checked(check) => report(facts, name, EventKind::Checked, check, false),
        ModuleEvent::Struck(check) => report(facts, name, EventKind::Struck, check, false),
        ModuleEvent::Ended => facts.end_life(&name.bomb, at),
        ModuleEvent::Left => leave(facts, name, at),
        ModuleEvent::Described => {}
    }
    Ok(())
}

/// Adds a module that the log has found, to the present life under its bomb's name or to the next.
fn introduce(facts: &mut Facts, name: &ModuleName) -> Result<(), Failure> {
    let is_known = facts.module(name).is_some();
    let life = facts.life(&name.bomb);
    let which = life.map(|life| life.which_is_logged(facts.log().mission(), is_known, facts.now()));
    let edgework = facts.log().edgework(name.bomb.as_str()).cloned().unwrap_or_default();
    facts.check_room(name, widgets_and_ports(&edgework))?;
    facts.add(name, None)?;
    if which == Some(WhichBomb::Next) {
        facts.begin_next_life(name);
    }
    facts.count_edgework(name, &edgework);
    facts.tie_to_log(&name.bomb);
    facts.update_dormancy(&name.bomb);
    facts.claim_for_log(name);
    Ok(())
}

/// The game has moved on from the module's mission.
fn leave(facts: &mut Facts, name: &ModuleName, at: Timestamp) {
    facts.end_life(&name.bomb, at);
    // A module that a client has described stays until it is cleared or evicted.
    if facts.module(name).is_none_or(|module| module.said.is_none()) {
        facts.remove(name);
    }
}

/// Restores the solve or the run that the log shows for a module that was cleared and is sent
/// again.
pub fn recover(facts: &mut Facts, name: &ModuleName) {
    if facts.logged(name).is_some_and(|logged| logged.is_solved) {
        let solve = Event::new(EventKind::Solved, Reporter::Log, facts.now());
        _ = facts.report(name, Event { is_from_backlog: true, ..solve });
    } else if !facts.is_log_unreadable {
        recover_run(facts, name);
    }
}

/// Picks up a run that the log shows to be under way, at its latest check, so that the cue does not
/// call the first move again.
fn recover_run(facts: &mut Facts, name: &ModuleName) {
    let Some(logged) = facts.logged(name).filter(|logged| logged.is_in_run()) else { return };
    let last_check = logged.last_check();
    if facts.in_log(&name.bomb) == InLog::Current {
        let kind = if last_check.is_some() { EventKind::Checked } else { EventKind::Started };
        report(facts, name, kind, last_check, true);
    } else {
        // The run would have been given up by now, so only its next check can bring it back.
        facts.edit_module(name, |module| module.claim = None);
    }
}

/// Reports an event of the log, dated when the log last grew.
fn report(
    facts: &mut Facts,
    name: &ModuleName,
    kind: EventKind,
    check: Option<Check>,
    is_from_backlog: bool,
) {
    let event = Event {
        round: check.map(|check| check.round),
        played: check.map(|check| check.held.into()),
        reports_checks: true,
        is_from_backlog,
        ..Event::new(kind, Reporter::Log, facts.log_grew_at())
    };
    // The event is ignored if a bridge has reported it already, and there is nobody to tell.
    _ = facts.report(name, event);
}

/// Our answer to a module of the log, beside the module's own.
pub struct Comparison {
    pub number: u32,
    pub name: ModuleName,
    pub ours: [Option<Move>; ROUNDS],
    pub logged: Option<[Move; ROUNDS]>,
    pub disagrees: bool,
}

pub fn comparisons(facts: &Facts) -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for name_in_log in facts.log().names() {
        let Some(module) = facts.log().module(&name_in_log) else { continue };
        let number = name_in_log.number;
        let name = ModuleName::from(name_in_log);
        let verdict = facts.verdict(&name);
        comparisons.push(Comparison {
            number,
            name,
            ours: verdict.solution.moves,
            logged: module.answer,
            disagrees: verdict.mismatch.is_some(),
        });
    }
    comparisons
}

/// A module of the log as each source describes it. What clients did not say is unknown.
pub struct Descriptions<'a> {
    pub name: ModuleName,
    pub said: (&'a Edgework, Board),
    pub logged: (&'a Edgework, Board),
}

pub fn descriptions(facts: &Facts) -> Vec<Descriptions<'_>> {
    let describe = |name: ModuleName| {
        let said_board = facts.module(&name)?.said.unwrap_or_default();
        let said = (facts.said_edgework(&name.bomb)?, said_board);
        let logged = (facts.logged_edgework(&name.bomb)?, facts.logged(&name)?.board());
        Some(Descriptions { name, said, logged })
    };
    facts.log().names().map(ModuleName::from).filter_map(describe).collect()
}
