//! The engine inside `roshambo.html`. Its inputs and outputs are the lines of a recording, so that
//! the page needs no format of its own, and any recording can test it.

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::engine::Engine;
use crate::fanfare::Timestamp;
use crate::session::{Header, InputLine, Transcript};

#[wasm_bindgen]
pub struct Session {
    engine: Engine,
    started_at: Timestamp,
    transcript: Transcript,
}

#[wasm_bindgen]
impl Session {
    /// Takes the header line.
    #[wasm_bindgen(constructor)]
    pub fn new(header: &str) -> Result<Self, JsError> {
        let header: Header = serde_json::from_str(header)?;
        Ok(Self {
            engine: Engine::new(header.engine_settings(), header.started_at),
            started_at: header.started_at,
            transcript: Transcript::begin(&mut Vec::new(), &header),
        })
    }

    /// Takes an input line, and gives the lines that follow it: outputs, and a deadline if that moved.
    pub fn step(&mut self, input: &str) -> Result<String, JsError> {
        let line: InputLine = serde_json::from_str(input)?;
        let step = self.engine.step(self.started_at + line.t, line.input());
        let mut lines = Vec::new();
        self.transcript.results(&step).write(&mut lines)?;
        Ok(String::from_utf8(lines)?)
    }
}
