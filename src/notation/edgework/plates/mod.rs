//! `[DVI, RJ]`, `plate DVI PS2`, `RJ plate`, `2 empty port plates`, `no ports`.

use super::common::{Took, add, quoted_name, within_limit};
use super::grouping::group;
use super::serial;
use crate::notation::tokens::{Cursor, Kind, TextError, Token};
use crate::notation::words;
use crate::rules::{KnownPort, Plate, Port};

#[derive(Default)]
pub struct Plates {
    list: Vec<Plate>,
    /// Ports that were named outside any plate.
    loose: Vec<(Port, Token)>,
    /// How many plates there were said to be.
    total: Option<(usize, Token)>,
    no_ports: Option<Token>,
}

impl Plates {
    pub fn is_given(&self) -> bool {
        !(self.list.is_empty()
            && self.loose.is_empty()
            && self.total.is_none()
            && self.no_ports.is_none())
    }

    pub fn read(&mut self, cursor: &mut Cursor<'_>) -> Took {
        let first = &cursor.0[0];
        let (count, ports) = if let Some(count) = cursor.attempt(opening) {
            (count, bracketed(cursor, first)?)
        } else if let Some(count) = cursor.attempt(empty_plates) {
            (count, Vec::new())
        } else if let Some((ports, is_one_plate)) = cursor.attempt(worded) {
            if !is_one_plate {
                return self.add_loose(1, ports, first);
            }
            (1, ports)
        } else if let Some((count, ports)) = cursor.attempt(before_plate) {
            let is_mixed = ports.iter().any(|it| it.kind() != ports[0].kind());
            match count {
                Some(count) if count == 1 || !is_mixed => (count, ports),
                None if ports.len() > 1 => return self.add_loose(1, ports, first),
                _ => {
                    return Err(first.error(
                        "say how many plates have what, as in 2 RJ plates, 1 parallel plate",
                    ));
                }
            }
        } else if self.is_given() && cursor.attempt(bare_empty).is_some() {
            (1, Vec::new())
        } else {
            return self.read_unmarked(cursor);
        };
        let times = cursor.attempt(times).unwrap_or(1);
        add(&mut self.list, count * times, plate(ports, first)?, first)
    }

    fn read_unmarked(&mut self, cursor: &mut Cursor<'_>) -> Took {
        let first = &cursor.0[0];
        if let Some(count) = cursor.attempt(total) {
            self.total = Some((count, first.clone()));
        } else if cursor.attempt(no_ports).is_some() {
            self.no_ports = Some(first.clone());
        } else if let Some((count, port)) =
            cursor.attempt(|it| Some((some_count(it).unwrap_or(1), port(it)?)))
        {
            let times = cursor.attempt(times).unwrap_or(1);
            cursor.attempt(|it| (it.word("in on") && total(&mut { *it }).is_some()).then_some(()));
            return self.add_loose(count * times, vec![port], first);
        } else {
            return Ok(cursor.word("ports port plates portplates"));
        }
        Ok(true)
    }

    fn add_loose(&mut self, count: usize, ports: Vec<Port>, place: &Token) -> Took {
        for port in ports {
            add(&mut self.loose, count, (port, place.clone()), place)?;
        }
        Ok(true)
    }

    fn place_loose(&mut self, assumptions: &mut Vec<String>) -> Result<(), TextError> {
        let Some((_, first)) = self.loose.first() else { return Ok(()) };
        let ports = Vec::from_iter(self.loose.iter().map(|it| it.0.clone()));
        let total = self.total.as_ref().map(|it| it.0);
        if (ports.len() == 1 || total == Some(1)) && self.list.iter().all(Plate::is_empty) {
            return add(&mut self.list, 1, plate(ports, first)?, first).map(drop);
        }
        let why = "it matters which ports share a plate; mark each, as in [Parallel, Serial] [RJ]";
        self.list.extend(group(&self.list, &ports).ok_or_else(|| first.error(why))?);
        let unfilled = total.unwrap_or(0).saturating_sub(self.list.len());
        add(&mut self.list, unfilled, Plate::default(), first)?;
        assumptions.push(
            "Which ports share a plate is a guess. However they do, the moves are the same.".into(),
        );
        Ok(())
    }

