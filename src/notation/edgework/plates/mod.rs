//! Reads port plates: `[DVI, RJ]`, `plate DVI PS2`, `RJ plate`, `2 empty port plates`, `no ports`.

mod phrases;

use super::common::{BOTH_NONE_AND_SOME, Consumed, Count, add, check_limit, set_total};
use super::grouping::group;
use crate::notation::cursor::Cursor;
use crate::notation::tokens::{Kind, TextError, Token};
use crate::rules::{Plate, Port};

/// A hundred plates with all six of the game's ports. With `x100`, a short text could otherwise
/// describe a bomb that takes long to send.
const MAX_PORTS: usize = 600;

#[derive(Default)]
pub struct Plates {
    list: Vec<Plate>,
    /// Ports that were named without saying which plate they are on.
    loose: Vec<(Port, Token)>,
    /// How many plates there were said to be.
    total: Option<Count>,
    /// The total came as `Port Plates: 2`. That counts every plate, whereas `RJ on 2 plates` and
    /// `2 plates with RJ` may mean that each has the port.
    is_tally: bool,
    /// Where the text says `no ports`.
    no_ports: Option<Token>,
    /// Where the text says `no empty plates`.
    none_empty: Option<Token>,
}

impl Plates {
    pub fn is_given(&self) -> bool {
        !self.list.is_empty()
            || !self.loose.is_empty()
            || self.total.is_some()
            || self.no_ports.is_some()
    }

