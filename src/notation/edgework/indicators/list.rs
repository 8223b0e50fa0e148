//! Lists of indicators in brackets, which elsewhere stand for a plate.

use super::phrases::HEADING;
use crate::notation::edgework::spoken::spoken_label;
use crate::notation::tokens::{Kind, Token};
use crate::notation::words;

/// Turns `Indicators: [FRK*, CAR]` into `Indicators: FRK*, CAR |`, and `Lit: []` into `Lit: none`.
pub fn unwrap_lists(mut tokens: &[Token]) -> Vec<Token> {
    let mut unwrapped = Vec::with_capacity(tokens.len());
    while let Some((first, rest)) = tokens.split_first() {
        unwrapped.push(first.clone());
        tokens = rest;
        let is_heading = first.is(HEADING) || first.is("lit unlit");
        if is_heading
            && let [colon, open, rest @ ..] = rest
            && colon.kind == Kind::Colon
            && open.kind == Kind::Open
            && let Some(end) = rest.iter().position(|token| !fits_in_list(token))
            && rest[end].kind == Kind::Close
        {
            unwrapped.push(colon.clone());
            if end == 0 {
                unwrapped.push(Token::new(Kind::Word, "none".into(), open.span));
            }
            unwrapped.extend_from_slice(&rest[..end]);
            unwrapped.push(Token { kind: Kind::Break, ..rest[end].clone() });
            tokens = &rest[end + 1..];
        }
    }
    unwrapped
}

fn fits_in_list(token: &Token) -> bool {
    match token.kind {
        Kind::Star | Kind::Comma | Kind::Quoted => true,
        Kind::Break => token.text == "\n",
        Kind::Word => {
            let may_be_label =
                token.text.chars().count() == 3 && words::port(&token.text).is_none();
            may_be_label || token.is("unlit on none") || spoken_label(token).is_some()
        }
        Kind::Open | Kind::Close | Kind::Colon => false,
    }
}
