//! Reads batteries: `3B 2H`, `3 in 2`, `3/2`, `2 AA 1 D`, `1x[Empty] 2x[4]` and their longer forms.

mod phrases;

pub use self::phrases::split_compact;
use self::phrases::{Amount, SizeList, Unit};
use super::common::{BOTH_NONE_AND_SOME, Consumed, add};
use crate::notation::cursor::Cursor;
use crate::notation::tokens::{Kind, TextError, Token};
use crate::rules::Edgework;

#[derive(Default)]
pub struct Batteries {
    /// Indexed by [`Unit`].
    counts: [Option<usize>; 4],
    /// The holders that were given as in `2x[4]`, each as its number of batteries.
    listed: Vec<u8>,
    /// From the first word about batteries to the last.
    span: Option<[usize; 2]>,
}

impl Batteries {
    pub const fn is_given(&self) -> bool {
        self.span.is_some()
    }

    pub fn read(&mut self, cursor: &mut Cursor<'_>, is_slashed: bool) -> Consumed {
        let Some(first) = cursor.peek() else { return Ok(false) };
        if !is_slashed && phrases::could_be_time_or_pair(first) {
            return Err(first.error("this could be a time; write batteries as in 12 in 10"));
        }
        let Some(remark) = cursor.attempt(remark) else { return self.read_count(cursor) };
        for (earlier, repeated) in self.counts.iter_mut().zip(remark.counts) {
            let Some(repeated) = repeated else { continue };
            if earlier.is_some_and(|earlier| earlier != repeated) {
                return Err(first.error("this does not agree with the batteries before it"));
            }
            *earlier = Some(repeated);
        }
        self.span = self.span.or(remark.span);
        Ok(true)
    }

    fn read_count(&mut self, cursor: &mut Cursor<'_>) -> Consumed {
        let start = *cursor;
        let Some(first) = cursor.peek() else { return Ok(false) };
        if let Some((count, cells)) = cursor.attempt(phrases::holders_by_size) {
            add(&mut self.listed, count, cells, first)?;
        } else if let Some(list) = cursor.attempt(phrases::size_list) {
            self.add_list(&list, first)?;
        } else if let Some((amount, holders)) = cursor.attempt(phrases::amount_in_holders) {
            self.add_amount(amount, first)?;
            if let Some(count) = holders {
                self.add_amount(Amount { unit: Unit::Holders, count }, first)?;
            }
        } else {
            return Ok(false);
        }
        let last = cursor.since(start).last().unwrap_or(first);
        let span = self.span.get_or_insert(first.span);
        span[1] = last.span[1];
        Ok(true)
    }

    fn add_list(&mut self, list: &SizeList, heading: &Token) -> Result<(), TextError> {
        let holders = list.cells.len();
        let aa_holders = list.cells.iter().filter(|&&cells| cells == 2).count();
        if aa_holders > 0 && !list.names_holders {
            let why = "AA could be one battery or a holder of two; write Holders: [AA, D]";
            return Err(heading.error(why));
        }
        self.add_amount(Amount { unit: Unit::Aa, count: 2 * aa_holders }, heading)?;
        self.add_amount(Amount { unit: Unit::D, count: holders - aa_holders }, heading)?;
        self.add_amount(Amount { unit: Unit::Holders, count: holders }, heading)
    }

    /// AA and D batteries add up, as a defuser reads out holder after holder. A total is said once.
    fn add_amount(&mut self, amount: Amount, token: &Token) -> Result<(), TextError> {
        let count = &mut self.counts[amount.unit as usize];
        let is_total = matches!(amount.unit, Unit::Cells | Unit::Holders);
        if is_total && count.is_some() {
            let why = "the batteries were already given; give one total, as in 3B 2H";
            return Err(token.error(why));
        }
        if count.is_some_and(|earlier| (earlier == 0) != (amount.count == 0)) {
            return Err(token.error(BOTH_NONE_AND_SOME));
        }
        *count = Some(count.unwrap_or(0) + amount.count);
        Ok(())
    }

    /// The number of batteries in each holder, if the text gives batteries.
    pub fn finish(self) -> Result<Option<Vec<u8>>, TextError> {
        let Some(span) = self.span else { return Ok(None) };
        if self.counts.iter().all(Option::is_none) {
            return Ok(Some(self.listed));
        }
        if !self.listed.is_empty() {
            let why = "the batteries are given twice: 2x[Empty] means empty battery holders";
            return Err(TextError::new(span, why));
        }
        let holders = resolve(self.counts).map_err(|why| TextError::new(span, why))?;
        Ok(Some(holders))
    }
}

/// `(3 batteries in 2 holders)`, which may repeat what was said before it.
fn remark(cursor: &mut Cursor<'_>) -> Option<Batteries> {
    cursor.take_if(|token| token.kind == Kind::Open && token.text == "(")?;
    let mut inner = Batteries::default();
    while inner.read_count(cursor).ok()? || cursor.take_mark(Kind::Comma) || cursor.take_word("and")
    {
    }
    let has_only_counts = inner.is_given() && inner.listed.is_empty();
    if has_only_counts && cursor.take_mark(Kind::Close) { Some(inner) } else { None }
}

/// Finds the one mix of AA and D holders that fits all that was said.
fn resolve([cells, holders, aa, d]: [Option<usize>; 4]) -> Result<Vec<u8>, String> {
    let has_total = cells.is_some() || holders.is_some();
    if !has_total && matches!([aa, d], [Some(0), None] | [None, Some(0)]) {
        return Err("this leaves the other size open; count it too, or write no batteries".into());
    }
    // Someone who counts just one size, and gives no total, has none of the other size.
    let implied = if has_total { None } else { Some(0) };
    let said = [cells, holders, aa.or(implied), d.or(implied)];
    let most = Edgework::MAX_WIDGETS;

    let mut found = None;
    for aa_holders in 0..=most {
        for d_holders in 0..=most - aa_holders {
            let aa_cells = 2 * aa_holders;
            let actual = [aa_cells + d_holders, aa_holders + d_holders, aa_cells, d_holders];
            let fits = said
                .iter()
                .zip(actual)
                .all(|(said, actual)| said.is_none_or(|said| said == actual));
            if !fits {
                continue;
            }
            if found.is_some() {
                return Err("give both the batteries and their holders, as in 3B 2H".into());
            }
            found = Some([vec![1; d_holders], vec![2; aa_holders]].concat());
        }
    }
    if let Some(holders) = found {
        return Ok(holders);
    }
    if said.iter().flatten().any(|&count| count > most) {
        return Err(format!("a bomb has at most {most} holders"));
    }
    Err("these counts are impossible: a holder takes two AA batteries or one D. \
         For modded holders, write 1x[3]"
        .into())
}
