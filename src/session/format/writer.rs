//! Spells out a session, line by line.

use std::io::{self, Write};

use serde::Serialize;

use super::lines::{DeadlineLine, EndLine, Header, InputLine, OutputLine};
use crate::engine::{Input, Step};
use crate::fanfare::Timestamp;
use crate::wire::{Response, ServerMessage};

const FEW_SCHEDULES: usize = 4;

pub struct Transcript {
    started_at: Timestamp,
    deadline: Option<Timestamp>,
}

/// The lines of one step, still to be encoded.
pub struct StepLines {
    /// `None` where the caller copies it from a recording.
    input: Option<InputLine>,
    outputs: Vec<OutputLine<ServerMessage>>,
    deadline: Option<DeadlineLine>,
}

fn write(out: &mut dyn Write, line: &impl Serialize) -> io::Result<()> {
    let mut text = serde_json::to_vec(line)?;
    text.push(b'\n');
    out.write_all(&text)
}

pub fn write_line(out: &mut Vec<u8>, line: &impl Serialize) {
    write(out, line).expect("lines hold only text keys and integers");
}

impl Transcript {
    pub fn begin(out: &mut Vec<u8>, header: &Header) -> Self {
        write_line(out, header);
        Self { started_at: header.started_at, deadline: None }
    }

    pub fn lines(&mut self, at: Timestamp, input: Input<'_>, step: &Step) -> StepLines {
        StepLines { input: Some(InputLine::new(at - self.started_at, input)), ..self.results(step) }
    }

    pub fn results(&mut self, step: &Step) -> StepLines {
        let outputs =
            step.outputs.iter().map(|it| OutputLine { to: it.to.clone(), out: it.message.clone() });
        let has_moved = std::mem::replace(&mut self.deadline, step.deadline) != step.deadline;
        let deadline = step.deadline.map(|at| at - self.started_at);
        StepLines {
            input: None,
            outputs: outputs.collect(),
            deadline: has_moved.then_some(DeadlineLine { deadline }),
        }
    }

    pub fn step(&mut self, out: &mut Vec<u8>, at: Timestamp, input: Input<'_>, step: &Step) {
        self.lines(at, input, step).write(out).expect("lines hold only text keys and integers");
    }

    pub fn end(out: &mut Vec<u8>) {
        write_line(out, &EndLine { end: true });
    }
}

impl StepLines {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.input.iter().try_for_each(|line| write(out, line))?;
        self.outputs.iter().try_for_each(|line| write(out, line))?;
        self.deadline.iter().try_for_each(|line| write(out, line))
    }

    /// Shortens its snapshots, which can be far too large to look at.
    pub fn without_bulk(mut self) -> Self {
        for output in &mut self.outputs {
            if let Response::Snapshot(snapshot) = &mut output.out.body {
                snapshot.schedules.truncate(FEW_SCHEDULES);
            }
        }
        self
    }

    pub fn count(&self) -> usize {
        usize::from(self.input.is_some())
            + self.outputs.len()
            + usize::from(self.deadline.is_some())
    }
}