    pub fn finish(
        mut self,
        assumptions: &mut Vec<String>,
    ) -> Result<Option<Vec<Plate>>, TextError> {
        self.place_loose(assumptions)?;
        let has_ports = self.list.iter().any(|it| !it.is_empty());
        match (&self.no_ports, &self.total) {
            (Some(said), _) if has_ports => {
                Err(said.error("this says no ports, but some are named"))
            }
            (Some(_), Some((count, said))) if *count >= self.list.len() => {
                within_limit(*count, said).map(|()| Some(vec![Plate::default(); *count]))
            }
            (_, Some((count, said))) if *count != self.list.len() => {
                let described = self.list.len();
                Err(said.error(format!(
                    "this says {count}, but the text describes {described}, as in [DVI] [Empty]"
                )))
            }
            (None, None) if self.list.is_empty() => Ok(None),
            _ => Ok(Some(self.list)),
        }
    }
}

fn port(cursor: &mut Cursor<'_>) -> Option<Port> {
    let port = cursor.name(words::port)?;
    cursor
        .attempt(|it| (it.word("port") || it.word("ports") && !it.mark(Kind::Colon)).then_some(()));
    Some(Port::Known(port))
}

fn some_count(cursor: &mut Cursor<'_>) -> Option<usize> {
    cursor.attempt(|it| it.take()?.count().filter(|&count| count > 0))
}

/// `x2` or `x 2`, after what it counts.
fn times(cursor: &mut Cursor<'_>) -> Option<usize> {
    if cursor.word("x") {
        return some_count(cursor);
    }
    let word = cursor.take_if(|it| it.kind == Kind::Word)?;
    word.text.strip_prefix(['x', 'X'])?.parse::<u8>().ok().filter(|&it| it > 0).map(usize::from)
}

fn plate(ports: Vec<Port>, place: &Token) -> Result<Plate, TextError> {
    within_limit(ports.len(), place)?;
    let mut plate = Plate::default();
    if !ports.into_iter().all(|port| plate.insert(port)) {
        return Err(place.error("this plate has the same port twice"));
    }
    Ok(plate)
}

/// `[`, or `2x[`. Round brackets also hold remarks, so they count only around ports.
fn opening(cursor: &mut Cursor<'_>) -> Option<usize> {
    let count = cursor.attempt(|it| it.take()?.count().filter(|_| it.word("x")));
    let is_round = cursor.take_if(|it| it.kind == Kind::Open)?.text == "(";
    let mut ahead = *cursor;
    (!is_round || ahead.word("empty") || port(&mut ahead).is_some()).then_some(count.unwrap_or(1))
}

fn bracketed(cursor: &mut Cursor<'_>, open: &Token) -> Result<Vec<Port>, TextError> {
    if cursor
        .attempt(|it| (it.word("empty none blank") && it.mark(Kind::Close)).then_some(()))
        .is_some()
    {
        return Ok(Vec::new());
    }
    let mut ports = Vec::new();
    loop {
        if let Some(port) = port(cursor) {
            ports.push(port);
            continue;
        }
        let unclosed = || open.error("this bracket is never closed");
        let token = cursor.take().ok_or_else(unclosed)?;
        match token.kind {
            Kind::Close => return Ok(ports),
            Kind::Quoted => ports.push(words::any_port(quoted_name(token)?)),
            Kind::Open | Kind::Break if !["\n", "/"].contains(&token.text.as_str()) => {
                return Err(unclosed());
            }
            Kind::Comma | Kind::Break => {}
            _ if token.is("and") => {}
            _ => {
                let hint = words::suggestion(&token.text, words::PORT_NAMES);
                return Err(token.error(format!(
                    "{} is no port.{hint} A modded one goes in quotes.",
                    token.shown()
                )));
            }
        }
    }
}

