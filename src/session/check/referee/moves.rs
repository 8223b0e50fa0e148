//! The moves that a run is judged by. Rounds are counted from 0.

use crate::engine::Descriptions;
use crate::rules::{self, Move, ROUNDS, Ruleset};
use crate::wire::Played;

#[derive(Default)]
pub struct Moves {
    wanted: [Option<Move>; ROUNDS],
    /// The module logged them, so no mistake in the edgework can have changed them.
    is_from_log: bool,
}

impl Moves {
    /// Those that follow from the clients' own description, so that the log hides no mistake in it.
    /// The module's logged answer only fills the gaps.
    pub fn of(descriptions: &Descriptions<'_>) -> Self {
        let (edgework, board) = descriptions.said;
        let own = rules::solve(edgework, board, Ruleset::Game).moves;
        let logged = descriptions.logged_answer.map(|moves| moves.map(Some)).unwrap_or_default();
        let wanted = std::array::from_fn(|round| own[round].or(logged[round]));
        Self { wanted, is_from_log: wanted == logged }
    }

    pub fn wins(&self, round: usize, played: Played) -> bool {
        self.wanted[round].is_some_and(|wanted| played == Played::from(Some(wanted)))
    }

    /// The first part of a sentence, if this check is known to be lost.
    pub fn describe_loss(&self, round: usize, played: Option<Played>) -> Option<String> {
        let played = played?;
        let number = round + 1;
        if played == Played::Nothing {
            return Some(format!("check {number} had no button held"));
        }
        let wanted = self.wanted[round]?;
        if self.wins(round, played) {
            return None;
        }
        Some(format!("check {number} had {} where only {} wins", played.name(), wanted.name()))
    }

    /// The bug that would make a check go otherwise than these moves say.
    pub fn likely_bug(&self, round: usize, played: Option<Played>) -> String {
        if played == Some(Played::Nothing) {
            return "the bridge probably reads the held button at the wrong moment".into();
        }
        let lit = self.wanted[round].map(|wanted| Played::from(Some(wanted.defeated_move())));
        let wrong_played = if played == lit {
            "a wrong `played`, such as the button that lights up"
        } else {
            "a wrong `played`"
        };
        if self.is_from_log {
            return format!("the bridge probably sends {wrong_played}");
        }
        let wrong_part = match round {
            0..=2 => "a wrong serial",
            3 => "wrong positions",
            _ => "wrong batteries, ports or colours",
        };
        format!("the bridge probably sends {wrong_part}, or {wrong_played}")
    }
}
