//! Checks the clients of a recording, with the referee and with a file of expectations.

use std::collections::BTreeMap;
use std::io::Read;

use serde_json::{Value, json};

use super::diff::FieldDiff;
use super::expectation::{State, unmet_by_schedule};
use super::referee::{Finding, Referee};
use super::report::{FileReport, details};
use crate::engine::Input;
use crate::session::driver::{Moment, walk};
use crate::session::format::lines::{Expectation, WATCHER};
use crate::session::format::reader::{Item, ReadError, Reader, SourceLine};
use crate::wire::ModuleName;

const MAX_EXPECTATIONS: usize = 10_000;

/// Each with its line.
pub type Expectations = Vec<(u64, Expectation)>;

pub fn read_expectations(input: impl Read) -> Result<Expectations, ReadError> {
    let damaged = |line, why: &str| Err(ReadError::Damaged { line, why: why.into() });
    let mut reader = Reader::without_header(input);
    let mut found = Vec::new();
    while let Some(item) = reader.next_item()? {
        match item {
            Item::Expect(source, _) if found.len() == MAX_EXPECTATIONS => {
                return damaged(source.line, "there are over 10,000 expectations");
            }
            Item::Expect(source, expectation) => found.push((source.line, expectation)),
            Item::Step(step) => {
                return damaged(step.source.line, "this file holds only expectations and notes");
            }
            Item::Note(_) => {}
        }
    }
    if found.is_empty() { damaged(1, "the file holds no expectation") } else { Ok(found) }
}

/// Plays a file to the referee, and gives `found` each finding. Returns how many requests it judged,
/// and sentences on what it could not judge.
pub fn find_faults(
    mut reader: Reader<impl Read>,
    mut found: impl FnMut(Finding),
) -> Result<(u64, Vec<String>), ReadError> {
    let mut referee = Referee::default();
    let mut requests = 0;
    let engine = walk(&mut reader, |moment| {
        if matches!(moment.input, Input::Text { client, .. } if client != WATCHER) {
            requests += 1;
        }
        referee.take_moment(moment);
        referee.lateness.clear();
        referee.findings.drain(..).for_each(&mut found);
        Ok(())
    })?;
    referee.finish(reader.was_cut(), &engine);
    referee.findings.drain(..).for_each(found);
    Ok((requests, referee.unjudged()))
}

/// Adds each of the referee's findings to `report`.
pub fn check_with_referee(
    reader: Reader<impl Read>,
    report: &mut FileReport,
) -> Result<(), ReadError> {
    let (requests, unjudged) = find_faults(reader, |finding| {
        report.add_failure(finding.place.line, &finding.to_string(), Vec::new());
    })?;
    report.other_checks += requests;
    report.unjudged = unjudged;
    Ok(())
}

/// Each expectation must hold at some moment, and no sooner than the one before it. A failure calls
/// their file `source`.
pub fn check_expectations(
    mut reader: Reader<impl Read>,
    mut awaited: &[(u64, Expectation)],
    source: &str,
    report: &mut FileReport,
) -> Result<(), ReadError> {
    report.expectations += awaited.len() as u64;
    let mut input = SourceLine::default();
    // Where the next expectation came nearest to holding.
    let mut nearest: Option<(SourceLine, Vec<FieldDiff>)> = None;
    let mut candidates = Candidates::default();
    walk(&mut reader, |moment| {
        if let Some(recorded) = moment.recorded {
            input.clone_from(&recorded.source);
        }
        while let [(_, next), later @ ..] = awaited {
            let unmet = candidates.fewest_unmet(next, moment);
            if !unmet.is_empty() {
                if nearest.as_ref().is_none_or(|(_, best)| distance(&unmet) <= distance(best)) {
                    nearest = Some((input.clone(), unmet));
                }
                break;
            }
            awaited = later;
            nearest = None;
            candidates = Candidates::default();
        }
        Ok(())
    })?;
    let Some((line, _)) = awaited.first() else { return Ok(()) };
    let what = format!("the expectation on line {line} of {source} never held");
    match nearest {
        Some((input, unmet)) => {
            let what = format!("{what}; it came nearest here");
            report.add_failure(input.line, &what, details(&input, &unmet));
        }
        None => report.add_failure(1, &format!("{what}; nothing was recorded"), Vec::new()),
    }
    Ok(())
}

/// How far an expectation is from holding. With no module at all, it is furthest.
fn distance(unmet: &[FieldDiff]) -> usize {
    if unmet.iter().any(|field| field.path == "absent") { usize::MAX } else { unmet.len() }
}

/// What each module that one expectation could be about does not meet of it.
#[derive(Default)]
struct Candidates {
    unmet: BTreeMap<ModuleName, Vec<FieldDiff>>,
    /// Once it has seen every module, it need only look at those that change.
    has_seen_all: bool,
}

impl Candidates {
    /// What is not met on the module that comes nearest. Call it for each step.
    fn fewest_unmet(&mut self, expectation: &Expectation, moment: &Moment<'_>) -> Vec<FieldDiff> {
        let Moment { engine, changed, removed, .. } = moment;
        let schedules = if self.has_seen_all { changed } else { &engine.snapshot().schedules };
        self.has_seen_all = true;
        for name in schedules.iter().map(|schedule| schedule.name()).chain(removed.clone()) {
            if !name.matches(expectation.bomb.as_ref(), expectation.module.as_ref()) {
                continue;
            }
            match engine.schedule(&name) {
                Some(it) => self.unmet.insert(name, unmet_by_schedule(expectation, &json!(it))),
                None => self.unmet.remove(&name),
            };
        }
        let nearest = self.unmet.values().min_by_key(|unmet| distance(unmet)).cloned();
        let mut unmet = nearest.unwrap_or_else(|| unmet_by_schedule(expectation, &Value::Null));
        let state = State::without_module(engine, expectation, moment.step.reply());
        unmet.extend(state.unmet_beside_schedule(expectation));
        unmet
    }
}
