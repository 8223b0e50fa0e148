//! Makes a recording on a virtual clock, as the daemon does on a real one.

use crate::engine::{Engine, Input};
use crate::fanfare::Timestamp;
use crate::session::driver::{Driver, Moment};
use crate::session::format::lines::{Header, InputLine};
use crate::session::format::writer::{Transcript, write_line};

pub struct VirtualRecorder {
    /// The lines so far, for the caller to add to and take away.
    pub text: Vec<u8>,
    driver: Driver,
    /// `None` for a scenario, which has neither outputs nor ticks.
    transcript: Option<Transcript>,
}

impl VirtualRecorder {
    pub fn new(header: &Header) -> Self {
        let mut text = Vec::new();
        let transcript = Transcript::begin(&mut text, header);
        let transcript = if header.outputs { Some(transcript) } else { None };
        Self { text, driver: Driver::new(header), transcript }
    }

    pub const fn engine(&self) -> &Engine {
        self.driver.engine()
    }

    /// Waits until `at`, and then takes an input.
    pub fn play(&mut self, at: Timestamp, input: Input<'_>) {
        self.wait_until(at);
        self.driver.play(at, input, |moment: Moment<'_>| match &mut self.transcript {
            Some(transcript) => transcript.step(&mut self.text, at, input, &moment.step),
            None => write_line(&mut self.text, &InputLine::new(moment.t, input)),
        });
    }

    pub fn wait_until(&mut self, at: Timestamp) {
        self.driver.wait_until(at, |moment| {
            if let Some(transcript) = &mut self.transcript {
                transcript.step(&mut self.text, moment.at, Input::Tick, &moment.step);
            }
        });
    }
}
