//! `*FRK CAR`, `lit FRK`, `unlit CAR, IND`, `FRK on`, `2 lit 1 unlit`, `no indicators`.

use super::advice::not_understood;
use super::common::{Took, add, quoted_name};
use crate::notation::tokens::{Cursor, Kind, TextError, Token};
use crate::notation::words;
use crate::rules::Indicator;

const HEADING: &str = "indicators indicator inds";
/// More would bury the other warnings.
const MAX_ASSUMPTIONS: usize = 3;

#[derive(Default)]
pub struct Indicators {
    list: Vec<Indicator>,
    /// How many are said to be unlit, and lit.
    counts: [Option<(usize, Token)>; 2],
    total: Option<(usize, Token)>,
    assumptions: Vec<String>,
    /// An earlier section ended under the word `lit`, which a bare label may be meant to continue.
    lit_stands: bool,
}

/// One item of an unbroken run of labels and words such as `lit`.
#[derive(Clone, Copy)]
enum Item<'a> {
    State(bool),
    Starred(&'a Token),
    Bare(&'a Token),
}

impl Indicators {
    pub fn is_given(&self) -> bool {
        !self.list.is_empty() || self.counts.iter().any(Option::is_some)
    }

    pub fn read(&mut self, cursor: &mut Cursor<'_>, is_slashed: bool) -> Took {
        let (start, first) = (*cursor, &cursor.0[0]);
        if let Some((which, count)) = cursor.attempt(counted) {
            // In `2 lit: FRK and BOB`, the word `lit` belongs to the labels too.
            let next = item(&mut { *cursor }, which.map(Item::State), is_slashed);
            if count > 0
                && which.is_some()
                && first.count().is_some()
                && matches!(next, Some(Item::Bare(_) | Item::Starred(_)))
            {
                *cursor = Cursor(&start.0[1..]);
            }
            self.count(which, count, first);
            return Ok(true);
        }
        let (mut run, mut is_list) = (Vec::new(), false);
        while let Some(item) = cursor.attempt(|it| {
            // Under a heading such as `Lit:`, labels may have a line each.
            while is_list
                && it
                    .take_if(|it| it.kind == Kind::Colon || ["\n", "/"].contains(&it.text.as_str()))
                    .is_some()
            {}
            item(it, run.last().copied(), is_slashed)
        }) {
            is_list |= matches!(item, Item::State(_))
                && cursor.0.first().is_some_and(|it| it.kind == Kind::Colon);
            run.push(item);
        }
        if run.is_empty() {
            return Ok(cursor.word(HEADING));
        }
        // A misspelt label should be blamed, and not the `lit` before it.
        if let [Item::State(_)] = run[..]
            && cursor.0.first().is_some_and(|it| it.kind == Kind::Word)
        {
            return Err(not_understood(*cursor));
        }
        self.question_labels(&run, cursor.since(start), is_slashed)?;
        let unclear =
            || first.error("it is unclear which are lit; write *FRK for lit and FRK for unlit");
        match run.iter().rfind(|it| matches!(it, Item::State(_))) {
            Some(state) => {
                self.lit_stands =
                    matches!((state, run.last()), (Item::State(true), Some(Item::Bare(_))))
            }
            None if self.lit_stands && run.iter().any(|it| matches!(it, Item::Bare(_))) => {
                return Err(unclear());
            }
            None => {}
        }
        // In `FRK lit, unlit CAR`, the two words can only belong to different labels.
        for part in
            run.chunk_by(|one, next| !matches!((one, next), (Item::State(_), Item::State(_))))
        {
            for (label, lit) in states(part).ok_or_else(unclear)? {
                add(&mut self.list, 1, Indicator::new(quoted_name(label)?, lit), label)?;
            }
        }
        Ok(true)
    }

    /// Counts add up, as a defuser reads out one side after another.
    fn count(&mut self, which: Option<bool>, count: usize, place: &Token) {
        if which.is_none() && count > 0 {
            self.total = Some((count, place.clone()));
            return;
        }
        for lit in [false, true].into_iter().filter(|&it| which.is_none_or(|which| which == it)) {
            self.counts[usize::from(lit)].get_or_insert((0, place.clone())).0 += count;
        }
    }

    /// Looks for slips among the labels of a run, which was read from `tokens`.
    fn question_labels(
        &mut self,
        run: &[Item<'_>],
        tokens: &[Token],
        is_slashed: bool,
    ) -> Result<(), TextError> {
        let is_label = |it: &Token| Indicator::LABELS.iter().any(|label| it.is(label));
        if let Some([_, word, _]) = tokens
            .windows(3)
            .find(|it| it[0].is("lit unlit") && it[1].is("ind") && is_label(&it[2]))
        {
            return Err(word.error("this could be the label IND, or short for indicator; put a comma after it, or leave it out"));
        }
        let may_be_noun = |it: &Token| it.is("ind") && it.text != "IND";
        if !is_slashed
            && tokens.windows(2).any(|it| it.iter().all(is_label) && it.iter().any(may_be_noun))
        {
            self.assumptions
                .push("\"ind\" counts as the label IND, and not as short for indicator.".into());
        }
        for item in run {
            if let Item::Bare(word) | Item::Starred(word) = item
                && word.kind == Kind::Word
                && word.text.is_ascii()
                && !word.is_digits()
                && !is_label(word)
            {
                let hint = words::suggestion(&word.text, Indicator::LABELS);
                self.assumptions.push(format!("{} is none of the game's labels. It counts as an indicator all the same.{hint}", word.shown()));
            }
        }
        Ok(())
    }

    pub fn finish(
        mut self,
        assumptions: &mut Vec<String>,
    ) -> Result<Option<Vec<Indicator>>, TextError> {
        assumptions.extend(self.assumptions.iter().take(MAX_ASSUMPTIONS).cloned());
        if let ([], [Some((_, half)), None] | [None, Some((_, half))]) =
            (&self.list[..], &self.counts)
        {
            return Err(
                half.error("give both the lit and the unlit indicators, or say \"no indicators\"")
            );
        }
        for lit in [true, false] {
            let Some((count, said)) = &self.counts[usize::from(lit)] else { continue };
            match self.list.iter().filter(|it| it.lit == lit).count() {
                0 => {
                    _ = add(&mut self.list, *count, Indicator::new(Indicator::NO_LABEL, lit), said)?
                }
                named if named == *count => {}
                _ if *count == 0 => {
                    return Err(said.error("this says that there are none, but some are named"));
                }
                named => {
                    return Err(
                        said.error(format!("this says {count}, but the text names {named}"))
                    );
                }
            }
        }
        match &self.total {
            Some((count, said)) if *count != self.list.len() => Err(said.error(format!(
                "say which of the {count} are lit, as in lit FRK, unlit CAR, or 1 lit 1 unlit"
            ))),
            _ => Ok(self.is_given().then_some(self.list)),
        }
    }
}

fn state(cursor: &mut Cursor<'_>) -> Option<bool> {
    [(true, "lit on"), (false, "unlit off")].into_iter().find(|it| cursor.word(it.1)).map(|it| it.0)
}

/// `no indicators`, `2 lit` or `unlit: none`. Gives the state, if only one is meant, and the count.
fn counted(cursor: &mut Cursor<'_>) -> Option<(Option<bool>, usize)> {
    // Three digits are a numbered indicator's label, and `a lit FRK` counts nothing.
    let may_count = |it: &Token| !(it.is("a an") || it.is_digits() && it.text.len() > 2);
    let count = cursor.attempt(|it| it.take_if(may_count)?.count());
    let which = state(cursor);
    let is_named =
        cursor.word(HEADING) || count == Some(0) && cursor.word("ind") || which.is_some();
    let headed = |it: &mut Cursor<'_>| {
        let has_colon = it.mark(Kind::Colon);
        if it.word("none") {
            return Some(0);
        }
        let count = it.take_if(|it| has_colon && it.is_digits() && it.text.len() < 3)?.count();
        // In `Indicators: 2 lit` the number counts the word after it.
        count.filter(|_| which.is_some() || state(&mut { *it }).is_none())
    };
    Some((which, count.or_else(|| headed(cursor)).filter(|_| is_named)?))
}

fn item<'a>(
    cursor: &mut Cursor<'a>,
    previous: Option<Item<'_>>,
    is_slashed: bool,
) -> Option<Item<'a>> {
    while previous.is_some()
        && (cursor.mark(Kind::Comma) || cursor.mark(Kind::Colon) || cursor.word("and is"))
    {}
    if counted(&mut { *cursor }).is_some() {
        return None;
    }
    if let Some(lit) = state(cursor).or_else(|| cursor.attempt(|it| in_brackets(it, state))) {
        cursor.word(HEADING);
        return Some(Item::State(lit));
    }
    let touch = |left: &Token, right: &Token| left.span[1] == right.span[0];
    let star_before = cursor.take_if(|it| it.kind == Kind::Star);
    let label = cursor.take().filter(|label| star_before.is_none_or(|star| touch(star, label)))?;
    let star_after = cursor.take_if(|it| it.kind == Kind::Star && touch(label, it));
    let star_is_shared = star_after.zip(cursor.0.first()).is_some_and(|(star, next)| {
        touch(star, next) && matches!(next.kind, Kind::Word | Kind::Quoted)
    });
    let is_starred = star_before.or(star_after).is_some();
    let colors = "red orange yellow green blue purple magenta cyan gray grey white black";
    let color = cursor.attempt(|it| {
        in_brackets(it, |it| it.take_if(|it| it.is(colors)).map(|it| it.is("black")))
    });
    // Where a star may have been left out, a colour means lit, except on a numbered indicator.
    let is_called_lit = is_starred || matches!(previous, Some(Item::State(true)));
    let (is_colored, color_disagrees) =
        (color.is_some(), color == Some(is_called_lit) && !label.is_digits() && !is_slashed);
    // `IND: lit` is an indicator, but `Ind: FRK` has a heading and `Bob: 3B 2H` a sender.
    let mut ahead = *cursor;
    let is_heading = ahead.mark(Kind::Colon) && state(&mut ahead).is_none();

    let is_triple =
        |fits: fn(char) -> bool| label.text.chars().count() == 3 && label.text.chars().all(fits);
    let is_announced =
        is_starred || is_colored || matches!(previous, Some(Item::State(_))) && !label.is_digits();
    let is_label = match label.kind {
        Kind::Quoted => true,
        Kind::Word => {
            Indicator::LABELS.iter().any(|it| label.is(it))
                || is_announced
                    && is_triple(|it| it.is_ascii_alphanumeric())
                    && !means_something_else(label)
                || is_slashed && is_modded_label(label, cursor.0.first())
                || (is_slashed || is_announced)
                    && is_triple(|it| it.is_alphabetic() && !it.is_ascii())
        }
        _ => false,
    };
    (is_label && !star_is_shared && !is_heading && !color_disagrees).then_some(if is_starred {
        Item::Starred(label)
    } else {
        Item::Bare(label)
    })
}

