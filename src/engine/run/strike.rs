//! What a strike most likely means.

use crate::engine::facts::verdict::Verdict;
use crate::fanfare::Timestamp;
use crate::wire::{Outcome, Played, RunResult, StrikeCause};

pub fn explain(
    at: Timestamp,
    round: Option<usize>,
    played: Option<Played>,
    verdict: &Verdict,
) -> Outcome {
    let (cause, message) = match round {
        Some(round) => {
            let (cause, why) = diagnose(round, played, verdict);
            (cause, format!("Strike in round {}: {why}", round + 1))
        }
        None => (StrikeCause::Unknown, "Strike, in a round that cannot be told.".to_owned()),
    };
    let round = round.map(|round| round + 1);
    Outcome { result: RunResult::Struck, at, round, cause: Some(cause), message }
}

fn diagnose(round: usize, played: Option<Played>, verdict: &Verdict) -> (StrikeCause, String) {
    let planned = |round: usize| verdict.moves.get(round)?.map(|it| Played::from(Some(it)));
    let suspects = suspects(round, verdict);
    let (held, wanted) = match (played, planned(round)) {
        (Some(Played::Nothing), _) => {
            let why = "no button was held at the check. Press early and keep holding.";
            return (StrikeCause::NothingHeld, why.to_owned());
        }
        (_, None) => return (StrikeCause::Unknown, "its move was not known yet.".to_owned()),
        (None, Some(wanted)) => {
            let why = format!("{} was not held at the check, or else {suspects}.", wanted.name());
            return (StrikeCause::Unknown, why);
        }
        (Some(held), Some(wanted)) => (held, wanted),
    };
    let (cause, advice) = if held == wanted {
        let why = format!("{} was held as planned, so {suspects}.", held.name());
        return (StrikeCause::WrongAnswer, why);
    } else if round.checked_sub(1).and_then(planned) == played {
        (StrikeCause::ChangedLate, "Change buttons sooner.")
    } else if planned(round + 1) == played {
        (StrikeCause::ChangedEarly, "Hold until the opponent's move lights up.")
    } else {
        (StrikeCause::WrongButton, "Go by gesture and position.")
    };
    (cause, format!("{} was held instead of {}. {advice}", held.name(), wanted.name()))
}

/// What a wrong move in this round points to, given that the earlier ones were right.
fn suspects(round: usize, verdict: &Verdict) -> &'static str {
    match round {
        0..=2 => "the serial is probably wrong",
        3 => "a position is probably wrong, or with all buttons in a row a colour or an indicator",
        _ if verdict.follows_wrong_manual() => {
            "the printed manual is to blame: use the game's rules"
        }
        _ => "the batteries, the ports or a colour are probably wrong",
    }
}
