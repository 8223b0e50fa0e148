//! The entries for what has changed from one schedule of a module to the next.

use serde_json::{Value, json};

use super::entry::{Entry, Kind};
use crate::fanfare::TimeSpan;
use crate::wire::{Answer, Beat, Move, Played, Schedule, Status, WarningCode};

pub fn news(t: TimeSpan, last: Option<&Schedule>, schedule: &Schedule) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut add = |kind, text: &str, data: Value| {
        entries.push(Entry::new(t, kind, text).about(schedule.name(), data));
    };
    let answer = &schedule.answer;

    if last.is_none_or(|last| !is_same_answer(&last.answer, answer)) {
        let data =
            json!({"moves": answer.moves, "edgework": answer.edgework, "buttons": answer.buttons});
        add(Kind::Answer, &describe_answer(answer), data);
    }

    match last {
        Some(last) if last.started_at == schedule.started_at => {
            for (before, beat) in last.answer.beats.iter().zip(&answer.beats) {
                if beat.checked && !before.checked {
                    let (text, data) = describe_check(before, beat);
                    add(Kind::Check, &text, data);
                }
            }
        }
        _ if schedule.started_at.is_some() => {
            let data = json!({"checks_reported": schedule.checks_reported});
            add(Kind::Run, "the fanfare starts", data);
            // A run whose start was missed begins with a check.
            for beat in answer.beats.iter().filter(|beat| beat.checked) {
                let (text, data) = describe_check(beat, beat);
                add(Kind::Check, &text, data);
            }
        }
        _ => {}
    }

    for warning in &answer.warnings {
        let kind = match warning.code {
            WarningCode::CheckOverdue => Kind::Stall,
            WarningCode::LogMismatch | WarningCode::ObservedDiffers => Kind::Disagreement,
            _ => continue,
        };
        if last.is_none_or(|last| !last.answer.warnings.contains(warning)) {
            add(kind, &warning.message, json!(warning));
        }
    }

    if let Some(outcome) = &schedule.outcome
        && last.is_none_or(|last| last.outcome != schedule.outcome)
    {
        add(Kind::Outcome, &outcome.message, json!(outcome));
    }
    if schedule.over && schedule.status != Status::Solved && last.is_none_or(|last| !last.over) {
        add(Kind::Outcome, "The bomb is over.", json!({"over": true}));
    }
    entries
}

fn is_same_answer(last: &Answer, answer: &Answer) -> bool {
    (last.moves, &last.edgework, &last.buttons) == (answer.moves, &answer.edgework, &answer.buttons)
}

/// The moves, and the bomb that they are for.
fn describe_answer(answer: &Answer) -> String {
    let buttons = json!(answer.buttons);
    let describe_button = |gesture: Move| {
        let part = |name: &str| buttons[gesture.name()][name].as_str().unwrap_or("?");
        format!("{} {} {}", gesture.name(), part("position"), part("color"))
    };
    let moves = answer.moves.map(|gesture| gesture.map_or("?", Move::name)).join(", ");
    format!("{moves} for {}; {}", answer.edgework, Move::ALL.map(describe_button).join(", "))
}

/// `before` is the beat as it was predicted.
fn describe_check(before: &Beat, beat: &Beat) -> (String, Value) {
    let played = beat.played.map_or("reported", Played::name);
    let mistake = match beat.r#move {
        Some(wanted) if beat.played.is_some() && played != wanted.name() => {
            format!(" instead of {}", wanted.name())
        }
        _ => String::new(),
    };
    let late_ms = i128::from(beat.check_ms.millis()) - i128::from(before.check_ms.millis());
    let round = beat.round;
    let text = format!("check {round}: {played}{mistake}, {late_ms:+} ms from its prediction");
    let data = json!({
        "round": round,
        "played": beat.played,
        "predicted_ms": before.check_ms,
        "check_ms": beat.check_ms,
    });
    (text, data)
}
