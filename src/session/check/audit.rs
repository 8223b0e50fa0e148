//! Checks the clients of a recording, where a replay checks the daemon.

use std::io::Read;

use serde_json::json;

use super::diff::FieldDiff;
use super::report::Report;
use crate::session::driver::{Moment, walk};
use crate::session::format::expectation::{Expectation, State};
use crate::session::format::reader::{Entry, ReadError, Reader};

const MAX_NAMED: usize = 1000;
const MAX_EXPECTATIONS: usize = 10_000;

/// Each with its line.
pub type Expectations = Vec<(u64, Expectation)>;

pub fn read_expectations(input: impl Read) -> Result<Expectations, ReadError> {
    let (mut reader, mut found) = (Reader::without_header(input), Vec::new());
    let damaged = |line, why: &str| Err(ReadError::Damaged { line, why: why.into() });
    while let Some(entry) = reader.next_entry()? {
        match entry {
            Entry::Expect(source, _) if found.len() == MAX_EXPECTATIONS => {
                return damaged(source.line, "there are over 10,000 expectations");
            }
            Entry::Expect(source, expectation) => found.push((source.line, expectation)),
            Entry::Step(step) => {
                return damaged(step.source.line, "this file holds only expectations and notes");
            }
            Entry::Note(_) => {}
        }
    }
    if found.is_empty() { damaged(1, "the file holds no expectation") } else { Ok(found) }
}

/// With `wants_clean`, every request that was refused or ignored is a difference. Each expectation
/// must hold at some moment, and no sooner than the one before it.
pub fn audit(
    mut reader: Reader<impl Read>,
    wants_clean: bool,
    mut expected: &[(u64, Expectation)],
) -> Result<Report, ReadError> {
    let mut report = Report::default();
    report.expectations = expected.len() as u64;
    // Where the next expectation came nearest to holding.
    let mut nearest: Option<((u64, String), Vec<FieldDiff>)> = None;
    walk(&mut reader, |moment| {
        if let Some(recorded) = moment.recorded {
            report.input = (recorded.source.line, recorded.source.text.clone());
        }
        if let Some(reply) = moment.step.reply().filter(|_| wants_clean) {
            report.other_checks += 1;
            reply
                .rejection_reason()
                .inspect(|it| report.add_up_to(MAX_NAMED, report.input.0, it, Vec::new()));
        }
        while let Some((_, next)) = expected.first() {
            let unmet = fewest_unmet(next, &moment);
            if !unmet.is_empty() {
                if nearest.as_ref().is_none_or(|it| distance(&unmet) <= distance(&it.1)) {
                    nearest = Some((report.input.clone(), unmet));
                }
                break;
            }
            (expected, nearest) = (&expected[1..], None);
        }
        Ok(())
    })?;
    if let Some((line, _)) = expected.first() {
        let why = if nearest.is_some() { "it came nearest here" } else { "nothing was recorded" };
        let (input, fields) = nearest.unwrap_or_default();
        report.input = input;
        let what = format!("the expectation on line {line} of its file never held; {why}");
        report.add_up_to(usize::MAX, report.input.0, &what, fields);
    }
    Ok(report)
}

fn distance(unmet: &[FieldDiff]) -> usize {
    if unmet.iter().any(|it| it.path == "absent") { usize::MAX } else { unmet.len() }
}

fn fewest_unmet(
    expectation: &Expectation,
    Moment { engine, step, .. }: &Moment<'_>,
) -> Vec<FieldDiff> {
    let snapshot = engine.snapshot();
    let names = snapshot.schedules.iter().map(|it| it.name());
    let covered =
        names.filter(|it| it.matches(expectation.bomb.as_ref(), expectation.module.as_ref()));
    let check = |schedule| {
        expectation.check(&State {
            schedule,
            reply: json!(step.reply()),
            active: json!(snapshot.active),
        })
    };
    covered
        .map(|it| check(json!(engine.schedule(&it))))
        .min_by_key(|it| distance(it))
        .unwrap_or_else(|| check(json!(null)))
}
