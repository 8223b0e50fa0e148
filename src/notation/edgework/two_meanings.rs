//! Words that are both a heading and a value. `serial` and `ser` head the serial number and name a
//! port. `ind` heads the indicators and is a label. Where a text leaves open which, it is refused.

use super::indicators::{self, HEADING};
use super::{extras, serial};
use crate::notation::cursor::Cursor;
use crate::notation::tokens::{Kind, Part, TextError, Token};
use crate::notation::words;
use crate::rules::KnownPort;

/// What stands between two words, from the closest to the widest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Space,
    Comma,
    Break,
}

/// The first of `tokens` that is neither a separator nor a filler, and the gap up to it.
fn neighbour<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Option<(&'a Token, Gap)> {
    let mut gap = Gap::Space;
    for token in tokens {
        match token.kind {
            Kind::Comma => gap = gap.max(Gap::Comma),
            Kind::Break => gap = Gap::Break,
            Kind::Colon => {}
            _ if extras::is_filler_word(token) => {}
            _ => return Some((token, gap)),
        }
    }
    None
}

/// The cursor at the [`neighbour`] of the word before `tokens`, and the gap up to it.
fn ahead(tokens: &[Token]) -> Option<(Cursor<'_>, Gap)> {
    let (next, gap) = neighbour(tokens)?;
    let place = tokens.partition_point(|token| token.span[0] < next.span[0]);
    Some((Cursor::new(&tokens[place..]), gap))
}

fn port_or_heading(word: &Token) -> TextError {
    let why = "this could be a port or the serial's heading. For the port, put its whole plate in \
               brackets, as in [Parallel, Serial]; for the heading, write Serial: AB1CD2";
    word.error(why).about(Part::Plates)
}

/// Checks a `serial` that starts the phrase at the cursor, after the tokens `earlier`.
pub fn check_leading_serial(earlier: &[Token], cursor: Cursor<'_>) -> Result<(), TextError> {
    let (word, is_unclear) = match cursor.rest {
        // `plate parallel serial AB1CD2`
        [word, number @ ..] if word.is("serial") && serial::starts_number(Cursor::new(number)) => {
            let previous =
                earlier.iter().rfind(|token| token.kind != Kind::Colon && !token.is("and with"));
            (word, previous.is_some_and(is_about_ports))
        }
        // `AB1CD2 is the serial`
        [word, later @ ..] if word.is("serial") => {
            let is_heading = cursor.look_ahead(|ahead| serial::read(ahead, &mut None)) != Ok(false)
                || later.first().is_some_and(|next| next.is("unknown ?"));
            let previous = earlier.iter().rfind(|token| !is_list_separator(token));
            let next = later.iter().find(|token| !is_list_separator(token));
            let is_among_ports = previous.into_iter().chain(next).any(is_about_ports);
            let is_whole_text = previous.is_none() && next.is_none();
            (word, !is_heading && !is_among_ports && !is_whole_text)
        }
        // `AB1CD2 (serial)`
        [open, word, close, ..] if open.text == "(" && word.is("serial") => {
            let follows_serial = earlier.last().and_then(serial::usual).is_some();
            (word, follows_serial && close.kind == Kind::Close)
        }
        _ => return Ok(()),
    };
    if is_unclear { Err(port_or_heading(word)) } else { Ok(()) }
}

/// Checks a `serial` that was read as a port and ends `phrase`. The tokens `earlier` come before
/// that phrase, and `follows_number` says that the serial number ends them.
///
/// Beside the number, the word is a port only if it is tied more closely to other words on ports.
pub fn check_serial_port(
    earlier: &[Token],
    phrase: &[Token],
    later: &[Token],
    follows_number: bool,
) -> Result<(), TextError> {
    let Some((word, lead_in)) = phrase.split_last().filter(|(word, _)| word.is("serial ser"))
    else {
        return Ok(());
    };
    let is_port = if let Some((next, gap)) = ahead(later)
        && serial::starts_number(next)
    {
        let previous = neighbour(lead_in.iter().rev().chain(earlier.iter().rev()));
        previous.is_some_and(|(previous, gap_before)| match words::port(&previous.text) {
            // `plate parallel serial, AB1CD2`. The game puts no other port on that plate.
            Some(KnownPort::Parallel) if gap_before == Gap::Space => true,
            // `RJ, serial // AB1CD2`
            Some(_) => gap_before < Gap::Break && gap == Gap::Break,
            // `plate serial`, `2 serial` and `Ports: serial`, but not `RJ plate serial`.
            None => {
                let is_under_heading = previous.is("ports plates")
                    && earlier.last().is_some_and(|token| token.kind == Kind::Colon);
                gap_before == Gap::Space && (is_under_heading || neighbour(lead_in).is_some())
            }
        })
    } else if follows_number && neighbour(lead_in).is_none() {
        // `AB1CD2 serial parallel`, but not `AB1CD2 is the serial, RJ plate`.
        neighbour(later).is_some_and(|(next, gap)| gap == Gap::Space && is_about_ports(next))
    } else {
        true
    };
    if is_port { Ok(()) } else { Err(port_or_heading(word)) }
}

fn is_about_ports(token: &Token) -> bool {
    token.is("plate plates port ports") || words::port(&token.text).is_some()
}

fn is_list_separator(token: &Token) -> bool {
    matches!(token.kind, Kind::Comma | Kind::Colon) || token.text == "\n" || token.is("and with")
}

/// Checks an `ind` at the cursor, where it would be the first of the indicators.
pub fn check_leading_ind(earlier: &[Token], mut cursor: Cursor<'_>) -> Result<(), TextError> {
    let Some(word) = cursor.take_if(|token| token.is("ind")) else { return Ok(()) };
    let is_under_heading = neighbour(earlier.iter().rev()).is_some_and(|(it, _)| it.is(HEADING));
    if is_under_heading || cursor.next_is(Kind::Colon) || indicators::ends_with_state(cursor) {
        return Ok(());
    }
    // `IND *FRK` is how Twitch Plays lists two indicators.
    let may_head =
        |(next, gap)| (word.text != "IND" || gap == Gap::Break) && indicators::start_at(next);
    if !word.is_before_dash && !ahead(cursor.rest).is_some_and(may_head) {
        return Ok(());
    }
    let why = "this could be the label IND or a heading. For the label, give each label its \
               state, as in unlit IND, lit FRK; for the heading, write Indicators:";
    Err(word.error(why).about(Part::Indicators))
}
