//! Indicators' labels as people pronounce them.

use crate::notation::tokens::Token;

/// The label that is pronounced as `word`. People say `freak` for FRQ too, but no move depends on
/// a label. `null` is not here, since `Lit: null` may mean that none is.
pub fn spoken_label(word: &Token) -> Option<&'static str> {
    const SPOKEN: [(&str, &str); 8] = [
        ("freak frick frack", "FRK"),
        ("freq frequency", "FRQ"),
        ("sound send", "SND"),
        ("clear", "CLR"),
        ("signal", "SIG"),
        ("train", "TRN"),
        ("nasa", "NSA"),
        ("mesa", "MSA"),
    ];
    let (_, label) = SPOKEN.into_iter().find(|(spoken, _)| word.is(spoken))?;
    Some(label)
}
