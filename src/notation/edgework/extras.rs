//! Skips what a line of edgework may hold that does not matter to this module: dates, two-factor
//! codes, voltages and filler words.

use std::ops::Range;

use super::common::Consumed;
use crate::notation::cursor::Cursor;
use crate::notation::tokens::{Kind, Token};
use crate::notation::words;

const CALENDAR: &str = "january february march april may june july august september october \
    november december monday tuesday wednesday thursday friday saturday sunday";
const SHORT_CALENDAR: &str = "jan feb mar apr jun jul aug sep sept oct nov dec \
    mon tue tues wed thu thur thurs fri sat sun";

/// Words that change nothing wherever they stand. `only`, `all` and `both` can, so they are not here.
const FILLERS: &str = "edgework and with a an the there theres is are has have got i we it see \
    also plus then so ok okay done";

/// The byte range of `Edgework:` or `Edgework for <module> (<code>):`.
pub fn heading(text: &str) -> Option<Range<usize>> {
    const WORD: &str = "edgework";
    let lower = text.to_ascii_lowercase();
    let start = lower.find(WORD)?;
    // After a quote, the word may be part of a name.
    if lower[..start].contains('"') {
        return None;
    }
    let line = lower[start..].lines().next()?;
    let mut colon = line.find(':')?;
    if line.starts_with("edgework for ") {
        // The module's name may have a colon of its own.
        if let Some(bracket) = line.find("):") {
            colon = bracket + 1;
        }
    } else if !line[WORD.len()..colon].trim_matches([' ', '*']).is_empty() {
        return None;
    }
    // A heading in Markdown's bold ends after its stars.
    let ending = if line[colon..].starts_with(":** ") { ":**" } else { ":" };
    Some(start..start + colon + ending.len())
}

/// Skips a section that is all a date, or all two-factor codes. Those can be as short as any count,
/// so they are skipped only in a line of Twitch Plays.
pub fn skip_section(cursor: &mut Cursor<'_>, is_twitch: bool) -> bool {
    let end = cursor.rest.iter().position(|token| token.kind == Kind::Break);
    let (section, rest) = cursor.rest.split_at(end.unwrap_or(cursor.rest.len()));
    let is_irrelevant = is_date(section) || (is_twitch && is_two_factor_codes(section));
    if is_irrelevant {
        cursor.rest = rest;
    }
    is_irrelevant
}

fn is_two_factor_codes(section: &[Token]) -> bool {
    let mut items = section.split(|token| token.kind == Kind::Comma);
    items.all(|item| matches!(item, [code] if code.is_digits() && code.text.len() <= 6))
}

/// `January - 2018`, `MAR - 2014` or `TUE(Blue) 7(O)-21(C)`.
fn is_date(section: &[Token]) -> bool {
    let has_long_name = section.iter().any(|token| token.is(CALENDAR));
    // A short name could be an indicator's label, so it needs a year or a letter as in `7(O)`.
    let has_year_or_letter = section.iter().any(|token| {
        let may_be_year = token.text.len() >= 4 && token.text.ends_with(char::is_numeric);
        may_be_year || token.is("o m c d")
    });
    let has_short_name = has_year_or_letter && section.iter().any(|token| token.is(SHORT_CALENDAR));
    if !has_long_name && !has_short_name {
        return false;
    }

    let mut cursor = Cursor::new(section);
    while cursor.take_phrase(remark_in_date) || cursor.take_if(fits_in_date).is_some() {}
    cursor.rest.is_empty()
}

/// One word in round brackets, such as a colour, unless it is about a widget.
fn remark_in_date(cursor: &mut Cursor<'_>) -> bool {
    let is_harmless = |word: &Token| {
        let names_widget = word.is_known_label() || words::port(&word.text).is_some();
        word.kind == Kind::Word && !names_widget && !word.is("empty hidden")
    };
    cursor.take_if(|token| token.text == "(").is_some()
        && cursor.take_if(is_harmless).is_some()
        && cursor.take_mark(Kind::Close)
}

fn fits_in_date(token: &Token) -> bool {
    let is_numeric = |character: char| character.is_ascii_digit() || "-/.,)".contains(character);
    (token.kind != Kind::Quoted && token.text.chars().all(is_numeric))
        || token.is(CALENDAR)
        || token.is(SHORT_CALENDAR)
        || is_display_value(token)
}

/// What a modded widget shows: a two-factor code, a voltage, a time, or a date in digits.
fn is_display_value(token: &Token) -> bool {
    let text = token.text.to_ascii_lowercase();
    let is_code = token.is_digits() && text.len() == 6;
    let is_voltage = text
        .strip_suffix('v')
        .is_some_and(|volts| volts.len() <= 4 && count_numbers(volts, &['.']) > 0);
    let clock = text.trim_end_matches("am").trim_end_matches("pm");
    let is_time = count_numbers(clock, &[':']) >= 2 || token.is("am pm");
    let is_date = count_numbers(&text, &['-', '/', '.']) == 3;
    is_code || is_voltage || is_time || is_date
}

/// How many numbers `text` has between `separators`, or 0 if it has anything else.
fn count_numbers(text: &str, separators: &[char]) -> usize {
    let is_number =
        |piece: &str| !piece.is_empty() && piece.bytes().all(|byte| byte.is_ascii_digit());
    if text.split(separators).all(is_number) { text.split(separators).count() } else { 0 }
}

/// Skips one irrelevant word or phrase.
pub fn skip(cursor: &mut Cursor<'_>) -> Consumed {
    let Some(first) = cursor.peek() else { return Ok(false) };
    if first.kind == Kind::Break && first.text.starts_with("////") {
        return Err(first.error("another bomb starts here; give one bomb at a time"));
    }
    Ok(cursor.take_phrase(bomb_remark)
        || cursor.take_phrase(named_number)
        || cursor.take_phrase(closing_words)
        || cursor.take_if(is_filler).is_some())
}

/// `1 =`, which Twitch Plays puts before the edgework of one of several bombs.
pub fn bomb_number(cursor: &mut Cursor<'_>) -> bool {
    cursor.take_digits() && cursor.take_if(|token| token.text == "=").is_some()
}

/// `(bomb 1)`.
fn bomb_remark(cursor: &mut Cursor<'_>) -> bool {
    cursor.take_mark(Kind::Open)
        && cursor.take_word("bomb")
        && cursor.take_digits()
        && cursor.take_mark(Kind::Close)
}

/// `Rule seed: 1` or `2FA 123`.
fn named_number(cursor: &mut Cursor<'_>) -> bool {
    const NAMES: [&str; 3] = ["ruleseed", "twofactor", "2fa"];
    let look_up = |text: &str| NAMES.into_iter().find(|name| words::same(text, name));
    if cursor.take_name(look_up).is_none() {
        return false;
    }
    cursor.take_mark(Kind::Colon);
    cursor.take_digits()
}

/// `that's all` or `that is it`.
fn closing_words(cursor: &mut Cursor<'_>) -> bool {
    if !cursor.take_word("that thats") {
        return false;
    }
    cursor.take_word("is");
    cursor.take_word("all it everything")
}

pub fn is_filler_word(token: &Token) -> bool {
    token.is(FILLERS)
}

fn is_filler(token: &Token) -> bool {
    match token.kind {
        Kind::Break | Kind::Comma | Kind::Colon => true,
        Kind::Word => {
            let is_chat_mention = token.text.starts_with('@');
            is_chat_mention || is_filler_word(token) || is_display_value(token)
        }
        _ => false,
    }
}
