//! What the player should do now on a module.

use crate::engine::run::fanfare::Run;
use crate::engine::run::progress::{Progress, State};
use crate::fanfare::Timestamp;
use crate::wire::{Action, Cue, Schedule, Status, WaitReason, WarningCode};

/// `None` if there is nothing to play. It is made from the module's `schedule`, so that the two
/// never disagree.
pub fn cue(schedule: &Schedule, progress: &Progress, now: Timestamp) -> Option<Cue> {
    if schedule.over || schedule.status == Status::Solved {
        return None;
    }
    if !schedule.playable {
        if schedule.has_warning(WarningCode::MixedBomb) {
            return Some(wait(schedule, WaitReason::MixedBomb, None));
        }
        return None;
    }
    Some(match progress.state(now) {
        State::Running(run) => in_a_run(schedule, run, progress.game_time(now)),
        State::Unreported(_) => wait(schedule, WaitReason::Unreported, None),
        State::Locked(_) => wait(schedule, WaitReason::Lockout, None),
        State::Idle | State::Solved => between_runs(schedule),
    })
}

fn in_a_run(schedule: &Schedule, run: &Run, at: Timestamp) -> Cue {
    if let Some(round) = run.lost_check() {
        return wait(schedule, WaitReason::LostCheck, Some(round));
    }
    let round = run.round_to_hold(at);
    match schedule.answer.moves.get(round) {
        None => wait(schedule, WaitReason::LastCheck, None),
        Some(None) => wait(schedule, WaitReason::UnknownMove, Some(round)),
        Some(Some(_)) => play(schedule, Action::Hold, round),
    }
}

fn between_runs(schedule: &Schedule) -> Cue {
    // A fanfare cannot be taken back, so all five moves must be known before the press.
    match schedule.answer.moves.iter().position(Option::is_none) {
        Some(round) => wait(schedule, WaitReason::UnknownMove, Some(round)),
        None => play(schedule, Action::Press, 0),
    }
}

/// Rounds count from 0 here, and from 1 in the cue.
fn play(schedule: &Schedule, action: Action, round: usize) -> Cue {
    let moves = schedule.answer.moves;
    Cue {
        bomb: schedule.bomb.clone(),
        module: schedule.module.clone(),
        action,
        round: Some(round + 1),
        r#move: moves[round],
        position: schedule.answer.beats[round].position,
        repeats: round > 0 && moves[round - 1] == moves[round],
        overdue: schedule.has_warning(WarningCode::CheckOverdue),
        reason: None,
        check_at: schedule.answer.beats[round].check_at,
        ready_at: None,
    }
}

fn wait(schedule: &Schedule, reason: WaitReason, round: Option<usize>) -> Cue {
    Cue {
        bomb: schedule.bomb.clone(),
        module: schedule.module.clone(),
        action: Action::Wait,
        round: round.map(|round| round + 1),
        r#move: None,
        position: None,
        repeats: false,
        overdue: false,
        reason: Some(reason),
        check_at: None,
        ready_at: schedule.ready_at,
    }
}
