//! The single phrases that count batteries.

use crate::notation::cursor::Cursor;
use crate::notation::edgework::serial;
use crate::notation::tokens::{Kind, Token};
use crate::rules::Edgework;

const CELLS: &str = "b batteries battery batts batt bats bat";
const HOLDERS: &str = "h holders holder holds hold";

/// What a number counts.
#[derive(Clone, Copy)]
pub enum Unit {
    /// Batteries of any size.
    Cells,
    Holders,
    Aa,
    D,
}

#[derive(Clone, Copy)]
pub struct Amount {
    pub unit: Unit,
    pub count: usize,
}

/// Takes words such as `2aa1d2h` apart into numbers and units.
pub fn split_compact(tokens: Vec<Token>) -> Vec<Token> {
    let mut split: Vec<Token> = Vec::with_capacity(tokens.len());
    for token in tokens {
        let follows_label = split.last().is_some_and(|previous| previous.is("sn"));
        let is_serial = follows_label || serial::usual(&token).is_some();
        let starts_with_digit = token.text.starts_with(|first: char| first.is_ascii_digit());
        if is_serial || token.kind != Kind::Word || !starts_with_digit {
            split.push(token);
            continue;
        }
        let pieces = split_at_digits(&token);
        if is_numbers_and_units(&pieces) {
            split.extend(pieces);
        } else {
            split.push(token);
        }
    }
    split
}

/// A token for each run of digits, and for each run of other characters.
fn split_at_digits(token: &Token) -> Vec<Token> {
    let bytes = token.text.as_bytes();
    let mut pieces = Vec::new();
    let mut start = token.span[0];
    for run in bytes.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()) {
        let end = start + run.len();
        let text = String::from_utf8_lossy(run).into();
        pieces.push(Token::new(token.kind, text, [start, end]));
        start = end;
    }
    pieces
}

fn is_numbers_and_units(pieces: &[Token]) -> bool {
    if let [cells, word, holders] = pieces {
        return cells.is_digits() && word.is("in") && holders.is_digits();
    }
    let is_unit = |word: &Token| word.is(CELLS) || word.is(HOLDERS) || word.is("aa d x xaa xd in");
    pieces
        .chunks(2)
        .all(|pair| matches!(pair, [number, unit] if number.is_digits() && is_unit(unit)))
}

/// An amount, and the number of holders that it is in, if that follows.
pub fn amount_in_holders(cursor: &mut Cursor<'_>) -> Option<(Amount, Option<usize>)> {
    let first = cursor.peek()?;
    let is_time = first.text.split_once(':').is_some_and(|(_, minutes)| minutes.len() == 2);
    if !is_time && let Some((cells, holders)) = pair(first) {
        cursor.take();
        cursor.take_word("batteries battery");
        return Some((Amount { unit: Unit::Cells, count: cells }, Some(holders)));
    }
    let amount = cursor.attempt(count_then_unit).or_else(|| cursor.attempt(unit_then_count))?;
    let holders = cursor.attempt(in_holders);
    Some((amount, holders))
}

/// `3/2`, `3:2` or `3-2`: batteries, then holders.
fn pair(token: &Token) -> Option<(usize, usize)> {
    if token.kind != Kind::Word {
        return None;
    }
    let (cells, holders) = token.text.split_once(['/', ':', '-'])?;
    let cells: u8 = cells.parse().ok()?;
    let holders: u8 = holders.parse().ok()?;
    Some((cells.into(), holders.into()))
}

/// `12:10` is a time, and also a possible number of batteries and holders.
pub fn could_be_time_or_pair(token: &Token) -> bool {
    let Some((cells, holders)) = pair(token) else { return false };
    token.text.contains(':') && holders >= 10 && (holders..=2 * holders).contains(&cells)
}

/// `2x[4]` or `1x[Empty]`: a number of holders, then the batteries in each.
pub fn holders_by_size(cursor: &mut Cursor<'_>) -> Option<(usize, u8)> {
    let count = cursor.take_count()?;
    if count == 0 || !(cursor.take_word("x") && cursor.take_mark(Kind::Open)) {
        return None;
    }
    let cells =
        if cursor.take_word("empty") { 0 } else { u8::try_from(cursor.take_count()?).ok()? };
    if cells > Edgework::MAX_CELLS || !cursor.take_mark(Kind::Close) {
        return None;
    }
    Some((count, cells))
}

