//! One line for the terminal per new answer, strike or solve.

use super::store::Store;
use crate::rules::Move;
use crate::wire::{ModuleName, Source};

pub fn news_of(store: &mut Store, name: &ModuleName) -> impl Iterator<Item = String> + use<> {
    [answer_line(store, name), outcome_line(store, name)].into_iter().flatten()
}

fn heading(store: &Store, name: &ModuleName) -> String {
    let mut line = String::with_capacity(200);
    line.extend(["bomb ", name.bomb.as_str()]);
    let serial = store.bomb(&name.bomb).and_then(|bomb| bomb.edgework.serial);
    if let Some(serial) = serial.map(|it| it.to_string()).filter(|it| it != name.bomb.as_str()) {
        line.extend([" (", &serial, ")"]);
    }
    line.extend([", module ", name.module.as_str(), ": "]);
    line
}

fn answer_line(store: &mut Store, name: &ModuleName) -> Option<String> {
    let (bomb, module) = store.get(name)?;
    let verdict = &module.verdict;
    let shown = Some((bomb.edgework.serial, verdict.moves, module.board));
    if !verdict.is_complete() || module.announced == shown {
        return None;
    }
    let mut line = heading(store, name);
    for (round, gesture) in verdict.moves.into_iter().flatten().enumerate() {
        line.extend([if round == 0 { "" } else { ", " }, gesture.name()]);
    }
    for gesture in Move::ALL.into_iter().filter(|&it| verdict.moves.contains(&Some(it))) {
        if let Some(position) = module.board.button(gesture).position {
            line.extend([" | ", gesture.name(), " is ", position.name()]);
        }
    }
    if verdict.source == Source::Log {
        line.extend([" | ", verdict.mismatch.as_deref().unwrap_or("as the module logged them")]);
    } else if let Some(rival) = verdict.rival.as_ref().and_then(|it| it.moves[4]) {
        let who = if verdict.follows_wrong_manual() {
            "THE GAME WANTS"
        } else {
            "the manual wrongly says"
        };
        line.extend([" | ", who, " ", rival.name(), " last"]);
    }
    store.module_mut(name)?.announced = shown;
    Some(line)
}

fn outcome_line(store: &mut Store, name: &ModuleName) -> Option<String> {
    let module = store.module_mut(name)?;
    let is_news = std::mem::take(&mut module.outcome_is_news);
    let message = module.progress.outcome.as_ref().filter(|_| is_news)?.message.clone();
    Some(heading(store, name) + &message)
}