    pub fn read(&mut self, cursor: &mut Cursor<'_>) -> Consumed {
        let Some(first) = cursor.peek() else { return Ok(false) };
        if cursor.take_phrase(phrases::opens_list_of_plates) {
            self.read_list(cursor, first)?;
        } else if let Some(ports) = cursor.attempt(phrases::ports_of_whole_bomb) {
            self.add_loose(1, ports, first)?;
        } else if let Some(value) = cursor.attempt(phrases::tally) {
            set_total(&mut self.total, value, first)?;
            self.is_tally = true;
        } else if let Some(count) = cursor.attempt(phrases::opening_bracket) {
            let ports = phrases::bracketed_ports(cursor, first)?;
            self.add_plates(cursor, count, ports, first)?;
        } else if let Some(count) = cursor.attempt(phrases::empty_plates) {
            if count == 0 {
                self.none_empty = Some(first.clone());
            }
            self.add_plates(cursor, count, Vec::new(), first)?;
        } else if let Some(phrase) = cursor.attempt(phrases::plate_then_ports) {
            if phrase.is_one_plate {
                self.add_plates(cursor, 1, phrase.ports, first)?;
            } else {
                self.add_loose(1, phrase.ports, first)?;
            }
        } else if let Some(phrase) = cursor.attempt(phrases::ports_then_plate) {
            let ports = phrase.ports;
            let is_one_kind = ports.iter().all(|port| port.kind() == ports[0].kind());
            match phrase.count {
                Some(count) if count == 1 || is_one_kind => {
                    self.add_plates(cursor, count, ports, first)?
                }
                None if ports.len() > 1 => self.add_loose(1, ports, first)?,
                _ => {
                    let why = "say how many plates have what, as in 2 RJ plates, 1 parallel plate";
                    return Err(first.error(why));
                }
            }
        } else if self.is_given() && cursor.take_phrase(phrases::bare_empty) {
            self.add_plates(cursor, 1, Vec::new(), first)?;
        } else if let Some(value) = cursor.attempt(phrases::total) {
            set_total(&mut self.total, value, first)?;
        } else if cursor.take_phrase(phrases::no_ports) {
            self.no_ports = Some(first.clone());
        } else if let Some((count, port)) = cursor.attempt(phrases::loose_port) {
            // In `DVI: 2 RJ: 1`, each number belongs to the port before it.
            if cursor.next_is(Kind::Colon) {
                return Err(first.error("a port is no heading; put its count first, as in 2 RJ"));
            }
            self.add_loose(count, vec![port], first)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Reads the rest of `[[DVI, RJ], []]`, after the bracket `open`.
    fn read_list(&mut self, cursor: &mut Cursor<'_>, open: &Token) -> Result<(), TextError> {
        loop {
            let Some(token) = cursor.take() else {
                return Err(open.error("this bracket is never closed"));
            };
            match token.kind {
                Kind::Close => return Ok(()),
                Kind::Open => {
                    let ports = phrases::bracketed_ports(cursor, token)?;
                    self.add_plates(cursor, 1, ports, token)?;
                }
                Kind::Comma => {}
                Kind::Break if token.text == "\n" => {}
                _ => return Err(token.error("in a list of plates, each has brackets of its own")),
            }
        }
    }

    /// Adds `count` plates with these ports, times any `x2` that follows at the cursor.
    fn add_plates(
        &mut self,
        cursor: &mut Cursor<'_>,
        count: usize,
        ports: Vec<Port>,
        token: &Token,
    ) -> Result<(), TextError> {
        let times = cursor.attempt(phrases::multiplier).unwrap_or(1);
        let plate = plate_of(ports, token)?;
        let earlier_ports: usize = self.list.iter().map(Plate::len).sum();
        check_limit(count * times, token)?;
        if earlier_ports + count * times * plate.len() > MAX_PORTS {
            return Err(token.error(format!("typed plates have at most {MAX_PORTS} ports in all")));
        }
        add(&mut self.list, count * times, plate, token)
    }

    fn add_loose(
        &mut self,
        count: usize,
        ports: Vec<Port>,
        token: &Token,
    ) -> Result<(), TextError> {
        for port in ports {
            add(&mut self.loose, count, (port, token.clone()), token)?;
        }
        Ok(())
    }

    /// Puts the loose ports on plates.
    fn place_loose(&mut self, assumptions: &mut Vec<String>) -> Result<(), TextError> {
        let Some((_, first)) = self.loose.first() else { return Ok(()) };
        let ports: Vec<_> = self.loose.iter().map(|(port, _)| port.clone()).collect();
        let total = self.total.as_ref().map(|total| total.value);
        let tally = if self.is_tally { total } else { None };
        let is_one_plate = ports.len() == 1 || total == Some(1);
        if is_one_plate && self.list.iter().all(Plate::is_empty) {
            let plate = plate_of(ports, first)?;
            add(&mut self.list, 1, plate, first)?;
            let empty_plates = tally.unwrap_or(0).saturating_sub(self.list.len());
            return add(&mut self.list, empty_plates, Plate::default(), first);
        }
        let Some(plates) = group(&self.list, &ports, tally.unwrap_or(usize::MAX)) else {
            let why =
                "it matters which ports share a plate; mark each, as in [Parallel, Serial] [RJ]";
            return Err(first.error(why));
        };
        self.list.extend(plates);
        let empty_plates = total.unwrap_or(0).saturating_sub(self.list.len());
        add(&mut self.list, empty_plates, Plate::default(), first)?;
        assumptions.push(
            "Which ports share a plate is a guess. However they do, the moves are the same.".into(),
        );
        Ok(())
    }

    /// The plates, if the text gives them. Its total must agree with the plates that it describes.
    pub fn finish(
        mut self,
        assumptions: &mut Vec<String>,
    ) -> Result<Option<Vec<Plate>>, TextError> {
        if !self.is_given() {
            return Ok(None);
        }
        self.place_loose(assumptions)?;
        let has_ports = self.list.iter().any(|plate| !plate.is_empty());
        if let Some(token) = &self.no_ports
            && has_ports
        {
            return Err(token.error("this says no ports, but some are named"));
        }
        let says_all_empty =
            self.no_ports.is_some() && self.total.as_ref().is_some_and(|total| total.value > 0);
        if let Some(token) = &self.none_empty
            && (says_all_empty || self.list.iter().any(Plate::is_empty))
        {
            return Err(token.error(BOTH_NONE_AND_SOME));
        }
        let Some(Count { value: total, token }) = self.total else { return Ok(Some(self.list)) };
        let described = self.list.len();
        // `2 plates, no ports` means two empty plates.
        if self.no_ports.is_some() && total >= described {
            check_limit(total, &token)?;
            return Ok(Some(vec![Plate::default(); total]));
        }
        if total != described {
            return Err(token.error(format!(
                "this says {total}, but the text describes {described}, as in [DVI] [Empty]"
            )));
        }
        Ok(Some(self.list))
    }
}

fn plate_of(ports: Vec<Port>, token: &Token) -> Result<Plate, TextError> {
    check_limit(ports.len(), token)?;
    let mut plate = Plate::default();
    for port in ports {
        let is_new = plate.insert(port);
        if !is_new {
            return Err(token.error("this plate has the same port twice"));
        }
    }
    Ok(plate)
}
