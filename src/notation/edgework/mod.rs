//! Reads edgework as people type it. Every word is understood, known to be beside the point, or
//! refused.

mod batteries;
mod extras;
mod indicators;
mod plates;
mod serial;

use self::batteries::Batteries;
use self::indicators::Indicators;
use self::plates::Plates;
use super::tokens::{Cursor, Kind, TextError, Token, tokenize};
use super::{is_unprintable, words};
use crate::rules::{Edgework, EdgeworkUpdate, Indicator, Serial};

#[derive(Debug)]
pub struct TypedEdgework {
    pub update: EdgeworkUpdate,
    /// The text says that a widget is withheld, so all but the serial are unknown.
    pub has_hidden_widget: bool,
}

/// Whether a reader found something of its own, and moved the cursor past it.
type Took = Result<bool, TextError>;

#[derive(Default)]
struct Parts {
    serial: Option<Serial>,
    batteries: Batteries,
    indicators: Indicators,
    plates: Plates,
    /// Where a part was called unknown, in the order of [`Parts::HEADINGS`].
    unknown: [Option<Token>; 4],
    has_hidden_widget: bool,
    /// The text has `//`, as the lines of Twitch Plays do.
    is_slashed: bool,
}

pub fn parse_edgework(text: &str) -> Result<TypedEdgework, TextError> {
    // Before `Edgework:` stands a sender's name as a rule, and that may well be Bob.
    let is_chat =
        |lead: &str| lead.trim().eq_ignore_ascii_case("bob") || parse_from(lead, 0).is_err();
    let heading = extras::heading(text).filter(|heading| is_chat(&text[..heading.start]));
    parse_from(text, heading.map_or(0, |heading| text[..heading.end].chars().count()))
}

fn parse_from(text: &str, from: usize) -> Result<TypedEdgework, TextError> {
    let tokens = batteries::split_compact(tokenize(text, from)?);
    let mut parts = Parts {
        is_slashed: tokens.iter().any(|it| it.kind == Kind::Break && it.text == "//"),
        ..Parts::default()
    };
    let (mut cursor, mut starts_section) = (Cursor(&tokens), true);
    while let Some(token) = cursor.0.first() {
        serial::refuse_if_also_port(&tokens[..tokens.len() - cursor.0.len()], cursor)?;
        if !(starts_section && extras::date(&mut cursor) || parts.read(&mut cursor)?) {
            return Err(not_understood(token));
        }
        starts_section = token.kind == Kind::Break;
    }
    let typed = parts.finish()?;
    if typed.update == EdgeworkUpdate::default() {
        let message = "this holds no edgework. It looks like 3B 2H // *FRK // [DVI, RJ] // AB1CD2";
        return Err(TextError { span: [0, text.chars().count()], message: message.into() });
    }
    Ok(typed)
}

impl Parts {
    const HEADINGS: [&str; 4] = ["serial sn", "batteries", "indicators", "ports plates"];

    fn read(&mut self, cursor: &mut Cursor<'_>) -> Took {
        if cursor.word("hidden") {
            self.has_hidden_widget = true;
            return Ok(true);
        }
        Ok(self.called_unknown(cursor)
            || serial::read(cursor, &mut self.serial)?
            || self.batteries.read(cursor)?
            || self.plates.read(cursor)?
            || self.indicators.read(cursor, self.is_slashed)?
            || extras::skip(cursor)?)
    }

    fn called_unknown(&mut self, cursor: &mut Cursor<'_>) -> bool {
        let found = cursor.attempt(|cursor| {
            let heading = cursor.take()?;
            let part = Self::HEADINGS.iter().position(|it| heading.is(it))?;
            cursor.mark(Kind::Colon);
            cursor.word("unknown ?").then(|| (part, heading.clone()))
        });
        found.map(|(part, heading)| self.unknown[part] = Some(heading)).is_some()
    }

    fn finish(self) -> Result<TypedEdgework, TextError> {
        fn part<T>(
            value: Option<T>,
            unknown: Option<Token>,
        ) -> Result<Option<Option<T>>, TextError> {
            match (value, unknown) {
                (Some(_), Some(heading)) => {
                    Err(heading.error("this part is both given and called unknown"))
                }
                (value, unknown) => Ok((value.is_some() || unknown.is_some()).then_some(value)),
            }
        }
        let holders = self.batteries.finish()?;
        // Twitch Plays always gives these two, and leaves out a section that is empty.
        let is_whole = self.is_slashed && holders.is_some() && self.serial.is_some();
        let [serial, batteries, indicators, plates] = self.unknown;
        let mut update = EdgeworkUpdate {
            serial: part(self.serial, serial)?,
            battery_holders: part(holders, batteries)?,
            indicators: part(self.indicators.finish()?, indicators)?
                .or(is_whole.then(|| Some(vec![]))),
            port_plates: part(self.plates.finish()?, plates)?.or(is_whole.then(|| Some(vec![]))),
        };
        if self.has_hidden_widget {
            update = EdgeworkUpdate { serial: update.serial, ..EdgeworkUpdate::FORGET_ALL };
        }
        Ok(TypedEdgework { update, has_hidden_widget: self.has_hidden_widget })
    }
}

fn not_understood(token: &Token) -> TextError {
    const WORDS: [&str; 10] = [
        "batteries",
        "battery",
        "holders",
        "indicators",
        "lit",
        "unlit",
        "plate",
        "plates",
        "ports",
        "empty",
    ];
    let hint = words::suggestion(
        &token.text,
        [&WORDS[..], &Indicator::LABELS, &words::PORT_NAMES].concat(),
    );
    let advice = match token.kind {
        _ if token.kind == Kind::Star || Indicator::LABELS.iter().any(|it| token.is(it)) => {
            "this is unclear. A star must touch each label that is lit, as in CAR *FRK; a sender's name must go".into()
        }
        Kind::Close => "this bracket closes nothing".into(),
        _ if token.count().is_some() => {
            "say what this counts, as in 3 batteries in 2 holders".into()
        }
        _ => match serial::near_miss(token).filter(|_| hint.is_empty()) {
            Some(advice) => advice,
            None => {
                format!("{} is no battery count, indicator, port or serial.{hint}", token.shown())
            }
        },
    };
    token.error(advice)
}

/// The name of an indicator or a port that was put in quotes, to be taken as it is.
fn quoted_name(token: &Token) -> Result<&str, TextError> {
    let (name, most) = (token.text.trim(), Edgework::MAX_LABEL_CHARS);
    if (1..=most).contains(&name.chars().count()) && !name.contains(is_unprintable) {
        return Ok(name);
    }
    Err(token.error(format!("a name has 1 to {most} characters and no control codes")))
}

/// Adds `count` of a widget, within the limit.
fn add<T: Clone>(list: &mut Vec<T>, count: usize, widget: T, place: &Token) -> Took {
    within_limit(list.len() + count, place)?;
    list.extend(std::iter::repeat_n(widget, count));
    Ok(true)
}

fn within_limit(count: usize, place: &Token) -> Result<(), TextError> {
    let most = Edgework::MAX_WIDGETS;
    if count > most {
        Err(place.error(format!("there can be at most {most} of these")))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests;