pub struct SizeList {
    /// For each item, 2 if it is `AA` and 1 if it is `D`.
    pub cells: Vec<u8>,
    /// Whether the heading says that the items are holders.
    pub names_holders: bool,
}

/// `Holders: [AA, D]` or `Batteries: []`.
pub fn size_list(cursor: &mut Cursor<'_>) -> Option<SizeList> {
    let names_cells = cursor.take_word(CELLS);
    let names_holders = cursor.take_word(HOLDERS);
    if !(names_cells || names_holders) || !cursor.take_mark(Kind::Colon) {
        return None;
    }
    cursor.take_if(|token| token.text == "[" && token.kind == Kind::Open)?;
    let mut cells = Vec::new();
    while !cursor.take_mark(Kind::Close) {
        cells.push(cells_in_holder(cursor.take()?)?);
        cursor.take_mark(Kind::Comma);
    }
    Some(SizeList { cells, names_holders })
}

fn cells_in_holder(word: &Token) -> Option<u8> {
    if word.is("aa") {
        Some(2)
    } else if word.is("d") {
        Some(1)
    } else {
        None
    }
}

/// `3 batteries`, `2 holders`, `4 AA`, `2 AA holders`, or the `3` of `3 in 2`.
fn count_then_unit(cursor: &mut Cursor<'_>) -> Option<Amount> {
    let count = cursor.take_count()?;
    cursor.take_word("x");
    let is_aa = cursor.take_word("aa xaa aas");
    let is_d = !is_aa && cursor.take_word("d xd");
    let names_cells = cursor.take_word(CELLS) || cursor.take_word("cells cell");
    // After another unit, a lone `h` is not part of this phrase.
    let has_unit = is_aa || is_d || names_cells;
    let names_holders =
        cursor.take_word("holders holder holds hold") || (!has_unit && cursor.take_word("h"));
    if is_aa {
        let count = if names_holders { 2 * count } else { count };
        Some(Amount { unit: Unit::Aa, count })
    } else if is_d {
        Some(Amount { unit: Unit::D, count })
    } else if names_holders {
        Some(Amount { unit: Unit::Holders, count })
    } else if names_cells || cursor.peek()?.is("in") {
        Some(Amount { unit: Unit::Cells, count })
    } else {
        None
    }
}

/// `Batteries: 3`, `holders: none`.
fn unit_then_count(cursor: &mut Cursor<'_>) -> Option<Amount> {
    let names_cells = cursor.take_word(CELLS);
    let names_holders = cursor.take_word(HOLDERS);
    if !names_cells && !names_holders {
        return None;
    }
    let unit = if names_holders { Unit::Holders } else { Unit::Cells };
    let has_colon = cursor.take_mark(Kind::Colon);
    if cursor.take_word("none") {
        return Some(Amount { unit, count: 0 });
    }
    if count_has_own_unit(*cursor, has_colon) {
        return None;
    }
    let count = cursor.take_count()?;
    Some(Amount { unit, count })
}

/// In `Batteries: 2 AA`, the count has a unit of its own. In `batteries: 3 holders: 2` and in
/// `batteries 3 holders 2` it has not, because the word after it is the next heading.
fn count_has_own_unit(mut cursor: Cursor<'_>, heading_has_colon: bool) -> bool {
    if count_then_unit(&mut cursor).is_none() {
        return false;
    }
    if heading_has_colon && cursor.next_is(Kind::Colon) {
        return false;
    }
    let number_follows =
        cursor.peek().is_some_and(|token| token.is_digits() && token.text.len() < 3);
    let bare_number_follows = number_follows && cursor.look_ahead(count_then_unit).is_none();
    !bare_number_follows
}

/// `in 2`, `in 2 battery holders`.
fn in_holders(cursor: &mut Cursor<'_>) -> Option<usize> {
    if !cursor.take_word("in") {
        return None;
    }
    let count = cursor.take_count()?;
    cursor.take_word("battery");
    cursor.take_word(HOLDERS);
    Some(count)
}
