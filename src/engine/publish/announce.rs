//! One line for the terminal per new answer, per hold, and per end of a run or a bomb.

use crate::engine::facts::verdict::Verdict;
use crate::rules::Move;
use crate::wire::{Cue, RunResult, Schedule, Source, Status, WaitReason, WarningCode};

pub fn news(last: Option<&Schedule>, schedule: &Schedule, verdict: &Verdict) -> Vec<String> {
    let answer = &schedule.answer;
    let is_same_answer = last.map(|it| &it.answer).is_some_and(|last| {
        (&last.serial, last.moves, &last.buttons) == (&answer.serial, answer.moves, &answer.buttons)
    });
    let is_new = !is_same_answer || last.is_some_and(|it| !it.playable);
    let new_answer =
        (verdict.is_complete() && is_new && schedule.playable).then(|| describe(verdict));
    let has_ended_run = last.is_some_and(|it| it.started_at.is_some()) && !schedule.over;
    let new_outcome = (schedule.outcome.as_ref())
        .filter(|it| has_ended_run || matches!(it.result, RunResult::Struck | RunResult::Solved))
        .filter(|_| last.is_none_or(|last| last.outcome != schedule.outcome))
        .map(|it| it.message.clone());
    let is_lost = schedule.over && schedule.status != Status::Solved;
    let new_end =
        (is_lost && last.is_some_and(|it| !it.over)).then(|| "The bomb is over.".to_owned());

    new_answer
        .into_iter()
        .chain(new_outcome)
        .chain(new_end)
        .map(|news| line(schedule, &news))
        .collect()
}

/// What to hold, during a fanfare. The other cues have their news already.
pub fn call(schedule: &Schedule, cue: &Cue) -> Option<String> {
    schedule.started_at?;
    let round = cue.round?;
    let Some(gesture) = cue.r#move else {
        let is_unknown = cue.reason == Some(WaitReason::UnknownMove);
        return is_unknown
            .then(|| line(schedule, &format!("round {round}: its move is not known")));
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
    let place = cue.position.map(|it| format!(" ({})", it.name())).unwrap_or_default();
    Some(line(schedule, &format!("round {round}: {advice} {}{place}", gesture.name())))
}

/// Takes back the move of the `last` cue, where no other line does. `schedule` is that of its
/// module, unless the module is gone.
pub fn withdrawal(last: &Cue, cue: Option<&Cue>, schedule: Option<&Schedule>) -> Option<String> {
    last.r#move?;
    let Some(schedule) = schedule else {
        return Some(format!("bomb {}, module {}: It is gone.", last.bomb, last.module));
    };
    let own_cue = cue.filter(|it| it.bomb == last.bomb && it.module == last.module);
    let why = match own_cue.and_then(|it| it.reason) {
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

fn line(Schedule { bomb, module, answer, .. }: &Schedule, news: &str) -> String {
    let serial = answer.serial.as_ref().filter(|it| *it != bomb.as_str());
    let serial = serial.map(|it| format!(" ({it})")).unwrap_or_default();
    format!("bomb {bomb}{serial}, module {module}: {news}")
}

fn describe(verdict: &Verdict) -> String {
    let mut parts =
        vec![Vec::from_iter(verdict.moves.iter().flatten().map(|it| it.name())).join(", ")];
    for gesture in Move::ALL.into_iter().filter(|&it| verdict.moves.contains(&Some(it))) {
        let position = verdict.button(gesture).position;
        parts.extend(position.map(|it| format!("{} is {}", gesture.name(), it.name())));
    }
    parts.extend(match verdict.solution.other_rules_move.map(Move::name) {
        _ if verdict.source == Source::Log => {
            Some(verdict.mismatch.as_deref().unwrap_or("as the module logged them").to_owned())
        }
        Some(other) if verdict.follows_wrong_manual() => {
            Some(format!("THE GAME WANTS {other} last"))
        }
        other => other.map(|it| format!("the manual wrongly says {it} last")),
    });
    parts.join(" | ")
}