/// Twitch Plays writes a modded label as it does any other, among others or alone in its section.
fn is_modded_label(word: &Token, next: Option<&Token>) -> bool {
    let has_shape =
        |it: &Token| it.text.len() == 3 && it.text.bytes().all(|it| it.is_ascii_uppercase());
    let is_label_like =
        |it: &Token| it.text.chars().count() == 3 || matches!(it.kind, Kind::Star | Kind::Break);
    let may_be_port = words::nearest(&word.text, words::PORT_NAMES).is_some();
    has_shape(word) && next.is_none_or(is_label_like) && !may_be_port && !means_something_else(word)
}

fn means_something_else(word: &Token) -> bool {
    words::port(&word.text).is_some() || word.is("one two six ten the not s/n")
}

fn in_brackets<T>(
    cursor: &mut Cursor<'_>,
    read: impl FnOnce(&mut Cursor<'_>) -> Option<T>,
) -> Option<T> {
    cursor.mark(Kind::Open).then(|| read(cursor))?.filter(|_| cursor.mark(Kind::Close))
}

/// Words such as `lit` all come before their labels, or each right after its own.
fn states<'a>(run: &[Item<'a>]) -> Option<Vec<(&'a Token, bool)>> {
    let leads =
        matches!(run.iter().find(|it| !matches!(it, Item::Starred(_))), Some(Item::State(_)));
    let trails = !leads && run.iter().any(|it| matches!(it, Item::State(_)));
    let (mut labels, mut standing, mut rest) = (Vec::new(), false, run);
    loop {
        rest = match *rest {
            [] => return Some(labels),
            [Item::Bare(label), Item::State(lit), ..] if trails => {
                labels.push((label, lit));
                &rest[2..]
            }
            [Item::State(lit), Item::Bare(_), ..]
            | [Item::State(lit @ true), Item::Starred(_), ..]
                if leads =>
            {
                standing = lit;
                &rest[1..]
            }
            [Item::Bare(label), ..] if !trails => {
                labels.push((label, standing));
                &rest[1..]
            }
            [Item::Starred(label), ..] => {
                labels.push((label, true));
                &rest[1..]
            }
            _ => return None,
        };
    }
}
