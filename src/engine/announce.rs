//! One line for the terminal per new answer, strike or solve.

use super::store::Module;
use crate::rules::{Move, Serial};
use crate::wire::{ModuleName, Source};

pub fn news_of(
    name: &ModuleName,
    serial: Option<Serial>,
    module: &mut Module,
    lines: &mut Vec<String>,
) {
    let shown = Some((serial, module.verdict.moves, module.board));
    if module.verdict.is_complete() && std::mem::replace(&mut module.announced, shown) != shown {
        lines.push(with_answer(heading(name, serial), module));
    }
    if std::mem::take(&mut module.outcome_is_news)
        && let Some(outcome) = &module.progress.outcome
    {
        lines.push(heading(name, serial) + &outcome.message);
    }
}

fn heading(name: &ModuleName, serial: Option<Serial>) -> String {
    let line = String::with_capacity(200) + "bomb " + name.bomb.as_str();
    let line = match serial.as_ref().map(Serial::as_str) {
        Some(serial) if serial != name.bomb.as_str() => line + " (" + serial + ")",
        _ => line,
    };
    line + ", module " + name.module.as_str() + ": "
}

fn with_answer(mut line: String, Module { verdict, board, .. }: &Module) -> String {
    for (round, gesture) in verdict.moves.iter().flatten().enumerate() {
        line = if round == 0 { line } else { line + ", " } + gesture.name();
    }
    for gesture in Move::ALL.into_iter().filter(|&it| verdict.moves.contains(&Some(it))) {
        if let Some(position) = board.button(gesture).position {
            line = line + " | " + gesture.name() + " is " + position.name();
        }
    }
    match verdict.rival {
        _ if verdict.source == Source::Log => {
            line + " | " + verdict.mismatch.as_deref().unwrap_or("as the module logged them")
        }
        Some(rival) if verdict.follows_wrong_manual() => {
            line + " | THE GAME WANTS " + rival.name() + " last"
        }
        Some(rival) => line + " | the manual wrongly says " + rival.name() + " last",
        None => line,
    }
}
