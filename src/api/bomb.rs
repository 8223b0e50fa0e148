//! Solves one bomb, with no engine and no clock.

use serde_json::{Value, json};

use super::error::Error;
use crate::engine::{Settings, solve_once};
use crate::rules::Move;
use crate::wire::{self, Response, Solve, TextOr};

/// What is known of a bomb and of one module on it.
#[derive(Clone, Debug)]
pub struct Bomb(Solve);

impl Bomb {
    /// Takes edgework and buttons as people type them. Either may be partial, or blank.
    pub fn new(edgework: &str, buttons: &str) -> Self {
        Self(Solve { edgework: typed(edgework), buttons: typed(buttons), ..Solve::default() })
    }

    /// Reads a `solve` or `bomb_state` message, whose `type` may be left out. A `solve` message
    /// can also give the frame rate and the rules.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        wire::decode_bomb(text).map(Self).map_err(|failure| Error(failure.to_string()))
    }

    /// Works out as many of the moves as can be known. It fails if typed text is not understood,
    /// or if two buttons share a cell or a colour.
    pub fn solve(&self) -> Result<Answer, Error> {
        let solved = solve_once(self.0.clone(), Settings::default());
        solved.map(Answer).map_err(|failure| Error(failure.to_string()))
    }
}

/// A request's field for typed text. Blank text is left out.
fn typed<T>(text: &str) -> Option<TextOr<T>> {
    if text.trim().is_empty() { None } else { Some(TextOr::Text(text.to_owned())) }
}

/// The moves for a [`Bomb`].
#[derive(Clone, Debug)]
pub struct Answer(wire::Answer);

impl Answer {
    /// The move for each round, or `None` where more must be known.
    pub fn moves(&self) -> [Option<Move>; 5] {
        self.0.moves
    }

    /// What is still needed, by the protocol's names, such as `serial` and `port_plates`.
    pub fn missing(&self) -> Vec<&'static str> {
        self.0.missing.iter().map(|missing| missing.name()).collect()
    }

    /// The protocol's `solution` message, which also has the holds, the warnings and the working.
    pub fn json(&self) -> Value {
        json!(Response::Solution(self.0.clone().into()))
    }
}
