//! Splits typed text into tokens: words and punctuation marks, each with its place in the text.

use crate::rules::Indicator;

/// Fifty times a long line of edgework.
const MAX_CHARS: usize = 8192;
// Enough for a hundred indicators and a hundred full plates, yet so few that reading them delays no
// beat.
const MAX_WORDS: usize = 800;
const MAX_MARKS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextError {
    /// The start and the exclusive end of the faulty text, in code points.
    pub span: [usize; 2],
    pub message: String,
    /// The part that the faulty text may have been about. What was read of that part is discarded.
    pub part: Option<Part>,
}

/// The parts of a bomb that a text can describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Serial,
    Batteries,
    Indicators,
    Plates,
    Buttons,
}

impl TextError {
    pub fn new(span: [usize; 2], message: impl Into<String>) -> Self {
        Self { span, message: message.into(), part: None }
    }

    pub fn about(self, part: Part) -> Self {
        Self { part: Some(part), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Quoted,
    Star,
    /// An opening bracket of any shape.
    Open,
    Close,
    Comma,
    /// `:` or `=`.
    Colon,
    /// Ends a section: `//`, `/`, `|`, `;` or a line break.
    Break,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    pub span: [usize; 2],
    /// A dash follows, as after a heading. It is no token of its own.
    pub is_before_dash: bool,
    /// A plus stands before or after it, and is no token of its own either.
    pub is_beside_plus: bool,
}

impl Token {
    pub const fn new(kind: Kind, text: String, span: [usize; 2]) -> Self {
        Self { kind, text, span, is_before_dash: false, is_beside_plus: false }
    }

    /// Whether this is one of `words`, which are separated by spaces.
    pub fn is(&self, words: &str) -> bool {
        let mut words = words.as_bytes().split(|&byte| byte == b' ');
        self.kind == Kind::Word && words.any(|word| word.eq_ignore_ascii_case(self.text.as_bytes()))
    }

    pub fn error(&self, message: impl Into<String>) -> TextError {
        TextError::new(self.span, message)
    }

    /// Digits, or a small number in words.
    pub fn as_count(&self) -> Option<usize> {
        // Each entry has the words for its index.
        const WORDS: [&str; 11] = [
            "zero no", "one a an", "two", "three", "four", "five", "six", "seven", "eight", "nine",
            "ten",
        ];
        if self.is_digits() {
            return self.text.parse::<u16>().ok().map(usize::from);
        }
        WORDS.iter().position(|words| self.is(words))
    }

    pub fn is_digits(&self) -> bool {
        self.kind == Kind::Word && self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Whether this word denies what stands beside it.
    pub fn is_negation(&self) -> bool {
        self.is("no not non none without never neither nor except minus missing zero 0")
            || self.is("isn't aren't hasn't don't doesn't isnt arent hasnt dont doesnt")
    }

    /// Whether this is one of the game's own indicator labels.
    pub fn is_known_label(&self) -> bool {
        self.kind == Kind::Word
            && Indicator::LABELS.iter().any(|label| self.text.eq_ignore_ascii_case(label))
    }

    /// Whether `next` follows with no space in between.
    pub const fn touches(&self, next: &Self) -> bool {
        self.span[1] == next.span[0]
    }

    /// One word in place of several.
    pub fn joining(tokens: &[Self], text: String) -> Self {
        let start = tokens[0].span[0];
        let end = tokens[tokens.len() - 1].span[1];
        let is_beside_plus = tokens.iter().any(|token| token.is_beside_plus);
        Self { is_beside_plus, ..Self::new(Kind::Word, text, [start, end]) }
    }

    /// The text in quotes, short enough for a message.
    pub fn shown(&self) -> String {
        format!("{:?}", self.text.chars().take(40).collect::<String>())
    }
}

/// Undoes what chat programs, word processors and East Asian keyboards do to plain text.
fn normalize(character: char) -> char {
    match character {
        '\r' | '\n' | '\u{2028}' => '\n',
        // Invisible characters.
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{34f}' | '\u{e0000}' => ' ',
        '`' | '\\' | '\'' | '‘' | '’' | '•' | '&' => ' ',
        '“' | '”' | '„' => '"',
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '∗' | '★' => '*',
        '×' => 'x',
        // The full-width forms of ASCII.
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).map_or(character, normalize),
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

const fn punctuation(character: char) -> Option<Kind> {
    match character {
        '*' => Some(Kind::Star),
        '[' | '(' | '{' => Some(Kind::Open),
        ']' | ')' | '}' => Some(Kind::Close),
        ',' => Some(Kind::Comma),
        ':' | '=' => Some(Kind::Colon),
        '/' | '|' | ';' | '\n' => Some(Kind::Break),
        _ => None,
    }
}

/// Reads the tokens of `text`, from its code point `from` on.
pub fn tokenize(text: &str, from: usize) -> Result<Vec<Token>, TextError> {
    let raw: Vec<char> = text.chars().take(MAX_CHARS + 1).collect();
    if raw.len() > MAX_CHARS {
        let message = format!("typed text has at most {MAX_CHARS} characters");
        return Err(TextError::new([MAX_CHARS, MAX_CHARS + 1], message));
    }
    let mut chars: Vec<char> = raw.iter().copied().map(normalize).collect();
    blank_joining_pluses(&mut chars, &raw);
    mend_contractions(&mut chars, &raw);

    let mut tokens = Vec::new();
    let mut at = from;
    while let Some(&first) = chars.get(at) {
        let start = at;
        at += 1;
        if first == ' ' {
            continue;
        }
        if first == '"' {
            let text = read_quoted(&raw, &mut at)?;
            tokens.push(Token::new(Kind::Quoted, text, [start, at]));
        } else if let Some(kind) = punctuation(first) {
            while first == '/' && chars.get(at) == Some(&'/') {
                at += 1;
            }
            let text = chars[start..at].iter().collect();
            tokens.push(Token::new(kind, text, [start, at]));
        } else {
            let mut has_letter = first.is_alphabetic();
            while continues_word(&chars[start..at], has_letter, &chars[at..]) {
                has_letter |= chars[at].is_alphabetic();
                at += 1;
            }
            let word: String = chars[start..at].iter().collect();
            // The `2.` of a numbered list keeps its dot, so that it is not taken for a count.
            let starts_line = tokens.last().is_none_or(|last: &Token| last.kind == Kind::Break);
            let is_list_number = starts_line && is_short_number_with_dot(&word);
            let word = if is_list_number { &word } else { word.trim_end_matches(['.', '!', '-']) };
            if !word.is_empty() {
                tokens.push(Token::new(Kind::Word, word.to_owned(), [start, at]));
            }
            if let Some(last) = tokens.last_mut() {
                last.is_before_dash |= chars[at - 1] == '-';
            }
        }
    }
    check_limits(&tokens)?;
    for token in tokens.iter_mut().filter(|token| matches!(token.kind, Kind::Word | Kind::Quoted)) {
        let [start, end] = token.span;
        token.is_beside_plus =
            leads_to_plus(raw[..start].iter().rev()) || leads_to_plus(&raw[end..]);
    }
    Ok(tokens)
}

/// Whether a plus comes next, as it does after `BOB` in `BOB +`, `BOB: +` and `BOB (+)`.
fn leads_to_plus<'a>(raw: impl IntoIterator<Item = &'a char>) -> bool {
    let mut chars = raw.into_iter().copied().map(normalize);
    chars.find(|&next| !" :=()[]{}".contains(next)) == Some('+')
}

pub fn check_limits(tokens: &[Token]) -> Result<(), TextError> {
    let is_word = |token: &&Token| matches!(token.kind, Kind::Word | Kind::Quoted);
    if let Some(word) = tokens.iter().filter(is_word).nth(MAX_WORDS) {
        return Err(word.error(format!("typed text has at most {MAX_WORDS} words")));
    }
    if let Some(mark) = tokens.iter().filter(|token| !is_word(token)).nth(MAX_MARKS) {
        let why = format!("typed text has at most {MAX_MARKS} punctuation marks and line breaks");
        return Err(mark.error(why));
    }
    Ok(())
}

/// In `DVI+RJ` and `DVI + RJ`, the plus only joins two things, so it becomes a space. In `+FRK` it
/// may mean something, so it stays.
fn blank_joining_pluses(chars: &mut [char], raw: &[char]) {
    let is_alphanumeric =
        |at: usize| raw.get(at).is_some_and(|character| character.is_alphanumeric());
    for (at, character) in chars.iter_mut().enumerate() {
        if *character != '+' {
            continue;
        }
        let touches_before = at > 0 && is_alphanumeric(at - 1);
        let touches_after = is_alphanumeric(at + 1);
        if touches_before == touches_after {
            *character = ' ';
        }
    }
}

/// An apostrophe counts as a space, which would leave an `s` that means scissors. So the ending of
/// `rock's` is dropped, and `isn't` stays one word.
fn mend_contractions(chars: &mut [char], raw: &[char]) {
    for (at, window) in raw.windows(3).enumerate() {
        let &[before, '\'' | '’', after] = window else { continue };
        let ends_word = raw.get(at + 3).is_none_or(|next| !next.is_alphanumeric());
        if !before.is_alphanumeric() || !ends_word {
            continue;
        }
        match after {
            's' | 'S' => chars[at + 2] = ' ',
            't' | 'T' => chars[at + 1] = '\'',
            _ => {}
        }
    }
}

fn is_short_number_with_dot(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0'..=b'9', b'.'] | [b'0'..=b'9', b'0'..=b'9', b'.'])
}

/// Whether the first character of `rest` belongs to `word`.
fn continues_word(word: &[char], has_letter: bool, rest: &[char]) -> bool {
    match (word, rest) {
        // Dates and times.
        ([.., '0'..='9'], ['/' | ':', '0'..='9', ..]) => !has_letter,
        // PS/2 and S/N.
        (['p' | 'P', 's' | 'S'], ['/', '2', ..]) | (['s' | 'S'], ['/', 'n' | 'N', ..]) => true,
        (_, [] | [' ' | '"', ..]) => false,
        (_, [next, ..]) => punctuation(*next).is_none(),
    }
}

/// Reads from just after an opening quote to just after the closing one. A quote inside is doubled.
fn read_quoted(raw: &[char], at: &mut usize) -> Result<String, TextError> {
    let open = *at - 1;
    // Between straight quotes, a curly one is part of the text.
    let opens_straight = raw[open] == '"';
    let closes = |character: char| {
        if opens_straight { character == '"' } else { normalize(character) == '"' }
    };
    let mut text = String::new();
    while let Some(&next) = raw.get(*at) {
        *at += 1;
        if next == '"' && raw.get(*at) == Some(&'"') {
            *at += 1;
        } else if closes(next) {
            return Ok(text);
        }
        text.push(next);
    }
    Err(TextError::new([open, open + 1], "this quote is never closed"))
}
