//! Reads the serial: `AB1CD2`, `S#: AB1CD2`, `Serial: alpha bravo one charlie delta two`.

use super::common::Consumed;
use crate::notation::cursor::Cursor;
use crate::notation::tokens::{Kind, TextError, Token};
use crate::notation::words;
use crate::rules::Serial;

pub const SPELL_OUT: &str =
    "spell out six letters and digits, as in alpha bravo one charlie delta two";

/// The token as a serial of the game's own shape. Any other shape needs a label.
pub fn usual(token: &Token) -> Option<Serial> {
    let serial: Serial = token.text.parse().ok()?;
    if token.kind == Kind::Word && serial.has_usual_shape() { Some(serial) } else { None }
}

/// What stands before a serial.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Absent,
    /// The word `serial` alone, which may also be a port.
    Ambiguous,
    /// `SN`, `serial number` or `serial:`, after which a serial must follow.
    Clear,
}

pub fn read(cursor: &mut Cursor<'_>, serial: &mut Option<Serial>) -> Consumed {
    let mut ahead = *cursor;
    let label = take_label(&mut ahead);
    let heading = ahead.since(*cursor);
    // The number may stand on the next line.
    let is_set_apart = label == Label::Clear && skip_separators(&mut ahead);
    let first = ahead.peek();
    if let Some(first) = first
        && let Some(found) = value(&mut ahead, label)
    {
        if let Some(old) = *serial {
            let why = format!("this is a second serial after {old}; give one bomb at a time");
            return Err(first.error(why));
        }
        *serial = Some(found);
        *cursor = ahead;
        return Ok(true);
    }
    if label != Label::Clear {
        return Ok(false);
    }
    match first {
        Some(first) if !is_set_apart || near_miss(first).is_some() => Err(not_a_serial(first)),
        _ => Err(Token::joining(heading, String::new()).error("the serial itself is missing")),
    }
}

/// Whether the number starts at the cursor, in one word of any shape or spelled out.
pub fn starts_number(mut cursor: Cursor<'_>) -> bool {
    cursor.take_word("is");
    value(&mut cursor, Label::Clear).is_some()
}

/// Returns whether there were any commas or line breaks.
fn skip_separators(cursor: &mut Cursor<'_>) -> bool {
    let start = *cursor;
    while cursor.take_if(|token| token.kind == Kind::Comma || token.text == "\n").is_some() {}
    !cursor.since(start).is_empty()
}

fn take_label(cursor: &mut Cursor<'_>) -> Label {
    let mut label = if cursor.take_word("serial") {
        if cursor.take_word("number # nr") { Label::Clear } else { Label::Ambiguous }
    } else if cursor.take_word("sn sn# s# s/n serial#") {
        Label::Clear
    } else {
        return Label::Absent;
    };
    if cursor.take_mark(Kind::Colon) {
        label = Label::Clear;
    }
    cursor.take_word("is");
    label
}

/// The serial itself, in one word or spelled out.
fn value(cursor: &mut Cursor<'_>, label: Label) -> Option<Serial> {
    let first = cursor.peek()?;
    let whole = if label == Label::Clear { first.text.parse().ok() } else { usual(first) };
    if whole.is_none() {
        return spelled(cursor, label);
    }
    cursor.take();
    whole
}

/// The error for a word that follows a label and does not start a serial.
fn not_a_serial(word: &Token) -> TextError {
    if words::spelled(&word.text).is_none()
        && let Err(why) = word.text.parse::<Serial>()
    {
        return word.error(why.to_string());
    }
    word.error(SPELL_OUT)
}

/// A serial in spelling words and groups of characters, as in `alpha bravo 1 CD2`. Such groups
/// could be anything, so without a label they must be single digits.
fn spelled(cursor: &mut Cursor<'_>, label: Label) -> Option<Serial> {
    let mut text = String::new();
    while text.len() < Serial::LENGTH {
        if !text.is_empty() {
            cursor.take_mark(Kind::Comma);
        }
        let word = cursor.take_if(|token| token.kind == Kind::Word)?;
        let is_single_digit = word.is_digits() && word.text.len() == 1;
        match words::spelled(&word.text) {
            Some(symbol) => text.push(symbol),
            None if label != Label::Absent || is_single_digit => text.push_str(&word.text),
            None => return None,
        }
    }
    let serial: Serial = text.parse().ok()?;
    if serial.has_usual_shape() { Some(serial) } else { None }
}

/// Advice on a word that was probably meant as a serial.
pub fn near_miss(token: &Token) -> Option<String> {
    let text = &token.text;
    let is_mixed = text.contains(char::is_numeric) && text.contains(char::is_alphabetic);
    if !is_mixed || !(5..=8).contains(&text.chars().count()) {
        return None;
    }
    match text.parse::<Serial>() {
        Ok(odd) => Some(format!(
            "a serial has two letters or digits, a digit, two letters and a digit. \
             If {odd} is right, write SN {odd}"
        )),
        Err(why) => Some(why.to_string()),
    }
}
