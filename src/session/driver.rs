//! Steps today's engine through the inputs of a recording, and shows all that comes of each.

use std::io::Read;
use std::sync::Arc;

use super::format::lines::{InputKind, InputLine};
use super::format::reader::{Entry, ReadError, Reader, RecordedStep};
use crate::engine::{Engine, Input, Step};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{ClientId, Response, Schedule};

/// A subscriber of our own, since the recording may have none.
const SPY: ClientId = ClientId::MAX;

/// One step, and the engine after it.
pub struct Moment<'a> {
    pub t: TimeSpan,
    pub at: Timestamp,
    /// `None` where only time has passed.
    pub recorded: Option<&'a RecordedStep>,
    pub step: Step,
    pub engine: &'a Engine,
}

impl Moment<'_> {
    pub fn input(&self) -> Option<&InputLine> {
        self.recorded.map(|it| &it.input)
    }

    pub fn pushes(&self) -> impl Iterator<Item = &Response> {
        self.step.outputs.iter().filter(|it| it.to.contains(&SPY)).map(|it| &it.message.body)
    }

    /// Those that changed.
    pub fn schedules(&self) -> impl Iterator<Item = &Arc<Schedule>> {
        self.pushes().filter_map(|it| {
            if let Response::Schedule(schedule) = it { Some(schedule) } else { None }
        })
    }
}

/// Returns the engine as the recording leaves it.
pub fn walk(
    reader: &mut Reader<impl Read>,
    mut visit: impl FnMut(Moment<'_>) -> std::io::Result<()>,
) -> Result<Engine, ReadError> {
    let (mut engine, started_at) =
        (Engine::new(reader.header.engine_settings()), reader.header.started_at);
    engine.step(
        started_at,
        Input::Text {
            client: SPY,
            text: r#"{"type":"subscribe","topics":["schedule","outcome"]}"#,
        },
    );
    while let Some(entry) = reader.next_entry()? {
        let Entry::Step(recorded) = entry else { continue };
        let (t, at) = (recorded.input.t, started_at + recorded.input.t);
        while let Some((due, step)) = engine.tick_before(at) {
            visit(Moment { t: due - started_at, at: due, recorded: None, step, engine: &engine })?;
        }
        let step = engine.step(at, recorded.input.input());
        let recorded = Some(&recorded).filter(|it| it.input.kind != InputKind::Tick);
        visit(Moment { t, at, recorded, step, engine: &engine })?;
    }
    Ok(engine)
}
