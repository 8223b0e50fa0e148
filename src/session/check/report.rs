//! What a replay found.

use std::fmt;

use serde_json::Value;

use super::diff::FieldDiff;
use crate::notation::printable;
use crate::session::format::lines::WATCHER;
use crate::session::format::reader::{RecordedOutput, RecordedStep};
use crate::wire::Response;

/// Later differences mostly follow from the first, so only these many are kept.
const MAX_KEPT: usize = 5;
const MAX_FIELDS_SHOWN: usize = 12;
const MAX_CHARS_SHOWN: usize = 300;

#[derive(Debug, Default)]
pub struct Report {
    pub inputs: u64,
    pub expectations: u64,
    /// Recorded outputs, and whatever else could have failed the replay besides expectations.
    pub other_checks: u64,
    pub difference_count: u64,
    pub differences: Vec<Difference>,
    pub was_cut: bool,
    pub has_earlier_planning: bool,
    /// The number and text of the input line that was played last.
    pub input: (u64, String),
    /// The last input since the last expectation that was refused or ignored, and why.
    complaint: Option<String>,
}

/// One place where a replay departs from its recording.
#[derive(Debug)]
pub struct Difference {
    line: u64,
    what: String,
    /// The input that led there, as it is written.
    input: String,
    fields: Vec<FieldDiff>,
}

impl Report {
    pub fn count_input(&mut self, step: &RecordedStep) {
        self.inputs += 1;
        // The daemon's own subscriber is greeted even if nothing happens at all.
        let is_news =
            |it: &&RecordedOutput| it.to != [WATCHER] || it.text.contains(r#""schedule""#);
        self.other_checks += step.outputs.iter().filter(is_news).count() as u64;
        self.input = (step.source.line, step.source.text.clone());
    }

    pub const fn has_checked_nothing(&self) -> bool {
        self.expectations + self.other_checks == 0
    }

    pub const fn has_passed(&self) -> bool {
        self.difference_count == 0 && !self.has_checked_nothing()
    }

    /// Takes the reply to the input that was counted last.
    pub fn note_reply(&mut self, reply: &Response) {
        self.complaint = reply
            .rejection_reason()
            .map(|it| format!("line {} was {it}", self.input.0))
            .or(self.complaint.take());
    }

    /// Adds what another look at the same file found.
    pub fn join(&mut self, other: Self) {
        self.expectations += other.expectations;
        self.other_checks += other.other_checks;
        self.difference_count += other.difference_count;
        self.differences.extend(other.differences);
    }

    /// Counts an expectation, of which `fields` are not met.
    pub fn count_expectation(&mut self, line: u64, fields: Vec<FieldDiff>) {
        self.expectations += 1;
        let cause = self.complaint.take().map(|it| format!("; {it}")).unwrap_or_default();
        self.add(line, &format!("the expectation is not met{cause}"), fields);
    }

    /// Whole lines about the file `name`, and none if it is simply the same.
    pub fn remarks(&self, name: &str) -> String {
        let mut lines = Vec::from_iter(self.differences.iter().map(|it| format!("{name}:{it}\n")));
        let unlisted = self.difference_count - lines.len() as u64;
        if unlisted > 0 {
            lines.push(format!("{name}: and {unlisted} more differences\n"));
        }
        if self.has_earlier_planning && self.difference_count > 0 {
            lines.push(format!(
                "{name}: an earlier planning made this recording. Review the differences, and then bless it with --bless\n"
            ));
        }
        if self.has_checked_nothing() {
            lines.push(format!(
                "{name}: checks nothing, because it has no output to a client, no schedule and no expectation\n"
            ));
        }
        if self.was_cut {
            lines.push(format!("{name}: was cut short; replayed up to its last whole line\n"));
        }
        lines.concat()
    }

    /// Notes a difference, if `fields` holds any.
    pub fn add(&mut self, line: u64, what: &str, fields: Vec<FieldDiff>) {
        if !fields.is_empty() {
            self.add_up_to(MAX_KEPT, line, what, fields);
        }
    }

    /// Notes a difference, and lists it unless there are `most` already.
    pub fn add_up_to(&mut self, most: usize, line: u64, what: &str, fields: Vec<FieldDiff>) {
        self.difference_count += 1;
        if self.differences.len() < most {
            let input = self.input.1.clone();
            self.differences.push(Difference { line, what: what.into(), input, fields });
        }
    }
}

fn shorten(text: &str) -> String {
    let shown: String = printable(text).chars().take(MAX_CHARS_SHOWN).collect();
    if text.chars().count() > MAX_CHARS_SHOWN { shown + "..." } else { shown }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}\n  input: {}", self.line, printable(&self.what), shorten(&self.input))?;
        let show = |value: &Option<Value>| {
            value.as_ref().map_or("nothing".into(), |it| shorten(&it.to_string()))
        };
        for FieldDiff { path, wanted, got } in self.fields.iter().take(MAX_FIELDS_SHOWN) {
            write!(out, "\n  {}: wanted {}, got {}", shorten(path), show(wanted), show(got))?;
        }
        match self.fields.len().saturating_sub(MAX_FIELDS_SHOWN) {
            0 => Ok(()),
            more => write!(out, "\n  and {more} more fields"),
        }
    }
}
