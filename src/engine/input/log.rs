//! What the events in the game's log do to modules and their runs.

use indexmap::IndexSet;

use crate::engine::facts::life::{InLog, WhichBomb};
use crate::engine::facts::store::Facts;
use crate::engine::run::event::{Event, Reporter};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::gamelog::{self, Check, ModuleEvent};
use crate::rules::{Move, ROUNDS};
use crate::wire::{EventKind, Failure, ModuleName};

/// Applies lines of the log, and returns complaints for the terminal.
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
    batch.complaints
}

/// What is gathered while the lines of one input are applied.
#[derive(Default)]
struct Batch {
    is_backlog: bool,
    /// In the order of their latest lines, so that the last one to be played becomes the active one.
    played_in_backlog: IndexSet<ModuleName>,
    complaints: Vec<String>,
}

impl Batch {
    /// Applies the events of one line. `mission` is the log's mission from before that line, because
    /// a line that begins the next mission gives events for the modules of the last.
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
                self.complaints.push(format!("module {module} of the log is left out: {why}"));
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
    let is_same_bomb = life.is_some_and(|it| it.mission == Some(mission));
    let is_typed_over = life.is_some_and(|it| !is_same_bomb && !it.signs.has_bridge());
    let at = facts.log_grew_at();
    match event {
        ModuleEvent::Introduced => {
            introduce(facts, name)?;
            if !is_backlog {
                facts.note_first_report(&name.bomb);
            }
        }
        // A log that had fallen silent is back, and so is its bomb.
        ModuleEvent::Started | ModuleEvent::Checked(_) if is_typed_over => {
            introduce(facts, name)?;
            recover_run(facts, name);
        }
        ModuleEvent::Left if !is_same_bomb => facts.release_from_log(name),
        _ if !is_same_bomb => {}
        ModuleEvent::Solved => report(facts, name, EventKind::Solved, None, is_backlog),
        // When these happened is unknown.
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

fn introduce(facts: &mut Facts, name: &ModuleName) -> Result<(), Failure> {
    let is_known = facts.module(name).is_some();
    let life = facts.life(&name.bomb);
    let which = life.map(|it| it.which_is_logged(facts.log().mission(), is_known, facts.now()));
    facts.add(name, None)?;
    if which == Some(WhichBomb::Next) {
        facts.begin_next_life(name);
    }
    facts.tie_to_log(&name.bomb);
    facts.update_dormancy(&name.bomb);
    facts.claim_for_log(name);
    Ok(())
}

fn leave(facts: &mut Facts, name: &ModuleName, at: Timestamp) {
    facts.end_life(&name.bomb, at);
    // A module that a client has spoken of stays, until it is cleared or makes room.
    if facts.module(name).is_none_or(|it| it.said.is_none()) {
        facts.remove(name);
    }
}

/// Brings a module that was cleared and is sent again to where the log has it.
pub fn recover(facts: &mut Facts, name: &ModuleName) {
    if facts.logged(name).is_some_and(|it| it.is_solved) {
        let solve = Event::new(EventKind::Solved, Reporter::Log, facts.now());
        _ = facts.report(name, Event { is_history: true, ..solve });
    } else if !facts.is_log_unreadable {
        recover_run(facts, name);
    }
}

/// A log that ends in mid-fanfare must not show the first move again. Its run waits for the next check.
fn recover_run(facts: &mut Facts, name: &ModuleName) {
    let Some(logged) = facts.logged(name).filter(|it| it.is_in_run()) else { return };
    match (facts.in_log(&name.bomb), logged.last_check()) {
        (InLog::Current, None) => report(facts, name, EventKind::Started, None, true),
        (InLog::Current, check) => report(facts, name, EventKind::Checked, check, true),
        // The run would have been given up by now, so only its next check can bring it back.
        _ => _ = facts.edit_module(name, |it| it.claim = None),
    }
}

/// The event is dated when the log last grew.
fn report(
    facts: &mut Facts,
    name: &ModuleName,
    kind: EventKind,
    check: Option<Check>,
    is_history: bool,
) {
    let event = Event {
        round: check.map(|it| it.round),
        played: check.map(|it| it.held.into()),
        reports_checks: true,
        is_history,
        ..Event::new(kind, Reporter::Log, facts.log_grew_at())
    };
    // A bridge may have reported the same already.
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
    let compare = |name: gamelog::Name| {
        let (number, logged) = (name.number, facts.log().module(&name)?.answer);
        let name = ModuleName::from(name);
        let verdict = facts.verdict(&name);
        let (ours, disagrees) = (verdict.solution.moves, verdict.mismatch.is_some());
        Some(Comparison { number, name, ours, logged, disagrees })
    };
    facts.log().names().filter_map(compare).collect()
}
