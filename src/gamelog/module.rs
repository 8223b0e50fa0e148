//! The module's own lines: the text after `[Roshambo #N] `.

use crate::notation::words;
use crate::rules::{Button, Move, ROUNDS};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModuleLine {
    Button(Move, Button),
    /// A stage of the module's working: contestants' symbols, or moves as in `rock, paper`.
    Working(Stage, String),
    Answer([Move; ROUNDS]),
    Started,
    Played(Option<Move>),
    Struck,
    Solved,
}

impl ModuleLine {
    /// Whether the line is about a run, as opposed to the module's start-up.
    pub const fn is_event(&self) -> bool {
        matches!(self, Self::Started | Self::Played(_) | Self::Struck | Self::Solved)
    }
}

/// The stages of the working that the module logs, in order. Each builds on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Seeding,
    /// Who is left after this round, counted from 1.
    Survivors(usize),
    FurthestUp,
    FurthestLeft,
    WizardMoves,
    WizardList,
}

/// The line's meaning, and the end of the text that was not needed to tell it.
pub fn parse(text: &str) -> Option<(ModuleLine, &str)> {
    let events = [
        ("Entering the tournament", ModuleLine::Started),
        // As version 1.0.5 spells it.
        ("Entering the tournamnet", ModuleLine::Started),
        ("The Rock Paper Wizard wins again!", ModuleLine::Struck),
        ("The Rock Paper Wizard has been dethroned!", ModuleLine::Solved),
    ];
    for (start, line) in events {
        if let Some(unread) = text.strip_prefix(start) {
            return Some((line, unread));
        }
    }
    let line = button(text).or_else(|| labelled(text))?;
    Some((line, ""))
}

/// `The rock button is top-left and is blue.`
fn button(text: &str) -> Option<ModuleLine> {
    let (gesture, rest) = text.strip_prefix("The ")?.split_once(" button is ")?;
    let (position, color) = rest.strip_suffix('.')?.split_once(" and is ")?;
    let button =
        Button { position: Some(words::position(position)?), color: Some(words::color(color)?) };
    Some(ModuleLine::Button(words::gesture(gesture)?, button))
}

/// `Label: value`.
fn labelled(text: &str) -> Option<ModuleLine> {
    let (label, value) = text.split_once(": ")?;
    match label {
        "Played" if value == "Nothing" => Some(ModuleLine::Played(None)),
        "Played" => Some(ModuleLine::Played(Some(words::gesture(value)?))),
        "Your solution to winning the tournament" => {
            Some(ModuleLine::Answer(moves(value)?.try_into().ok()?))
        }
        "Full seeding of the tournament" => stage_of_symbols(Stage::Seeding, value, 32),
        "Furthest up disregarding ties, using R/Y/B based on indicators" => {
            stage_of_moves(Stage::FurthestUp, value)
        }
        "Furthest left disregarding ties, using R/Y/B based on indicators" => {
            stage_of_moves(Stage::FurthestLeft, value)
        }
        "The Rock Paper Wizard will have played these moves so far" => {
            stage_of_moves(Stage::WizardMoves, value)
        }
        "The Rock Paper Wizard will consider these moves in order" => {
            stage_of_moves(Stage::WizardList, value)
        }
        _ => {
            let round = label.strip_prefix("The tournament after ")?.strip_suffix(" round(s)")?;
            let round = round.parse().ok()?;
            if !(1..ROUNDS).contains(&round) {
                return None;
            }
            // Each round halves the field.
            stage_of_symbols(Stage::Survivors(round), value, 32 >> round)
        }
    }
}

fn moves(list: &str) -> Option<Vec<Move>> {
    list.split(',').map(words::gesture).collect()
}

fn stage_of_moves(stage: Stage, list: &str) -> Option<ModuleLine> {
    let names: Vec<_> = moves(list)?.into_iter().map(Move::name).collect();
    Some(ModuleLine::Working(stage, names.join(", ")))
}

fn stage_of_symbols(stage: Stage, symbols: &str, count: usize) -> Option<ModuleLine> {
    let is_symbol = |byte: u8| byte.is_ascii_uppercase() || b"*!#-".contains(&byte);
    if symbols.len() != count || !symbols.bytes().all(is_symbol) {
        return None;
    }
    Some(ModuleLine::Working(stage, symbols.into()))
}