fn plate_word(cursor: &mut Cursor<'_>) -> Option<()> {
    cursor.word("port");
    cursor.word("plate plates portplate portplates").then_some(())
}

fn empty_plates(cursor: &mut Cursor<'_>) -> Option<usize> {
    let count = cursor.attempt(|it| it.take()?.count());
    cursor.word("empty blank").then(|| plate_word(cursor))??;
    Some(count.unwrap_or(1))
}

/// `empty` in a list of plates. It may not be that of a battery holder.
fn bare_empty(cursor: &mut Cursor<'_>) -> Option<()> {
    (cursor.word("empty") && !cursor.word("holder holders battery")).then_some(())
}

/// `RJ plate`, `2 parallel serial plates` or `1 RJ port in 1 plate`. In `DVI and RJ plates`, there
/// is no telling how many.
fn before_plate(cursor: &mut Cursor<'_>) -> Option<(Option<usize>, Vec<Port>)> {
    let said = some_count(cursor);
    let count = said.unwrap_or(1);
    let mut ports = vec![port(cursor)?];
    let next_port = |it: &mut Cursor<'_>| (it.word("and"), port(it)).1;
    ports.extend(std::iter::from_fn(|| cursor.attempt(next_port)).take(KnownPort::ALL.len()));
    let plates = if cursor.word("in on") { some_count(cursor)? } else { count };
    let before = *cursor;
    plate_word(cursor).filter(|()| plates == count)?;
    let is_plural = cursor.since(before).iter().any(|it| it.is("plates portplates"));
    Some((said.or((!is_plural).then_some(1)), ports))
}

/// `a plate with DVI and PS2`, and whether that is plainly one plate: in `plate parallel serial,
/// rj` the comma may begin another. After `plates`, nothing would show where one ends.
fn worded(cursor: &mut Cursor<'_>) -> Option<(Vec<Port>, bool)> {
    let is_one = cursor.take_if(|it| it.count() == Some(1) || it.is("another")).is_some();
    cursor.word("port");
    // As in `one plate with parallel, and one with DVI`.
    (cursor.word("plate portplate") || is_one && cursor.word("with")).then_some(())?;
    // The number of `Plate 2: DVI`.
    cursor.attempt(|it| (it.take()?.is_digits() && it.mark(Kind::Colon)).then_some(()));
    cursor.mark(Kind::Colon);
    if cursor.word("empty") {
        return Some((Vec::new(), true));
    }
    let next_port = |it: &mut Cursor<'_>| {
        let before = *it;
        while it.mark(Kind::Comma) || it.word("with and a an") {}
        let joint = it.since(before).first().map(|it| it.kind);
        let is_serial_number = serial::read(&mut { *it }, &mut None) != Ok(false);
        port(it).filter(|_| !is_serial_number).map(|port| (port, joint))
    };
    let (ports, joints): (Vec<_>, Vec<_>) =
        std::iter::from_fn(|| cursor.attempt(next_port)).unzip();
    let mut ahead = *cursor;
    let lists_plates = ahead.mark(Kind::Comma)
        && bare_empty(&mut ahead).is_some()
        && plate_word(&mut ahead).is_none();
    let joints = joints.get(1..)?;
    let is_unclear =
        joints.contains(&Some(Kind::Comma)) && (joints.contains(&None) || lists_plates);
    Some((ports, !is_unclear))
}

fn total(cursor: &mut Cursor<'_>) -> Option<usize> {
    cursor.attempt(|it| it.take()?.count().filter(|_| plate_word(it).is_some())).or_else(|| {
        plate_word(cursor)?;
        cursor.mark(Kind::Colon);
        cursor.word("none").then_some(0)
    })
}

fn no_ports(cursor: &mut Cursor<'_>) -> Option<()> {
    let is_counted = cursor.take_if(|it| it.count() == Some(0)).is_some();
    cursor.word("ports").then_some(())?;
    (is_counted || (cursor.mark(Kind::Colon), cursor.word("none")).1).then_some(())
}
