//! What the terminal says during a fanfare.

use crate::engine::facts::verdict::Verdict;
use crate::engine::run::progress::Progress;
use crate::fanfare::Timestamp;

/// What to hold now. The terminal gets a line whenever this changes.
#[derive(Clone, PartialEq, Eq)]
pub struct HoldCue {
    /// Tells one run from the next.
    started_at: Timestamp,
    pub text: String,
}

pub fn hold_cue(progress: &Progress, verdict: &Verdict) -> Option<HoldCue> {
    let run = progress.run()?;
    let round = run.awaited_round().unwrap_or(run.holding);
    let gesture = *verdict.moves.get(round)?;
    let before =
        round.checked_sub(1).map(|it| (verdict.moves[it], run.checks[it].and_then(|it| it.played)));
    let button = gesture.map(|it| match verdict.board.button(it).position {
        Some(position) => format!("{} ({})", it.name(), position.name()),
        None => it.name().to_owned(),
    });
    let advice = match (button, before) {
        // That round is lost, and the strike is on its way.
        (_, Some((Some(wanted), Some(played)))) if played != Some(wanted).into() => return None,
        (None, _) => "its move is not known".to_owned(),
        (Some(button), _) if run.is_waiting => {
            format!("the check is overdue, keep holding {button}")
        }
        (Some(button), None) => format!("hold {button}"),
        (Some(button), Some((last, _))) if last == gesture => format!("keep holding {button}"),
        (Some(button), Some(_)) => format!("CHANGE to {button}"),
    };
    Some(HoldCue { started_at: run.started_at, text: format!("round {}: {advice}", round + 1) })
}
