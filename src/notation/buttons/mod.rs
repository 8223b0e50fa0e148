//! Reads buttons as people type them: `rock tl blue, p 2 r, yellow scissors middle right`.

pub(super) mod vocabulary;

use std::mem::discriminant;

use self::vocabulary::{Fact, fact, is_filler, may_be_half, short_position};
use super::cursor::Cursor;
use super::tokens::{Kind, TextError, Token, tokenize};
use super::typed::Typed;
use super::words;
use crate::rules::{Button, ByMove, Color, Move};

/// After this many, the rest of the text is not read.
const MAX_PROBLEMS: usize = 20;
/// A gesture, a position and a colour.
const FACTS_PER_BUTTON: usize = 3;

/// A fact, and the first of the words that gave it.
#[derive(Clone, Copy)]
struct Mention<'a> {
    fact: Fact,
    token: &'a Token,
}

impl Mention<'_> {
    const fn is_gesture(&self) -> bool {
        matches!(self.fact, Fact::Gesture(_))
    }
}

pub fn read_buttons(text: &str) -> Typed {
    let mut typed = Typed::default();
    let buttons = tokenize(text, 0).and_then(|tokens| {
        let known = drop_unknown_words(&tokens, &mut typed.problems);
        from_tokens(&known)
    });
    match buttons {
        Ok(buttons) => typed.buttons = buttons,
        Err(problem) => typed.problems.push(problem),
    }
    if typed == Typed::default() {
        let message = "expected a gesture with a position or colour, as in \"rock top-left blue\"";
        typed.problems.push(TextError::new([0, text.chars().count()], message));
    }
    typed
}

/// Reports and leaves out each unknown word. It may be a mistyped gesture, so the words around it
/// are left out too, unless they have another gesture. A negation takes its whole clause with it.
fn drop_unknown_words(tokens: &[Token], problems: &mut Vec<TextError>) -> Vec<Token> {
    let mut kept = Vec::new();
    let mut is_skipping = false;
    for clause in tokens.split_inclusive(|token| matches!(token.kind, Kind::Comma | Kind::Break)) {
        if problems.len() >= MAX_PROBLEMS {
            break;
        }
        if let Some(negation) =
            clause.iter().find(|token| token.is_negation() && !token.is_digits())
        {
            problems.push(
                negation.error("say where each button is and what colour, not what it is not"),
            );
            kept.push(Token { kind: Kind::Break, ..negation.clone() });
            is_skipping = true;
        } else {
            keep_known_words(clause, &mut is_skipping, &mut kept, problems);
        }
    }
    kept
}

/// Adds a clause to `kept`. While `is_skipping`, words are left out up to the next gesture.
fn keep_known_words(
    clause: &[Token],
    is_skipping: &mut bool,
    kept: &mut Vec<Token>,
    problems: &mut Vec<TextError>,
) {
    let clause_start = kept.len();
    let mut cursor = Cursor::new(clause);
    let mut previous: &[Token] = &[];
    let mut has_gesture = false;
    while problems.len() < MAX_PROBLEMS
        && let Some(token) = cursor.peek()
    {
        let before = cursor;
        match fact(&mut cursor) {
            Some(Fact::Gesture(_)) => {
                has_gesture = true;
                // `r` may also mean red or right.
                *is_skipping &= token.is("r");
            }
            Some(_) => {}
            None => {
                cursor.take();
                if !is_filler(token) {
                    problems.push(unknown_word(token));
                    if !has_gesture {
                        kept.truncate(clause_start);
                    } else if !*is_skipping && may_be_half(previous) {
                        // In `top lfet`, `top` must not be read as top-middle.
                        kept.pop();
                    }
                    kept.push(Token { kind: Kind::Break, ..token.clone() });
                    *is_skipping = true;
                }
            }
        }
        previous = cursor.since(before);
        if !*is_skipping {
            kept.extend_from_slice(previous);
        }
    }
}

fn unknown_word(token: &Token) -> TextError {
    if token.is("n e w") {
        return token.error("write north, south, east and west in full, since s is scissors");
    }
    let hint = words::respelling(&token.text, vocabulary::names());
    let expected = "a gesture, a colour, or a position such as top-left, TL or A1";
    token.error(format!("{} is not {expected}.{hint}", token.shown()))
}

/// Reads buttons from tokens that hold no unknown word.
pub(super) fn from_tokens(tokens: &[Token]) -> Result<ByMove<Button>, TextError> {
    let mut buttons = ByMove::<Button>::default();
    for section in tokens.split(|token| token.kind == Kind::Break) {
        let mut clauses = Vec::new();
        for clause in section.split(|token| token.kind == Kind::Comma) {
            let clause = mentions(clause)?;
            if !clause.is_empty() {
                clauses.push(clause);
            }
        }
        // Commas may also stand within a button: `rock: top-left, blue`.
        let each_has_gesture = clauses.iter().all(|clause| clause.iter().any(Mention::is_gesture));
        if !each_has_gesture {
            refuse_if_commas_matter(&clauses)?;
            clauses = vec![clauses.concat()];
        }
        apply_clauses(&mut buttons, &clauses)?;
    }
    Ok(buttons)
}

