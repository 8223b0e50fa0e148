//! Turns each step into entries.
//!
//! The entries say what the daemon sent at the time, which today's release may not send. A scenario
//! has no outputs, so for one they say what today's release makes of it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::entry::{Entry, Kind};
use super::inputs::Inputs;
use super::news::news;
use crate::engine::Engine;
use crate::fanfare::{TimeSpan, Timestamp};
use crate::session::check::compare::Comparison;
use crate::session::check::differences::Differences;
use crate::session::check::referee::{Fault, Finding, Referee};
use crate::session::driver::{Moment, walk};
use crate::session::format::reader::{ReadError, Reader, RecordedOutput};
use crate::wire::{ModuleName, PastBomb, Response, RunResult, Schedule};

/// A bomb is summed up at the end, or when this many have come after it, so that memory stays bounded.
const BOMBS_AHEAD: u64 = 256;

struct Timeline {
    started_at: Timestamp,
    has_outputs: bool,
    /// Of the latest step.
    t: TimeSpan,
    inputs: Inputs,
    /// The latest of each module that has been told.
    schedules: BTreeMap<ModuleName, Arc<Schedule>>,
    referee: Referee,
    comparison: Comparison,
    differences: Differences,
    /// The number of the last bomb that was summed up.
    summed_up: u64,
    entries: Vec<Entry>,
}

pub fn tell(
    mut reader: Reader<impl Read>,
    mut out: impl FnMut(Entry) -> io::Result<()>,
) -> Result<(), ReadError> {
    let mut timeline = Timeline {
        started_at: reader.header.started_at,
        has_outputs: reader.header.outputs,
        t: TimeSpan::ZERO,
        inputs: Inputs::default(),
        schedules: BTreeMap::new(),
        referee: Referee::default(),
        comparison: Comparison::new(&reader.header, None),
        differences: Differences::default(),
        summed_up: 0,
        entries: Vec::new(),
    };
    let engine = walk(&mut reader, |moment| {
        timeline.take(moment);
        timeline.entries.drain(..).try_for_each(&mut out)
    })?;
    timeline.finish(reader.was_cut(), &engine);
    Ok(timeline.entries.into_iter().try_for_each(out)?)
}

impl Timeline {
    fn take(&mut self, moment: &Moment<'_>) {
        self.t = moment.t;
        self.entries.extend(self.inputs.entry(moment));
        for name in &moment.removed {
            self.schedules.remove(name);
        }
        if self.has_outputs {
            self.comparison.take(moment);
            self.tell_sent(moment);
        }
        self.tell_unsent(moment);
        self.tell_differences();
        self.referee.take_moment(moment);
        self.tell_findings();
        self.sum_up(moment.engine, BOMBS_AHEAD);
    }

    fn finish(&mut self, was_cut: bool, engine: &Engine) {
        self.referee.finish(was_cut, engine);
        self.tell_findings();
        self.comparison.finish(was_cut);
        self.tell_differences();
        if was_cut {
            self.remark("The recording was cut short here.".into());
        }
        if self.differences.count > 0 {
            self.remark(format!(
                "This is what was sent. Today's release differs in {} fields or messages, which roshambo replay lists.",
                self.differences.count
            ));
        }
        self.sum_up(engine, 0);
        if engine.bomb_count() == 0 {
            self.remark("The recording holds no bomb.".into());
        }
    }

    fn remark(&mut self, text: String) {
        self.entries.push(Entry::new(self.t, Kind::Remark, text));
    }

    fn tell_sent(&mut self, moment: &Moment<'_>) {
        if !self.comparison.is_verbatim() {
            let outputs = moment.recorded.map_or(&[][..], |recorded| &recorded.outputs);
            return outputs.iter().for_each(|output| self.tell_recorded(output));
        }
        // Today's outputs are the recorded ones, and need no decoding.
        for output in &moment.step.outputs {
            let schedules = match &output.message.body {
                Response::Schedule(schedule) => std::slice::from_ref(schedule),
                Response::Snapshot(snapshot) => &snapshot.schedules,
                _ => continue,
            };
            for schedule in schedules {
                let entries = self.news(Arc::clone(schedule));
                self.entries.extend(entries);
            }
        }
    }

