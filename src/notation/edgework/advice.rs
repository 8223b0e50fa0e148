//! What to say of a word that no reader takes, and which part it may have been meant for.

use super::serial;
use super::spoken::spoken_label;
use crate::notation::buttons::vocabulary;
use crate::notation::cursor::Cursor;
use crate::notation::tokens::{Kind, Part, TextError, Token};
use crate::notation::words;
use crate::rules::Indicator;

pub const NEGATION: &str = "this says what the bomb lacks, and not what it has. List what it has, \
    or write no batteries, no indicators or no ports";

const BATTERY_WORDS: [&str; 6] = ["batteries", "battery", "holders", "holder", "AA", "D"];
const INDICATOR_WORDS: [&str; 4] = ["indicators", "indicator", "lit", "unlit"];
const PLATE_WORDS: [&str; 5] = ["plate", "plates", "ports", "port", "empty"];

/// Every known word, with the part that it is about.
fn known_words() -> Vec<(&'static str, Part)> {
    let lists: [(&[&str], Part); 5] = [
        (&BATTERY_WORDS, Part::Batteries),
        (&INDICATOR_WORDS, Part::Indicators),
        (&Indicator::LABELS, Part::Indicators),
        (&PLATE_WORDS, Part::Plates),
        (&words::PORT_NAMES, Part::Plates),
    ];
    let mut known = Vec::new();
    for (list, part) in lists {
        known.extend(list.iter().map(|&word| (word, part)));
    }
    known.extend(vocabulary::names().map(|word| (word, Part::Buttons)));
    known
}

fn part_of(text: &str) -> Option<Part> {
    let (_, part) = known_words().into_iter().find(|(word, _)| text.eq_ignore_ascii_case(word))?;
    Some(part)
}

/// The known word that `token` is probably a typo for.
fn correction(token: &Token) -> Option<&'static str> {
    // Too many words are near one of one or two letters.
    if token.text.len() <= 2 {
        return None;
    }
    let candidates = known_words().into_iter().map(|(word, _)| word).filter(|word| word.len() > 1);
    words::nearest(&token.text, candidates)
}

/// The problem to report for the words at the cursor, which must not be at the end.
pub fn not_understood(cursor: Cursor<'_>) -> TextError {
    let token = token_to_blame(cursor.rest);
    if token.kind == Kind::Close {
        return token.error("this bracket closes nothing").about(Part::Plates);
    }
    if token.kind == Kind::Star {
        return explain(Part::Indicators, token);
    }
    if let Some(label) = spoken_label(token) {
        let why = format!("if this is the indicator {label}, write lit or unlit before it");
        return token.error(why).about(Part::Indicators);
    }
    if token.is("modded") {
        return token.error("write what the modded widgets hold with the rest, and leave this out");
    }
    if token.is_negation() {
        return token.error(NEGATION);
    }
    if let Some(part) = part_of(&token.text) {
        return explain(part, token);
    }
    if token.as_count().is_some() {
        let counted_part = cursor.rest.get(1).and_then(|next| part_of(&next.text));
        return match counted_part {
            Some(part) => explain(part, token),
            None => token.error("say what this counts"),
        };
    }
    unknown_word(token)
}

/// The first token, except that in `5 bateries` it is not the number that is wrong.
fn token_to_blame(tokens: &[Token]) -> &Token {
    if let [count, word, ..] = tokens
        && count.as_count().is_some()
        && word.kind == Kind::Word
        && !word.is_digits()
        && correction(word).is_some()
    {
        return word;
    }
    &tokens[0]
}

fn unknown_word(token: &Token) -> TextError {
    let unknown =
        format!("{} is no battery count, indicator, port, serial or button.", token.shown());
    match correction(token) {
        Some(word) => {
            let problem = token.error(format!("{unknown} Did you mean {word:?}?"));
            TextError { part: part_of(word), ..problem }
        }
        None => token.error(serial::near_miss(token).unwrap_or(unknown)),
    }
}

/// A problem at `token` that says how to write `part`.
fn explain(part: Part, token: &Token) -> TextError {
    let is_label = token.kind == Kind::Star || token.is_known_label();
    let advice = match part {
        Part::Indicators if is_label => {
            "this is unclear. A star must touch each label that is lit, as in CAR *FRK; \
             a sender's name must go"
        }
        Part::Indicators => "write indicators as in lit FRK, unlit CAR, or 2 lit 1 unlit",
        Part::Plates => "say what is on each plate, as in [DVI, RJ] [Empty]",
        Part::Buttons => "write a button as in rock top-left blue",
        Part::Batteries | Part::Serial => "count the batteries, as in 3 batteries in 2 holders",
    };
    token.error(advice).about(part)
}
