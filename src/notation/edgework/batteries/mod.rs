//! `3B 2H`, `3 in 2`, `3/2`, `2 AA 1 D`, `1x[Empty] 2x[4]` and their longer forms.

use super::common::{Took, add};
use super::serial;
use crate::notation::tokens::{Cursor, Kind, TextError, Token};
use crate::rules::Edgework;

const CELLS: &str = "b batteries battery batts batt bats bat";
const HOLDERS: &str = "h holders holder holds hold";

#[derive(Clone, Copy)]
enum Unit {
    Cells,
    Holders,
    Aa,
    D,
}

#[derive(Default)]
pub struct Batteries {
    /// By [`Unit`].
    counts: [Option<usize>; 4],
    /// Holders that were given by their cells.
    listed: Vec<u8>,
    /// From the first word about batteries to the last.
    span: Option<[usize; 2]>,
}

/// Takes words such as `2aa1d2h` apart into numbers and units.
pub fn split_compact(tokens: Vec<Token>) -> Vec<Token> {
    let mut split = Vec::with_capacity(tokens.len());
    for token in tokens {
        let is_serial =
            serial::usual(&token).is_some() || split.last().is_some_and(|it: &Token| it.is("sn"));
        match pieces(&token).filter(|_| !is_serial) {
            Some(pieces) => split.extend(pieces),
            None => split.push(token),
        }
    }
    split
}

fn pieces(token: &Token) -> Option<Vec<Token>> {
    let mut at = token.span[0];
    let runs = token.text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let pieces: Vec<_> = runs
        .map(|run| {
            at += run.len();
            Token {
                kind: token.kind,
                text: String::from_utf8_lossy(run).into(),
                span: [at - run.len(), at],
            }
        })
        .collect();
    let is_unit = |it: &Token| it.is(CELLS) || it.is(HOLDERS) || it.is("aa d x xaa xd in");
    let ends_well = pieces.len() % 2 == 0 || pieces.len() == 3 && pieces[1].is("in");
    (ends_well && pieces.chunks(2).all(|it| it[0].is_digits() && it.get(1).is_none_or(is_unit)))
        .then_some(pieces)
}

impl Batteries {
    pub const fn is_given(&self) -> bool {
        self.span.is_some()
    }

    pub fn read(&mut self, cursor: &mut Cursor<'_>, is_slashed: bool) -> Took {
        let first = &cursor.0[0];
        if !is_slashed && could_be_time_or_pair(first) {
            return Err(first.error("this could be a time; write batteries as in 12 in 10"));
        }
        let Some(remark) = cursor.attempt(remark) else { return self.read_count(cursor) };
        for (ours, said) in self.counts.iter_mut().zip(remark.counts) {
            if ours.zip(said).is_some_and(|(ours, said)| ours != said) {
                return Err(first.error("this does not agree with the batteries before it"));
            }
            *ours = ours.or(said);
        }
        self.span = self.span.or(remark.span);
        Ok(true)
    }

    fn read_count(&mut self, cursor: &mut Cursor<'_>) -> Took {
        let before = cursor.0;
        if let Some((count, cells)) = cursor.attempt(by_cells) {
            add(&mut self.listed, count, cells, &before[0])?;
        } else if let Some((said, holders)) = cursor.attempt(with_holders) {
            for (unit, count) in [said].into_iter().chain(holders.map(|it| (Unit::Holders, it))) {
                // Sizes add up, as a defuser reads out holder after holder. A total is said once.
                let earlier = self.counts[unit as usize];
                if earlier.is_some() && matches!(unit, Unit::Cells | Unit::Holders) {
                    return Err(before[0]
                        .error("the batteries were already given; give one total, as in 3B 2H"));
                }
                self.counts[unit as usize] = Some(earlier.unwrap_or(0) + count);
            }
        } else {
            // A heading whose counts follow with their own units.
            return Ok(cursor.word("batteries battery"));
        }
        let last = &before[before.len() - cursor.0.len() - 1];
        self.span.get_or_insert(before[0].span)[1] = last.span[1];
        Ok(true)
    }

    pub fn finish(self) -> Result<Option<Vec<u8>>, TextError> {
        let Some(span) = self.span else { return Ok(None) };
        let holders = match self.counts {
            [None, None, None, None] => Ok(self.listed),
            _ if !self.listed.is_empty() => {
                Err("the batteries are given twice: 2x[Empty] means empty battery holders".into())
            }
            counts => resolve(counts),
        };
        holders.map(Some).map_err(|message| TextError::new(span, message))
    }
}

/// A count, and the holders that it is in.
fn with_holders(cursor: &mut Cursor<'_>) -> Option<((Unit, usize), Option<usize>)> {
    let is_time = |it: &Token| it.text.split_once(':').is_some_and(|it| it.1.len() == 2);
    if let Some((cells, holders)) =
        cursor.attempt(|it| it.take_if(|it| !is_time(it)).and_then(pair))
    {
        cursor.word("batteries battery");
        return Some(((Unit::Cells, cells), Some(holders)));
    }
    let said = cursor.attempt(counted).or_else(|| cursor.attempt(headed))?;
    Some((said, cursor.attempt(in_holders)))
}

