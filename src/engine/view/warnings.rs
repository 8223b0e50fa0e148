//! Things that a person should know about an answer.

use crate::engine::facts::kept::WIDGETS;
use crate::engine::facts::modules::{Dormancy, Module};
use crate::engine::facts::verdict::Verdict;
use crate::engine::run::fanfare::Run;
use crate::engine::step::WrongLog;
use crate::fanfare::{Fps, FrameRate};
use crate::notation::words;
use crate::rules::{Edgework, Port, Serial};
use crate::wire::{Kept, Rules, Source, Warning, WarningCode};

/// More would bury the others, and swell every push.
const MAX_PORTS_NAMED: usize = 3;

const CHANGED_MID_RUN: &str = "A move changed during this run.";
const ROUND_OVER: &str = "This bomb is over: it exploded, or its mission ended.";
const LOG_ONLY: &str = "Too little is known of this bomb to work these moves out. \
                        They are the ones that the module logged.";

/// The warnings on how a module has fared.
pub fn of_progress(module: &Module) -> Vec<Warning> {
    let run = module.progress.run();
    let is_lost = module.over_at.is_some() && module.progress.solved_at().is_none();
    let has_changed = run.is_some_and(|run| run.moves_changed);
    let overdue = run.filter(|run| run.is_waiting).and_then(Run::awaited_round).map(|round| {
        format!(
            "Check {} has not been reported yet. Keep holding until the opponent's move lights up.",
            round + 1
        )
    });
    those_that_apply([
        (WarningCode::CheckOverdue, overdue),
        (WarningCode::ChangedMidRun, has_changed.then(|| CHANGED_MID_RUN.into())),
        (WarningCode::RoundOver, is_lost.then(|| ROUND_OVER.into())),
        (WarningCode::Dormant, module.dormancy().map(|why| dormant(why).into())),
    ])
}

const fn dormant(why: Dormancy) -> &'static str {
    match why {
        Dormancy::NoSignOfLife => {
            "Nothing has shown for ten minutes that this bomb is still there. Its game may be closed."
        }
        Dormancy::UnreportedRun => {
            "Nothing reported how the last run ended, so this module may be solved."
        }
        Dormancy::OriginalSolved => "The game has solved the module that this one is a copy of.",
        Dormancy::OriginalDiffers => {
            "The game has other moves or buttons for this serial. Check what was typed."
        }
    }
}

pub fn of_answer(verdict: &Verdict, rate: FrameRate) -> Vec<Warning> {
    let is_log_only = verdict.source == Source::Log && verdict.mismatch.is_none();
    those_that_apply([
        (WarningCode::LogMismatch, verdict.mismatch.clone()),
        (WarningCode::LogOnly, is_log_only.then(|| LOG_ONLY.into())),
        (WarningCode::ObservedDiffers, verdict.sighting_conflict()),
        (WarningCode::ManualDiffers, manual_differs(verdict)),
        (WarningCode::OddSerial, verdict.edgework.serial.and_then(odd_serial)),
        (WarningCode::UnknownPort, unknown_ports(&verdict.edgework)),
        (WarningCode::LowFrameRate, rate.fps().and_then(low_frame_rate)),
    ])
}

fn those_that_apply<const N: usize>(all: [(WarningCode, Option<String>); N]) -> Vec<Warning> {
    all.into_iter()
        .filter_map(|(code, message)| Some(Warning { code, message: message? }))
        .collect()
}

fn manual_differs(verdict: &Verdict) -> Option<String> {
    let (ours, other) = (verdict.solution.moves[4]?, verdict.solution.other_rules_move?);
    let mut game = verdict.solution.moves;
    game[4] = Some(if verdict.rules == Rules::Game { ours } else { other });
    // If the game overruled us, what we think that it wants is beside the point.
    let is_overruled =
        verdict.source != Source::Computed || verdict.moves != verdict.solution.moves;
    if is_overruled && game != verdict.moves {
        return None;
    }
    let (ours, other) = (ours.name(), other.name());
    let entries = match [3, 4].map(|index| verdict.solution.wizard_list[index].depends_on_ruleset())
    {
        [true, true] => "entries 4 and 5",
        [true, false] => "entry 4",
        [false, _] => "entry 5",
    };
    let lead = match verdict.rules {
        Rules::Game => {
            format!("The printed manual gives {other} for move 5, but the game wants {ours}")
        }
        Rules::Manual => {
            format!("The game wants {other} for move 5 and strikes on the manual's {ours}")
        }
    };
    Some(format!(
        "{lead}. In {entries} of the Wizard's list, three equal numbers pick red; the manual says yellow."
    ))
}

fn odd_serial(serial: Serial) -> Option<String> {
    if !serial.has_usual_shape() {
        let shape = "two letters or digits, a digit, two letters and a digit";
        return Some(format!("Check the serial {serial}: the game's have {shape}."));
    }
    serial
        .has_modded_letter()
        .then(|| format!("Check the serial {serial}: only modded serials have the letter O or Y."))
}

fn unknown_ports(edgework: &Edgework) -> Option<String> {
    let names = edgework
        .port_plates
        .iter()
        .flatten()
        .flatten()
        .filter(|it| matches!(it, Port::Unknown(_)))
        .map(Port::name);
    let sentences: Vec<_> = names
        .take(MAX_PORTS_NAMED)
        .map(|name| {
            let hint = words::suggestion(name, words::PORT_NAMES);
            format!(
                "{name:?} is no port that we know, so it counts as none of the game's six.{hint}"
            )
        })
        .collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn low_frame_rate(fps: Fps) -> Option<String> {
    let least = Fps::SLOWEST_SAFE;
    (fps < least).then(|| {
        format!("Below {} fps the checks are too uneven to time. Watch the flashes.", least.get())
    })
}

pub fn kept_from_another_serial(old: Serial, new: Serial, parts: &[Kept]) -> Vec<Warning> {
    let (widgets, buttons): (Vec<&Kept>, _) =
        parts.iter().partition(|it| WIDGETS.contains(&it.part));
    let kept =
        |what| format!("The {what} of {old} were kept. If {new} is another bomb, clear first.");
    those_that_apply([
        (WarningCode::EdgeworkKept, (!widgets.is_empty()).then(|| kept("widgets"))),
        (WarningCode::ButtonsKept, (!buttons.is_empty()).then(|| kept("buttons"))),
    ])
}

/// `logged` is the serial that the game's log gives the bomb.
pub fn mixed_bomb(kept: &[Kept], logged: Option<Serial>, verdict: &Verdict) -> Option<Warning> {
    let new = verdict.edgework.serial?;
    let message = if let Some(logged) = logged.filter(|it| it.is_far_from(new)) {
        format!(
            "The game's log has {logged} under this name. Do not play until {new} is taken back, or entered as a new bomb."
        )
    } else {
        let mut serials = kept.iter().filter_map(|it| it.serial.parse::<Serial>().ok());
        let old = serials.find(|it| it.is_far_from(new))?;
        format!(
            "Some of what is known was entered for {old}. Do not play until it is cleared or sent again."
        )
    };
    Some(Warning { code: WarningCode::MixedBomb, message })
}

pub fn wrong_log(why: WrongLog) -> Warning {
    Warning {
        code: WarningCode::WrongLogFile,
        message: format!("The wrong file is followed: {why}."),
    }
}
