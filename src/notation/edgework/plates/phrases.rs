//! The single phrases about ports and plates.

use crate::notation::cursor::Cursor;
use crate::notation::edgework::advice::no_port;
use crate::notation::edgework::common::valid_name;
use crate::notation::edgework::serial;
use crate::notation::tokens::{Kind, TextError, Token};
use crate::notation::words;
use crate::rules::{KnownPort, PlateKind, Port};

/// Takes `RJ` or `RJ port`.
fn port(cursor: &mut Cursor<'_>) -> Option<Port> {
    if matches!(cursor.rest, [word, next, ..] if word.is("serial") && next.is("number")) {
        return None;
    }
    let port = cursor.take_name(words::port)?;
    if !cursor.take_word("port") {
        // With a colon, the word is the heading of what follows.
        cursor.take_phrase(|cursor| cursor.take_word("ports") && !cursor.next_is(Kind::Colon));
    }
    Some(Port::Known(port))
}

/// Takes a count of one or more.
fn positive_count(cursor: &mut Cursor<'_>) -> Option<usize> {
    cursor.attempt(|cursor| cursor.take_count().filter(|&count| count > 0))
}

/// `x2` or `x 2`, after what it counts.
pub fn multiplier(cursor: &mut Cursor<'_>) -> Option<usize> {
    if cursor.take_word("x") {
        return positive_count(cursor);
    }
    let word = cursor.take_if(|token| token.kind == Kind::Word)?;
    let times: u8 = word.text.strip_prefix(['x', 'X'])?.parse().ok()?;
    if times > 0 { Some(times.into()) } else { None }
}

/// `RJ`, `2 RJ ports`, `2 × RJ` or `RJ x2`: how many of which port.
pub fn loose_port(cursor: &mut Cursor<'_>) -> Option<(usize, Port)> {
    let said = positive_count(cursor);
    if said.is_some() {
        cursor.take_word("x");
    }
    let count = said.unwrap_or(1);
    let port = port(cursor)?;
    let times = cursor.attempt(multiplier).unwrap_or(1);
    // In `RJ on 2 plates`, the total is left to be read next.
    cursor.take_phrase(|cursor| cursor.take_word("in on") && cursor.look_ahead(total).is_some());
    Some((count * times, port))
}

/// The first bracket of `[[DVI], [RJ]]`.
pub fn opens_list_of_plates(cursor: &mut Cursor<'_>) -> bool {
    if !cursor.take_mark(Kind::Open) {
        return false;
    }
    cursor.take_if(|token| token.text == "\n");
    cursor.next_is(Kind::Open)
}

/// `Ports: [Parallel, DVI, RJ]`. The game has no plate with both kinds of port, so these brackets
/// hold a list, and do not stand for a plate.
pub fn ports_of_whole_bomb(cursor: &mut Cursor<'_>) -> Option<Vec<Port>> {
    if !(cursor.take_word("ports") && cursor.take_mark(Kind::Colon)) {
        return None;
    }
    let open = cursor.take_if(|token| token.kind == Kind::Open)?;
    let ports = bracketed_ports(cursor, open).ok()?;
    cursor.take_mark(Kind::Comma);
    let has = |kind| ports.iter().any(|port| port.kind() == Some(kind));
    let is_list = has(PlateKind::Wide) && has(PlateKind::Narrow) && !cursor.next_is(Kind::Open);
    if is_list { Some(ports) } else { None }
}

/// `[`, `2x[` or `Port plate [`, as the number of plates.
pub fn opening_bracket(cursor: &mut Cursor<'_>) -> Option<usize> {
    let mut count = 1;
    if let Some(said) = positive_count(cursor) {
        if !cursor.take_word("x") {
            return None;
        }
        count = said;
    } else {
        cursor.take_phrase(plate_heading);
    }
    let bracket = cursor.take_if(|token| token.kind == Kind::Open)?;
    // Round brackets also hold remarks, so they count only around ports.
    if bracket.text == "("
        && !cursor.look_ahead(|ahead| ahead.take_word("empty") || port(ahead).is_some())
    {
        return None;
    }
    Some(count)
}

/// The ports after an opening bracket, up to and including the closing one.
pub fn bracketed_ports(cursor: &mut Cursor<'_>, open: &Token) -> Result<Vec<Port>, TextError> {
    if cursor
        .take_phrase(|cursor| cursor.take_word("empty none blank") && cursor.take_mark(Kind::Close))
    {
        return Ok(Vec::new());
    }
    let unclosed = || open.error("this bracket is never closed");
    let mut ports = Vec::new();
    loop {
        if let Some(port) = port(cursor) {
            ports.push(port);
            continue;
        }
        let token = cursor.take().ok_or_else(unclosed)?;
        match token.kind {
            Kind::Close => return Ok(ports),
            Kind::Quoted => ports.push(words::any_port(valid_name(token)?)),
            Kind::Comma => {}
            Kind::Break if token.text == "\n" || token.text == "/" => {}
            Kind::Word if token.is("and") => {}
            Kind::Open | Kind::Break => return Err(unclosed()),
            Kind::Word | Kind::Star | Kind::Colon => return Err(no_port(token)),
        }
    }
}

/// `plate`, `port plates` and the like.
fn plate_word(cursor: &mut Cursor<'_>) -> bool {
    cursor.take_word("port");
    cursor.take_word("plate plates portplate portplates")
}

/// `plate`, `Port plate:` or `Plate 2:`.
fn plate_heading(cursor: &mut Cursor<'_>) -> bool {
    cursor.take_word("port");
    if !cursor.take_word("plate portplate") {
        return false;
    }
    cursor.take_phrase(|cursor| cursor.take_digits() && cursor.take_mark(Kind::Colon));
    cursor.take_mark(Kind::Colon);
    true
}