fn apply_clauses(
    buttons: &mut ByMove<Button>,
    clauses: &[Vec<Mention<'_>>],
) -> Result<(), TextError> {
    for clause in clauses {
        let groups = split_by_button(clause)?;
        refuse_if_south(&groups)?;
        for group in groups {
            apply(buttons, group)?;
        }
    }
    Ok(())
}

/// In `rock s blue` and `rock blue s`, the `s` may be south. Read as scissors, it would leave one
/// gesture with nothing said of it.
fn refuse_if_south(groups: &[&[Mention<'_>]]) -> Result<(), TextError> {
    for pair in groups.windows(2) {
        let [earlier, later @ [first, ..]] = pair else { continue };
        let has_position = earlier.iter().any(|mention| matches!(mention.fact, Fact::Position(_)));
        let leaves_one_bare = earlier.len() == 1 || later.len() == 1;
        if first.token.is("s") && !has_position && leaves_one_bare {
            return Err(first.token.error("this could be scissors or south; write the word out"));
        }
    }
    Ok(())
}

/// In `rock tl, blue paper, tm`, the colour is paper's if the first comma ends a button, and rock's
/// if it does not.
fn refuse_if_commas_matter(clauses: &[Vec<Mention<'_>>]) -> Result<(), TextError> {
    let read = |clauses: &[Vec<Mention<'_>>]| {
        let mut buttons = ByMove::default();
        apply_clauses(&mut buttons, clauses).map(|()| buttons)
    };
    let by_gesture = clauses.chunk_by(|_, next| !next.iter().any(Mention::is_gesture));
    let by_gesture: Vec<_> = by_gesture.map(<[_]>::concat).collect();
    if let Ok(with_commas) = read(&by_gesture)
        && let Ok(without_commas) = read(&[clauses.concat()])
        && with_commas != without_commas
    {
        let why = "it is unclear which words belong together; put commas only between the buttons";
        return Err(clauses[0][0].token.error(why));
    }
    Ok(())
}

fn mentions(clause: &[Token]) -> Result<Vec<Mention<'_>>, TextError> {
    let mut cursor = Cursor::new(clause);
    let mut found = Vec::new();
    let names_color = clause.iter().any(|token| words::color(&token.text).is_some());
    while let Some(token) = cursor.peek() {
        let before = cursor;
        let Some(fact) = ambiguous_initial(&mut cursor, &found).or_else(|| fact(&mut cursor))
        else {
            cursor.take();
            continue;
        };
        let read = cursor.since(before);
        if may_hide_color(read) && !names_color {
            let why = "this could be one position, or a position and a colour; write the word out";
            return Err(Token::joining(read, String::new()).error(why));
        }
        found.push(Mention { fact, token });
    }
    Ok(found)
}

/// `top r` is top-right, or top and red. It is top-right if the clause writes out a colour.
fn may_hide_color(position: &[Token]) -> bool {
    position.len() == 2
        && position.iter().any(|token| token.is("r b"))
        && position.iter().any(|token| short_position(&token.text).is_some())
}

/// `r` is rock, red or right, and `b` is blue or bottom. What the button still lacks tells which.
fn ambiguous_initial(cursor: &mut Cursor<'_>, found: &[Mention<'_>]) -> Option<Fact> {
    if !cursor.peek()?.is("r b") {
        return None;
    }
    // A button has only a position and a colour, so there is no need to look further back.
    let latest = &found[found.len().saturating_sub(FACTS_PER_BUTTON)..];
    let since_gesture = latest.rsplit(Mention::is_gesture).next().unwrap_or_default();
    let has_color = since_gesture.iter().any(|mention| matches!(mention.fact, Fact::Color(_)));
    let has_position =
        since_gesture.iter().any(|mention| matches!(mention.fact, Fact::Position(_)));
    if cursor.take_word("r") {
        let is_rock = found.is_empty() || has_color;
        return Some(if is_rock { Fact::Gesture(Move::Rock) } else { Fact::Color(Color::Red) });
    }
    if has_position && cursor.take_word("b") {
        return Some(Fact::Color(Color::Blue));
    }
    None
}

/// With no commas between them, buttons must each start with their gesture, or all have their facts
/// in the same order.
fn split_by_button<'a, 'b>(clause: &'a [Mention<'b>]) -> Result<Vec<&'a [Mention<'b>]>, TextError> {
    let buttons = clause.iter().filter(|mention| mention.is_gesture()).count();
    if buttons <= 1 {
        return Ok(vec![clause]);
    }
    let first = clause[0];
    if first.is_gesture() {
        return Ok(clause.chunk_by(|_, next| !next.is_gesture()).collect());
    }
    let facts_per_button = clause.len() / buttons;
    let mut counterparts = clause.iter().zip(&clause[facts_per_button..]);
    let has_same_order =
        counterparts.all(|(one, other)| discriminant(&one.fact) == discriminant(&other.fact));
    if has_same_order && clause.len().is_multiple_of(buttons) {
        return Ok(clause.chunks(facts_per_button).collect());
    }
    let why = "it is unclear which words belong together; put commas between the buttons";
    Err(first.token.error(why))
}

/// Records what one group says of its button.
fn apply(buttons: &mut ByMove<Button>, group: &[Mention<'_>]) -> Result<(), TextError> {
    let Some(first) = group.first() else { return Ok(()) };
    if group.len() == 1 && first.token.is("r") {
        return Err(first.token.error("this could be rock or red; write the word out"));
    }
    let gesture = group.iter().find_map(|mention| match mention.fact {
        Fact::Gesture(gesture) => Some(gesture),
        _ => None,
    });
    let Some(gesture) = gesture else {
        return Err(first.token.error("say whose this is: rock, paper or scissors"));
    };
    let button = &mut buttons[gesture];
    for mention in group {
        let conflict = |earlier: &str| {
            mention.token.error(format!("{} was already said to be {earlier}", gesture.name()))
        };
        match mention.fact {
            Fact::Gesture(_) => {}
            Fact::Position(position) => {
                if let Some(earlier) = button.position
                    && earlier != position
                {
                    return Err(conflict(earlier.name()));
                }
                button.position = Some(position);
            }
            Fact::Color(color) => {
                if let Some(earlier) = button.color
                    && earlier != color
                {
                    return Err(conflict(earlier.name()));
                }
                button.color = Some(color);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
