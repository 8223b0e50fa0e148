//! Labels and serials that come in pieces: `foxtrot romeo kilo`, `K T 4 N E 8`, `AB1 CD2`.

use std::collections::BTreeMap;

use super::{extras, serial};
use crate::notation::tokens::{Kind, TextError, Token};
use crate::notation::words;
use crate::rules::Serial;

/// Each way to join a serial costs a reading of the text, so only so many problems are tried.
const PROBLEMS_TRIED: usize = 3;
/// For the same reason, none is tried in a text of more tokens than anyone types.
const MAX_TOKENS_TRIED: usize = 150;

const LABEL_LENGTH: usize = 3;

/// One word that was put together from several.
struct Joined {
    word: Token,
    /// How many tokens it replaces.
    pieces: usize,
}

/// Joins the first two or more of `tokens`, if they make a word of exactly `length` characters.
fn join(tokens: &[Token], length: usize) -> Option<Joined> {
    let mut text = String::new();
    let mut pieces = 0;
    while text.len() < length {
        let token = tokens.get(pieces)?;
        // `no 3 in 2` has the shape of a serial.
        if token.kind != Kind::Word || token.is("no") {
            return None;
        }
        match words::spelled(&token.text) {
            Some(symbol) => text.push(symbol),
            None => text.push_str(&token.text),
        }
        pieces += 1;
    }
    if text.len() != length || pieces < 2 {
        return None;
    }
    Some(Joined { word: Token::joining(&tokens[..pieces], text), pieces })
}

/// Joins what spells one of the game's own labels.
pub fn join_labels(mut tokens: &[Token]) -> Vec<Token> {
    let mut joined = Vec::new();
    while let Some(first) = tokens.first() {
        // `2 in D` and `SN D…` spell labels by chance.
        if !first.is("in sn")
            && let Some(label) = join(tokens, LABEL_LENGTH)
            && label.word.is_known_label()
        {
            joined.push(label.word);
            tokens = &tokens[label.pieces..];
        } else {
            joined.push(first.clone());
            tokens = &tokens[1..];
        }
    }
    joined
}

/// A whole text in which the pieces of a serial have been joined.
pub struct WithSerial {
    pub tokens: Vec<Token>,
    /// Where the token after the serial starts, in code points.
    pub next_word_at: Option<usize>,
}

/// Each way to join a serial that covers one of the problems.
pub fn serials_around(tokens: &[Token], problems: &[TextError]) -> Vec<WithSerial> {
    if tokens.len() > MAX_TOKENS_TRIED {
        return Vec::new();
    }
    // Keyed by the serial's first token, since two problems can lead to the same serial.
    let mut found = BTreeMap::new();
    for problem in problems.iter().take(PROBLEMS_TRIED) {
        let faulty = tokens.partition_point(|token| token.span[0] < problem.span[0]);
        let earliest = faulty.saturating_sub(Serial::LENGTH - 1);
        for start in earliest..=faulty {
            if !may_begin_serial(&tokens[start..faulty]) {
                continue;
            }
            let Some(joined) = join(&tokens[start..], Serial::LENGTH) else { continue };
            let end = start + joined.pieces;
            if end > faulty && serial::usual(&joined.word).is_some() {
                let next_word_at = tokens.get(end).map(|token| token.span[0]);
                let tokens = [&tokens[..start], &[joined.word], &tokens[end..]].concat();
                found.insert(start, WithSerial { tokens, next_word_at });
            }
        }
    }
    found.into_values().collect()
}

/// Whether words that were understood as something else may yet be the start of a serial. `1 D`,
/// `2V` and `OK` may, but `ps2` and `5B 3H` are clearly a port and batteries.
fn may_begin_serial(understood: &[Token]) -> bool {
    let is_piece = |token: &Token| {
        token.text.len() == 1
            || words::spelled(&token.text).is_some()
            || (token.text.len() == 2 && token.text.contains(char::is_numeric))
            || (token.text.len() == 2 && extras::is_filler_word(token))
    };
    let is_batteries =
        matches!(understood, [_, cells, _, holders, ..] if cells.is("b") && holders.is("h"));
    understood.iter().all(is_piece) && !is_batteries
}
