//! Whose word counts where clients and the game's log both speak.
//!
//! Clients win, part by part, because they can correct what the log hides or garbles. The moves
//! that the module logged still overrule any that follow from this; see `verdict`.

use crate::rules::{Board, Button, ByMove, Edgework, Move};

pub fn edgework(said: &Edgework, logged: &Edgework) -> Edgework {
    Edgework {
        serial: said.serial.or(logged.serial),
        battery_holders: said.battery_holders.as_ref().or(logged.battery_holders.as_ref()).cloned(),
        indicators: said.indicators.as_ref().or(logged.indicators.as_ref()).cloned(),
        port_plates: said.port_plates.as_ref().or(logged.port_plates.as_ref()).cloned(),
    }
}

/// The log fills a gap, unless a client gave that cell or colour to another button.
pub fn board(said: Board, logged: Board) -> Board {
    let taken = Move::ALL.map(|gesture| said.given()[gesture]);
    let buttons = ByMove::from_fn(|gesture| {
        let (said, logged) = (said.given()[gesture], logged.given()[gesture]);
        let position =
            logged.position.filter(|_| taken.iter().all(|it| it.position != logged.position));
        let color = logged.color.filter(|_| taken.iter().all(|it| it.color != logged.color));
        Button { position: said.position.or(position), color: said.color.or(color) }
    });
    Board::new(buttons).unwrap_or(said)
}
