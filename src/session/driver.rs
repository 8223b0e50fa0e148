//! Runs an engine on a virtual clock. Every check and every tool goes through this.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::sync::Arc;

use super::format::lines::Header;
use super::format::reader::{Item, ReadError, Reader, RecordedStep};
use crate::engine::{Engine, Input, Step};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{ClientId, ModuleName, Response, Schedule};

/// The driver's own subscriber. No recording has a client with this number, and it is taken out of
/// every output.
const OBSERVER: ClientId = ClientId::MAX;

pub struct Driver {
    engine: Engine,
    started_at: Timestamp,
    /// The deadline that the file has recorded. The file's own inputs say when that timer fired.
    recorded_deadline: Option<Timestamp>,
    /// The clients that have connected. Only a scenario needs it, as it may leave that out.
    connected: Option<BTreeSet<ClientId>>,
}

/// One step, and the engine after it.
pub struct Moment<'a> {
    /// Since the recording began.
    pub t: TimeSpan,
    pub at: Timestamp,
    pub input: Input<'a>,
    /// `None` for an input that the driver has added.
    pub recorded: Option<&'a RecordedStep>,
    pub step: Step,
    /// The schedules that changed, whether or not a client got them. See [`Driver::observe`].
    pub changed: Vec<Arc<Schedule>>,
    /// Likewise, the modules that are gone.
    pub removed: Vec<ModuleName>,
    pub engine: &'a Engine,
}

impl Driver {
    pub fn new(header: &Header) -> Self {
        Self {
            engine: Engine::new(header.engine_settings(), header.started_at),
            started_at: header.started_at,
            recorded_deadline: None,
            connected: if header.outputs { None } else { Some(BTreeSet::new()) },
        }
    }

    /// From now on, each moment has the schedules that changed and the modules that are gone.
    pub fn observe(&mut self) {
        let text = r#"{"type":"subscribe","topics":["schedule"]}"#;
        self.step(self.started_at, Input::Text { client: OBSERVER, text });
    }

    pub const fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Runs each timer that is due before `at`, unless the file knows of it.
    pub fn wait_until(&mut self, at: Timestamp, mut visit: impl FnMut(Moment<'_>)) {
        while let Some(due) = self.engine.deadline()
            && due < at
            && Some(due) != self.recorded_deadline
        {
            visit(self.step(due, Input::Tick));
        }
    }

    /// Waits until `at`, and then takes an input.
    pub fn play(&mut self, at: Timestamp, input: Input<'_>, mut visit: impl FnMut(Moment<'_>)) {
        self.wait_until(at, &mut visit);
        visit(self.step(at, input));
    }

    /// Plays a recorded input, after the timers and the connection that its file leaves out.
    pub fn play_recorded(&mut self, recorded: &RecordedStep, mut visit: impl FnMut(Moment<'_>)) {
        let at = self.started_at + recorded.input.t;
        let input = recorded.input.input();
        self.wait_until(at, &mut visit);
        if let Some(client) = self.implied_connection(input) {
            visit(self.step(at, Input::Connected { client, read_only: false }));
        }
        self.recorded_deadline = recorded.deadline.map(|t| self.started_at + t);
        visit(Moment { recorded: Some(recorded), ..self.step(at, input) });
    }

    /// The sender of a scenario's message, if it has not connected yet.
    fn implied_connection(&self, input: Input<'_>) -> Option<ClientId> {
        let Input::Text { client, .. } = input else { return None };
        if self.connected.as_ref()?.contains(&client) { None } else { Some(client) }
    }

    fn step<'a>(&'a mut self, at: Timestamp, input: Input<'a>) -> Moment<'a> {
        match (&mut self.connected, input) {
            (Some(connected), Input::Connected { client, .. }) => _ = connected.insert(client),
            (Some(connected), Input::Disconnected { client }) => _ = connected.remove(&client),
            _ => {}
        }
        let mut step = self.engine.step(at, input);
        let mut changed = Vec::new();
        let mut removed = Vec::new();
        for output in &mut step.outputs {
            let was_observed = output.to.pop_if(|client| *client == OBSERVER).is_some();
            match &output.message.body {
                Response::Schedule(schedule) if was_observed => changed.push(Arc::clone(schedule)),
                Response::Cleared(cleared) if was_observed => {
                    removed.extend(cleared.modules.clone())
                }
                _ => {}
            }
        }
        step.outputs.retain(|output| !output.to.is_empty());
        let t = at - self.started_at;
        Moment { t, at, input, recorded: None, step, changed, removed, engine: &self.engine }
    }
}

/// Plays all the inputs of a file. Returns the engine as they leave it.
pub fn walk(
    reader: &mut Reader<impl Read>,
    mut visit: impl FnMut(&Moment<'_>) -> io::Result<()>,
) -> Result<Engine, ReadError> {
    let mut driver = Driver::new(&reader.header);
    driver.observe();
    while let Some(item) = reader.next_item()? {
        let Item::Step(recorded) = item else { continue };
        let mut result = Ok(());
        driver.play_recorded(&recorded, |moment| {
            if result.is_ok() {
                result = visit(&moment);
            }
        });
        result?;
    }
    Ok(driver.engine)
}