/// `empty plate` or `2 blank plates`, as the number of plates.
pub fn empty_plates(cursor: &mut Cursor<'_>) -> Option<usize> {
    let count = cursor.take_count().unwrap_or(1);
    if cursor.take_word("empty blank") && plate_word(cursor) { Some(count) } else { None }
}

/// `empty` in a list of plates, but not in `empty holder`.
pub fn bare_empty(cursor: &mut Cursor<'_>) -> bool {
    cursor.take_word("empty") && !cursor.take_word("holder holders battery")
}

pub struct PortsThenPlate {
    pub ports: Vec<Port>,
    /// The number of plates. `DVI and RJ plates` does not give it.
    pub count: Option<usize>,
}

/// `RJ plate`, `2 parallel serial plates` or `1 RJ port in 1 plate`.
pub fn ports_then_plate(cursor: &mut Cursor<'_>) -> Option<PortsThenPlate> {
    let said = positive_count(cursor);
    let mut ports = vec![port(cursor)?];
    // The limit keeps a long list of loose ports from being read again at each of them.
    for _ in 0..KnownPort::ALL.len() {
        let next = cursor.attempt(|cursor| {
            cursor.take_word("and");
            port(cursor)
        });
        let Some(next) = next else { break };
        ports.push(next);
    }
    if cursor.take_word("in on") && positive_count(cursor)? != said.unwrap_or(1) {
        return None;
    }
    let before_noun = *cursor;
    if !plate_word(cursor) {
        return None;
    }
    let is_plural = cursor.since(before_noun).iter().any(|token| token.is("plates portplates"));
    let count = if is_plural { said } else { said.or(Some(1)) };
    Some(PortsThenPlate { ports, count })
}

pub struct PlateThenPorts {
    pub ports: Vec<Port>,
    /// False if a comma may begin another plate, as in `plate parallel serial, rj`.
    pub is_one_plate: bool,
}

/// `a plate with DVI and PS2`. The plural is not read, as nothing would show where one plate ends.
pub fn plate_then_ports(cursor: &mut Cursor<'_>) -> Option<PlateThenPorts> {
    let says_one =
        cursor.take_if(|token| token.as_count() == Some(1) || token.is("another")).is_some();
    // The noun may be left out, as in `one plate with parallel, and one with DVI`.
    let is_plate = cursor.take_phrase(plate_heading) || (says_one && cursor.take_word("with"));
    if !is_plate {
        return None;
    }
    if cursor.take_word("empty") {
        return Some(PlateThenPorts { ports: Vec::new(), is_one_plate: true });
    }

    let mut ports = vec![listed_port(cursor)?];
    let mut has_comma = false;
    let mut has_space_only = false;
    loop {
        let before = *cursor;
        let Some(port) = cursor.attempt(listed_port) else { break };
        ports.push(port);
        has_comma |= before.next_is(Kind::Comma);
        has_space_only |= !before.peek().is_some_and(is_port_separator);
    }
    // In `plate DVI, RJ, empty`, the last item is a plate, so the others may be plates too.
    let empty_follows = cursor.look_ahead(|ahead| {
        ahead.take_mark(Kind::Comma) && bare_empty(ahead) && !plate_word(ahead)
    });
    let comma_may_begin_plate = has_comma && (has_space_only || empty_follows);
    Some(PlateThenPorts { ports, is_one_plate: !comma_may_begin_plate })
}

/// The next port of a list, with any separators before it.
fn listed_port(cursor: &mut Cursor<'_>) -> Option<Port> {
    while cursor.take_if(is_port_separator).is_some() {}
    let starts_serial_number =
        cursor.look_ahead(|ahead| serial::read(ahead, &mut None)) != Ok(false);
    if starts_serial_number { None } else { port(cursor) }
}

fn is_port_separator(token: &Token) -> bool {
    token.kind == Kind::Comma || token.is("with and a an")
}

/// `2 plates` or `plates: none`, as the number of plates.
pub fn total(cursor: &mut Cursor<'_>) -> Option<usize> {
    let count = cursor.take_count();
    if !plate_word(cursor) {
        return None;
    }
    if count.is_some() {
        return count;
    }
    cursor.take_mark(Kind::Colon);
    if cursor.take_word("none") { Some(0) } else { None }
}

/// `Port Plates: 2`, as the number of plates.
pub fn tally(cursor: &mut Cursor<'_>) -> Option<usize> {
    cursor.take_word("port");
    if !(cursor.take_word("plates portplates") && cursor.take_mark(Kind::Colon)) {
        return None;
    }
    let count = cursor.take_if(Token::is_digits)?.as_count()?;
    // In `Plates: 2 RJ`, the number counts the word after it, unless that is the next heading.
    let is_before_heading = cursor.rest.get(1).is_some_and(|token| token.kind == Kind::Colon);
    let is_before_plates = cursor.look_ahead(|ahead| {
        ahead.take_word("x empty blank with") || port(ahead).is_some() || plate_word(ahead)
    });
    if is_before_plates && !is_before_heading { None } else { Some(count) }
}

/// `no ports` or `ports: none`.
pub fn no_ports(cursor: &mut Cursor<'_>) -> bool {
    let says_zero = cursor.take_if(|token| token.as_count() == Some(0)).is_some();
    if !cursor.take_word("ports") {
        return false;
    }
    if says_zero {
        return true;
    }
    cursor.take_mark(Kind::Colon);
    cursor.take_word("none")
}