    fn tell_recorded(&mut self, output: &RecordedOutput) {
        let message = output.message();
        let schedules = match message["type"].as_str() {
            Some("schedule") => vec![message],
            Some("snapshot") => message["schedules"].as_array().cloned().unwrap_or_default(),
            _ => return,
        };
        for mut schedule in schedules {
            // The timeline tells nothing of the working.
            schedule.as_object_mut().and_then(|fields| fields.shift_remove("working"));
            // One that cannot be decoded differs from today's, and so gets a remark anyway.
            if let Ok(schedule) = Schedule::deserialize(schedule) {
                let entries = self.news(Arc::new(schedule));
                self.entries.extend(entries);
            }
        }
    }

    /// Tells the changes that no client was subscribed to, and that the file therefore lacks.
    fn tell_unsent(&mut self, moment: &Moment<'_>) {
        let mut sent = BTreeSet::new();
        for output in &moment.step.outputs {
            if let Response::Schedule(schedule) = &output.message.body {
                sent.insert((&schedule.bomb, &schedule.module));
            }
        }
        for schedule in &moment.changed {
            if self.has_outputs && sent.contains(&(&schedule.bomb, &schedule.module)) {
                continue;
            }
            for mut entry in self.news(Arc::clone(schedule)) {
                if self.has_outputs {
                    entry.text += " (worked out today, since no client was sent it)";
                }
                self.entries.push(entry);
            }
        }
    }

    fn news(&mut self, schedule: Arc<Schedule>) -> Vec<Entry> {
        let last = self.schedules.insert(schedule.name(), Arc::clone(&schedule));
        news(self.t, last.as_deref(), &schedule)
    }

    fn tell_differences(&mut self) {
        for difference in self.comparison.found.drain(..) {
            let is_new = self.differences.add(&difference, "");
            if is_new && difference.is_important() {
                let text = format!("today's release differs: {}", difference.text);
                let data = json!({"line": difference.line});
                self.entries.push(Entry { data, ..Entry::new(self.t, Kind::Difference, text) });
            }
        }
    }

    fn tell_findings(&mut self) {
        for lateness in self.referee.lateness.drain(..) {
            let entry = Entry::new(self.t, Kind::Lateness, lateness.text);
            self.entries.push(entry.about(lateness.module, lateness.data));
        }
        for Finding { place, module, fault, text } in self.referee.findings.drain(..) {
            let kind = match fault {
                Fault::Refused | Fault::Ignored => Kind::Refusal,
                Fault::DeniedByLog | Fault::Mistimed => Kind::Disagreement,
                _ => Kind::Finding,
            };
            // Some faults show only later, so the entry has the time of the input at fault.
            let entry = Entry::new(place.at - self.started_at, kind, text);
            let data = json!({"line": place.line, "fault": fault});
            self.entries.push(Entry { module, data, ..entry });
        }
    }

    fn sum_up(&mut self, engine: &Engine, except_latest: u64) {
        let last = engine.bomb_count().saturating_sub(except_latest);
        for bomb in engine.past_bombs(self.summed_up + 1..=last) {
            let entry = Entry::new(bomb.began_at - self.started_at, Kind::Summary, summary(&bomb));
            self.entries.push(Entry { data: json!(bomb), ..entry });
        }
        self.summed_up = self.summed_up.max(last);
    }
}

fn summary(bomb: &PastBomb) -> String {
    let mut fates = Vec::new();
    let mut last_module = None;
    for entry in &bomb.outcomes {
        let is_same_module = last_module == Some(&entry.module);
        last_module = Some(&entry.module);
        let subject =
            if is_same_module { "then".into() } else { format!("module {}", entry.module) };
        fates.push(match (entry.outcome.result, entry.outcome.round) {
            (RunResult::Solved, _) => format!("{subject} solved"),
            (_, Some(round)) => format!("{subject} struck in round {round}"),
            _ => format!("{subject} struck"),
        });
    }
    if bomb.observed.is_some() {
        fates.push("another move lit up than was expected".into());
    }
    if bomb.over {
        fates.push("over".into());
    }
    let fate = if fates.is_empty() { "no outcome".into() } else { fates.join(", ") };
    let serial = match &bomb.serial {
        Some(serial) if serial != bomb.bomb.as_str() => format!(" ({serial})"),
        _ => String::new(),
    };
    format!("#{} bomb {}{serial}: {fate}", bomb.number, bomb.bomb)
}
