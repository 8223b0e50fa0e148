//! What the events in the game's log do to modules and their runs.

use std::collections::BTreeMap;

use crate::engine::facts::active::STALE_LOG;
use crate::engine::facts::store::Facts;
use crate::engine::run::event::{Event, Reporter};
use crate::fanfare::{FrameRate, TimeSpan};
use crate::gamelog::{self, Check, ModuleEvent};
use crate::rules::{Move, ROUNDS};
use crate::wire::{EventKind, Failure, ModuleName, Status};

/// A fanfare whose log has been silent for longer than this is hardly still playing.
const FRESH_LOG: TimeSpan = TimeSpan::from_secs(30);

/// Returns lines for the terminal. `backlog_age` says that the lines are all that a file held when
/// it was found, and how long ago it was last written.
pub fn read(facts: &mut Facts, lines: &[String], backlog_age: Option<TimeSpan>) -> Vec<String> {
    let (mut complaints, mut last_events) = (Vec::new(), BTreeMap::new());
    for line in gamelog::parse_all(lines, backlog_age.is_some()) {
        for (name, event) in facts.read_log(line) {
            if backlog_age.is_some() {
                last_events.insert(name.clone(), event);
            }
            if let Err(full) = apply(facts, &name, event, backlog_age) {
                complaints.push(format!(
                    "module {} of the log is left out: {}",
                    name.module, full.message
                ));
            }
        }
    }
    // A log that ends in mid-fanfare must not show the first move again. Its run waits for the next check.
    let age = backlog_age.filter(|&it| it <= FRESH_LOG);
    for (name, event) in last_events {
        match (event, age) {
            (ModuleEvent::Started, Some(age)) => {
                report(facts, &name, EventKind::Started, None, Some(age))
            }
            (ModuleEvent::Checked(check), Some(age)) => {
                report(facts, &name, EventKind::Checked, check, Some(age))
            }
            _ => {}
        }
    }
    complaints
}

fn report(
    facts: &mut Facts,
    name: &ModuleName,
    kind: EventKind,
    check: Option<Check>,
    backlog_age: Option<TimeSpan>,
) {
    let (round, played) = check.map(|it| (it.round, it.held.into())).unzip();
    let event = Event::new(kind, Reporter::Log, facts.now() - backlog_age.unwrap_or_default());
    // A bridge may have reported the same already.
    _ = facts.report(
        name,
        Event { round, played, reports_checks: true, is_history: backlog_age.is_some(), ..event },
    );
    if let rate @ FrameRate::Measured(_) = facts.rate(&name.bomb) {
        facts.logged_rate = rate;
    }
}

fn apply(
    facts: &mut Facts,
    name: &ModuleName,
    event: ModuleEvent,
    backlog_age: Option<TimeSpan>,
) -> Result<(), Failure> {
    let age = backlog_age.unwrap_or_default();
    let at = facts.now() - age;
    let mut report = |kind, check| report(facts, name, kind, check, backlog_age);
    match event {
        ModuleEvent::Solved => report(EventKind::Solved, None),
        // When these happened is unknown.
        ModuleEvent::Started | ModuleEvent::Checked(_) | ModuleEvent::Struck(_)
            if backlog_age.is_some() => {}
        ModuleEvent::Started => report(EventKind::Started, None),
        ModuleEvent::Checked(check) => report(EventKind::Checked, check),
        ModuleEvent::Struck(check) => report(EventKind::Struck, check),
        ModuleEvent::Introduced => introduce(facts, name, age)?,
        // A module that a client has spoken of stays, until it is cleared or makes room.
        ModuleEvent::Left if facts.module(name).is_none_or(|it| it.said.is_none()) => {
            facts.remove(name)
        }
        ModuleEvent::Left | ModuleEvent::Ended => {
            _ = facts.edit_module(name, |it| it.progress.end_bomb(at))
        }
        ModuleEvent::Described => {}
    }
    Ok(())
}

fn introduce(facts: &mut Facts, name: &ModuleName, age: TimeSpan) -> Result<(), Failure> {
    // After a restart of the game, the same seed gives the same names again.
    if facts.module(name).is_some_and(|it| it.progress.status(true) == Status::Solved) {
        _ = facts.report(name, Event::new(EventKind::Stopped, Reporter::Log, facts.now()));
    }
    facts.add(name)?;
    facts.edit_module(name, |it| it.progress.over_at = None);
    if age <= STALE_LOG {
        facts.claim_for_log(name);
    }
    let rate = facts.logged_rate;
    if facts.bomb(&name.bomb).is_some_and(|it| it.rate == FrameRate::Unknown) {
        facts.edit_bomb(&name.bomb, |bomb| bomb.rate = rate);
    }
    Ok(())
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
