//! Words such as `Indicators:`, which say what comes next and nothing by themselves.

use super::indicators::HEADING;
use crate::notation::cursor::Cursor;
use crate::notation::tokens::{Kind, Part, TextError, Token};

pub struct Heading {
    pub part: Part,
    pub has_colon: bool,
    token: Token,
}

impl Heading {
    pub fn take(cursor: &mut Cursor<'_>) -> Option<Self> {
        let token = cursor.peek()?;
        let part = if cursor.take_word("batteries battery") {
            Part::Batteries
        } else if cursor.take_word("ports port plates portplates") {
            Part::Plates
        } else if cursor.take_word(HEADING) || cursor.take_phrase(short_for_indicators) {
            Part::Indicators
        } else {
            return None;
        };
        Some(Self { part, has_colon: cursor.next_is(Kind::Colon), token: token.clone() })
    }

    /// The problem to report if the next thing that the text gives is not this heading's part.
    pub fn unanswered(&self) -> TextError {
        let example = match self.part {
            Part::Batteries => "Batteries: 3 in 2, or Batteries: none",
            Part::Indicators => "Indicators: lit FRK, or Indicators: none",
            _ => "Ports: [DVI, RJ], or Ports: none",
        };
        let why = format!("this must be followed by what it names, as in {example}");
        self.token.error(why).about(self.part)
    }
}

/// The `Ind` of `Ind: FRK`.
fn short_for_indicators(cursor: &mut Cursor<'_>) -> bool {
    cursor.take_word("ind") && cursor.next_is(Kind::Colon)
}
