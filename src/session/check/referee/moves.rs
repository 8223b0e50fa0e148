//! The moves that a run is judged by. Rounds are counted from 0.

use crate::rules::{Move, ROUNDS};
use crate::wire::{Played, Rules, Schedule, Source, WarningCode};

pub struct Moves {
    /// `None` where the daemon itself is not sure of a move.
    wanted: [Option<Move>; ROUNDS],
    /// The module logged them, so no mistake in the edgework can have changed them.
    is_from_log: bool,
}

impl Moves {
    pub fn of(schedule: &Schedule) -> Self {
        let answer = &schedule.answer;
        let is_from_log = answer.source != Source::Computed;
        let mut wanted = answer.moves;
        if !is_from_log && schedule.has_warning(WarningCode::MixedBomb) {
            wanted = [None; ROUNDS];
        }
        // The game then wants another last move than the schedule has.
        if !is_from_log
            && answer.rules == Rules::Manual
            && schedule.has_warning(WarningCode::ManualDiffers)
        {
            wanted[ROUNDS - 1] = None;
        }
        Self { wanted, is_from_log }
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
