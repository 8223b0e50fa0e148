//! The lines for the terminal: one for each new answer, each hold, and each end of a run or a bomb.

use crate::engine::facts::tree::Facts;
use crate::engine::facts::verdict::Verdict;
use crate::engine::run::times::LONGEST_SILENCE;
use crate::rules::Move;
use crate::wire::{Cue, Outcome, RunResult, Schedule, Source, Status, WaitReason, WarningCode};

/// The lines for what has changed since the module's `last` schedule.
pub fn news(
    last: Option<&Schedule>,
    schedule: &Schedule,
    verdict: &Verdict,
    facts: &Facts,
) -> Vec<String> {
    let mut lines = Vec::new();
    let is_announced = last.is_some_and(|last| last.playable && has_same_answer(last, schedule));
    // The lines of the lost run have pushed the answer out of sight.
    let is_lockout_over =
        last.is_some_and(|last| last.status == Status::Struck) && schedule.status == Status::Ready;
    if verdict.is_complete() && schedule.playable && (!is_announced || is_lockout_over) {
        lines.push(line(schedule, &describe(schedule, verdict)));
    }
    // What happened before the daemon started, or in an old log, is no news.
    if let Some(outcome) = new_outcome(last, schedule)
        && outcome.at >= facts.launched_at.max(facts.now - LONGEST_SILENCE)
    {
        lines.push(line(schedule, &outcome.message));
    }
    let has_just_ended = schedule.over && last.is_some_and(|last| !last.over);
    if has_just_ended && schedule.status != Status::Solved {
        lines.push(line(schedule, "The bomb is over."));
    }
    lines
}

fn has_same_answer(last: &Schedule, schedule: &Schedule) -> bool {
    last.answer.serial == schedule.answer.serial
        && last.answer.moves == schedule.answer.moves
        && last.answer.buttons == schedule.answer.buttons
}

/// A new solve or strike is always worth a line. Any other outcome is only if it ended a run on a
/// bomb that is not over, because the end of a bomb has its own line.
fn new_outcome<'a>(last: Option<&Schedule>, schedule: &'a Schedule) -> Option<&'a Outcome> {
    let outcome = schedule.outcome.as_ref()?;
    if last.is_some_and(|last| last.outcome == schedule.outcome) {
        return None;
    }
    let is_solve_or_strike = matches!(outcome.result, RunResult::Struck | RunResult::Solved);
    let was_running = last.is_some_and(|last| last.started_at.is_some());
    if is_solve_or_strike || (was_running && !schedule.over) { Some(outcome) } else { None }
}

/// The line that says what a module looks like, once all its buttons are placed.
pub fn buttons(schedule: &Schedule, verdict: &Verdict) -> Option<String> {
    let mut parts = Vec::new();
    for gesture in Move::ALL {
        let button = verdict.button(gesture);
        let color = button.color.map(|color| format!(" ({})", color.name())).unwrap_or_default();
        parts.push(format!("{} {}{color}", gesture.name(), button.position?.name()));
    }
    Some(line(schedule, &format!("This is the one with {}.", parts.join(", "))))
}

/// Whether two cues differ only in their times, which the terminal does not show.
pub fn is_same_call(last: &Cue, cue: &Cue) -> bool {
    *last == Cue { check_at: last.check_at, ready_at: last.ready_at, ..cue.clone() }
}

/// The line that says what to hold during a fanfare. Outside one, `news` has said all there is.
pub fn call(schedule: &Schedule, cue: &Cue) -> Option<String> {
    schedule.started_at?;
    let round = cue.round?;
    let Some(gesture) = cue.r#move else {
        if cue.reason == Some(WaitReason::UnknownMove) {
            return Some(line(schedule, &format!("round {round}: its move is not known")));
        }
        return None;
    };
    let advice = if cue.overdue {
        "the check is overdue, keep holding"
    } else if round == 1 {
        "hold"
    } else if cue.repeats {
        "keep holding"
    } else {
        "CHANGE to"
    };
    let place = cue.position.map(|position| format!(" ({})", position.name())).unwrap_or_default();
    Some(line(schedule, &format!("round {round}: {advice} {}{place}", gesture.name())))
}

/// The line that takes back the move of the `last` cue, where no other line does. `schedule` is
/// that of the last cue's module, or `None` if the module has been removed.
pub fn withdrawal(last: &Cue, cue: Option<&Cue>, schedule: Option<&Schedule>) -> Option<String> {
    last.r#move?;
    let Some(schedule) = schedule else {
        return Some(format!("bomb {}, module {}: It is gone.", last.bomb, last.module));
    };
    let own_cue = cue.filter(|cue| cue.bomb == last.bomb && cue.module == last.module);
    let why = match own_cue.and_then(|cue| cue.reason) {
        Some(WaitReason::LostCheck) => "That round is lost.",
        Some(WaitReason::MixedBomb) => "Do not play it: some of it is still the last bomb's.",
        Some(WaitReason::UnknownMove) if schedule.started_at.is_none() => {
            "Its moves are no longer all known."
        }
        _ if schedule.has_warning(WarningCode::Dormant) => "It is no longer in play.",
        _ => return None,
    };
    Some(line(schedule, why))
}

/// Puts the module's name before `text`, with the serial unless the bomb is named by it.
fn line(schedule: &Schedule, text: &str) -> String {
    let Schedule { bomb, module, answer, .. } = schedule;
    match &answer.serial {
        Some(serial) if serial != bomb.as_str() => {
            format!("bomb {bomb} ({serial}), module {module}: {text}")
        }
        _ => format!("bomb {bomb}, module {module}: {text}"),
    }
}

/// The five moves, where their buttons are, the Twitch Plays command, and any remark on their source.
fn describe(schedule: &Schedule, verdict: &Verdict) -> String {
    let names: Vec<_> = verdict.moves.iter().flatten().map(|gesture| gesture.name()).collect();
    let mut parts = vec![names.join(", ")];
    for gesture in Move::ALL {
        if verdict.moves.contains(&Some(gesture))
            && let Some(position) = verdict.button(gesture).position
        {
            parts.push(format!("{} is {}", gesture.name(), position.name()));
        }
    }
    if let Some(command) = &schedule.answer.twitch {
        parts.push(format!("Twitch: !<code> {command}"));
    }
    if verdict.source == Source::Log {
        parts.push(verdict.mismatch.as_deref().unwrap_or("as the module logged them").to_owned());
    } else if let Some(other) = verdict.solution.other_rules_move.map(Move::name) {
        if verdict.follows_wrong_manual() {
            parts.push(format!("THE GAME WANTS {other} last"));
        } else {
            parts.push(format!("the manual wrongly says {other} last"));
        }
    }
    parts.join(" | ")
}
