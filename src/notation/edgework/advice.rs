//! What to say of a word that no reader takes, and which part it may have been meant for.

use super::common::COLORS;
use super::spoken::spoken_label;
use super::{extras, serial};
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
/// The other words that some phrase has. They are never suggested.
const MINOR_WORDS: &str = "off blank stereo portplate portplates inds bat bats batt batts cell \
    cells aas hold holds number unknown widget widgets";

/// The words to suggest, with the part that each is about.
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

/// Whether `token` is a word that means nothing anywhere. Many of one or two letters mean
/// something, and the rest are near too many words to be called a typo.
pub fn is_unknown_word(token: &Token) -> bool {
    let is_known = token.text.chars().count() <= 2
        || token.is(MINOR_WORDS)
        || token.is(COLORS)
        || token.as_count().is_some()
        || token.is_negation()
        || extras::is_filler_word(token)
        || spoken_label(token).is_some()
        || words::port(&token.text).is_some()
        || words::spelled(&token.text).is_some()
        || part_of(&token.text).is_some()
        || Cursor::new(std::slice::from_ref(token)).attempt(vocabulary::fact).is_some();
    token.kind == Kind::Word && !is_known
}

/// The problem to report for the word at the cursor, which must not be at the end.
pub fn not_understood(cursor: Cursor<'_>) -> TextError {
    let token = &cursor.rest[0];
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
    if words::spelled(&token.text).is_some() {
        return token.error(serial::SPELL_OUT);
    }
    unknown_word(token)
}

fn unknown_word(token: &Token) -> TextError {
    let unknown =
        format!("{} is no battery count, indicator, port, serial or button.", token.shown());
    if !is_unknown_word(token) {
        return token.error(unknown);
    }
    let names = || known_words().into_iter().map(|(word, _)| word).filter(|word| word.len() > 1);
    let Some(&near) = words::nearest(&token.text, names()).first() else {
        return token.error(serial::near_miss(token).unwrap_or(unknown));
    };
    let mut hint = words::respelling(&token.text, names());
    if hint.is_empty() && Indicator::LABELS.contains(&near) {
        hint = " Write indicators as in lit FRK, unlit CAR.".into();
    }
    // Even a word that is not suggested may be the one that was meant.
    TextError { part: part_of(near), ..token.error(unknown + &hint) }
}

/// The problem to report for a token that stands between a plate's brackets and is no port.
pub fn no_port(token: &Token) -> TextError {
    let shown = token.shown();
    let hint = words::respelling(&token.text, words::PORT_NAMES);
    // In quotes, `FRK` or `2RJ` would pass for a modded port, and drop out of the count.
    let names_port = hint.is_empty() && !words::nearest(&token.text, words::PORT_NAMES).is_empty();
    if is_unknown_word(token) && !names_port {
        return token.error(format!("{shown} is no port.{hint} A modded one goes in quotes."));
    }
    token.error(format!("{shown} is no port. Brackets hold one plate, as in [DVI, RJ] or [Empty]."))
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
