//! Which source wins where clients and the game's log both describe a bomb.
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

/// The log fills each gap, unless a client gave that position or colour to another button.
pub fn board(said: Board, logged: Board) -> Board {
    let said_buttons = Move::ALL.map(|gesture| said.given()[gesture]);
    let is_free_position =
        |position: &_| said_buttons.iter().all(|button| button.position != Some(*position));
    let is_free_color = |color: &_| said_buttons.iter().all(|button| button.color != Some(*color));
    let buttons = ByMove::from_fn(|gesture| {
        let from_client = said.given()[gesture];
        let from_log = logged.given()[gesture];
        Button {
            position: from_client.position.or(from_log.position.filter(is_free_position)),
            color: from_client.color.or(from_log.color.filter(is_free_color)),
        }
    });
    Board::new(buttons).unwrap_or(said)
}