/// `3/2`, `3:2` or `3-2`.
fn pair(token: &Token) -> Option<(usize, usize)> {
    let (cells, holders) =
        token.text.split_once(['/', ':', '-']).filter(|_| token.kind == Kind::Word)?;
    Some((cells.parse::<u8>().ok()?.into(), holders.parse::<u8>().ok()?.into()))
}

fn could_be_time_or_pair(token: &Token) -> bool {
    token.text.contains(':')
        && pair(token).is_some_and(|(cells, holders)| {
            holders >= 10 && (holders..=2 * holders).contains(&cells)
        })
}

/// `(3 batteries in 2 holders)`, which may say again what was said before it.
fn remark(cursor: &mut Cursor<'_>) -> Option<Batteries> {
    cursor.take_if(|it| it.kind == Kind::Open && it.text == "(")?;
    let mut inner = Batteries::default();
    while inner.read_count(cursor).ok()? || cursor.mark(Kind::Comma) || cursor.word("and") {}
    (cursor.mark(Kind::Close) && inner.is_given() && inner.listed.is_empty()).then_some(inner)
}

/// `2x[4]` or `1x[Empty]`.
fn by_cells(cursor: &mut Cursor<'_>) -> Option<(usize, u8)> {
    let count = cursor.take()?.count()?;
    let cells = (cursor.word("x") && cursor.mark(Kind::Open)).then(|| cursor.take())??;
    let cells = if cells.is("empty") { 0 } else { u8::try_from(cells.count()?).ok()? };
    (cells <= Edgework::MAX_CELLS && cursor.mark(Kind::Close)).then_some((count, cells))
}

/// A count and then its unit.
fn counted(cursor: &mut Cursor<'_>) -> Option<(Unit, usize)> {
    let count = cursor.take()?.count()?;
    cursor.word("x");
    let size = [(Unit::Aa, "aa xaa aas", 2), (Unit::D, "d xd", 1)]
        .into_iter()
        .find(|it| cursor.word(it.1));
    let names_cells = cursor.word(CELLS) || cursor.word("cells cell");
    let names_holders = cursor.word("holders holder holds hold")
        || size.is_none() && !names_cells && cursor.word("h");
    match size {
        Some((unit, _, per_holder)) if names_holders => Some((unit, count * per_holder)),
        Some((unit, ..)) => Some((unit, count)),
        None if names_holders => Some((Unit::Holders, count)),
        None => (names_cells || cursor.0.first()?.is("in")).then_some((Unit::Cells, count)),
    }
}

/// `Batteries: 3`, `holders: none`.
fn headed(cursor: &mut Cursor<'_>) -> Option<(Unit, usize)> {
    let names_cells = cursor.word(CELLS);
    let unit =
        if cursor.word(HOLDERS) { Unit::Holders } else { names_cells.then_some(Unit::Cells)? };
    let has_colon = cursor.mark(Kind::Colon);
    if cursor.word("none") {
        return Some((unit, 0));
    }
    // In `Batteries: 2 AA` the count has a unit of its own; in `batteries: 3 holders: 2` it has not.
    let mut ahead = *cursor;
    let unit_follows = counted(&mut ahead).is_some();
    let is_next_heading = has_colon && ahead.mark(Kind::Colon)
        || counted(&mut { ahead }).is_none()
            && ahead.0.first().is_some_and(|it| it.is_digits() && it.text.len() < 3);
    let has_unit = unit_follows && !is_next_heading;
    Some((unit, cursor.take().filter(|_| !has_unit)?.count()?))
}

fn in_holders(cursor: &mut Cursor<'_>) -> Option<usize> {
    let count = cursor.word("in").then(|| cursor.take())??.count()?;
    cursor.word("battery");
    cursor.word(HOLDERS);
    Some(count)
}

/// Finds the one mix of AA and D holders that fits all that was said.
fn resolve([cells, holders, aa, d]: [Option<usize>; 4]) -> Result<Vec<u8>, String> {
    // Someone who names just one size has none of the other.
    let implied = (cells.is_none() && holders.is_none()).then_some(0);
    let said = [cells, holders, aa.or(implied), d.or(implied)];
    let most = Edgework::MAX_WIDGETS;
    let mut fitting = (0..=most)
        .flat_map(|pairs| (0..=most - pairs).map(move |singles| (pairs, singles)))
        .filter(|&(pairs, singles)| {
            let actual = [2 * pairs + singles, pairs + singles, 2 * pairs, singles];
            said.iter().zip(actual).all(|(said, actual)| said.is_none_or(|it| it == actual))
        });
    match (fitting.next(), fitting.next()) {
        (Some((pairs, singles)), None) => Ok([vec![1; singles], vec![2; pairs]].concat()),
        (Some(_), Some(_)) => Err("give both the batteries and their holders, as in 3B 2H".into()),
        _ if said.iter().flatten().any(|&it| it > most) => {
            Err(format!("a bomb has at most {most} holders"))
        }
        _ => Err("these counts are impossible: a holder takes two AA batteries or one D. \
                  For modded holders, write 1x[3]"
            .into()),
    }
}
