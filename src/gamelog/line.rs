//! Parses one line of the log. Logs hold user names and chat, so a line counts only if it
//! starts as a known one does, and only the part that was recognised is passed on.

use super::module::{self, ModuleLine};
use super::widgets::{self, Owner, Widget};
use crate::rules::Serial;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// A mission begins or the game is back in the office: all that went before is over.
    Reset,
    Ending(Ending),
    /// The lights are about to come on. Every module of the first bomb has logged its start.
    MissionStarts,
    BombBegins,
    Serial(Serial),
    Widget(Widget, Owner),
    Module(u32, ModuleLine),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Explosion,
    /// A bomb is defused. The mission may have others.
    Win,
    /// The mission is over, however it went. Its modules stay on show.
    Exit,
}

/// The lines that must match in full.
const FIXED: [(&str, Line); 6] = [
    ("[State] Enter GameplayState", Line::Reset),
    ("[State] Enter SetupState", Line::Reset),
    ("[State] OnRoundEnd()", Line::Ending(Ending::Exit)),
    ("[MenuPage] ReturnToSetupRoom", Line::Ending(Ending::Exit)),
    ("[Bomb] Boom", Line::Ending(Ending::Explosion)),
    ("[Bomb] A winner is you!!", Line::Ending(Ending::Win)),
];

/// The line's meaning, and the part of it that carries that meaning.
pub fn parse(text: &str) -> Option<(Line, &str)> {
    const GENERATING: &str = "[BombGenerator] Generating bomb";
    const ROUND_START: &str = "[PaceMaker] Round start!";
    let text = text.trim_end();
    if let Some((known, line)) = FIXED.iter().find(|(known, _)| *known == text) {
        return Some((line.clone(), known));
    }
    if text.starts_with(GENERATING) {
        return Some((Line::BombBegins, GENERATING));
    }
    if text.starts_with(ROUND_START) {
        return Some((Line::MissionStarts, ROUND_START));
    }
    // `[Tag] rest` or `[Tag #1] rest`.
    let (tag, rest) = text.strip_prefix('[')?.split_once("] ")?;
    let (tag, number) = match tag.split_once(" #") {
        Some((tag, number)) => (tag, Some(number.parse::<u32>().ok()?)),
        None => (tag, None),
    };
    match (tag, number) {
        ("Roshambo", Some(number)) => {
            let (line, unread) = module::parse(rest)?;
            let recognised = &text[..text.len() - unread.len()];
            Some((Line::Module(number, line), recognised))
        }
        ("SerialNumber", None) => {
            let serial = rest.strip_prefix("Randomizing Serial Number: ")?.parse().ok()?;
            Some((Line::Serial(serial), text))
        }
        _ => {
            let (widget, owner) = widgets::parse(tag, number, rest)?;
            Some((Line::Widget(widget, owner), text))
        }
    }
}
