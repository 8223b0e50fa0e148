//! What a `bomb_state` does to the facts.

use super::log;
use super::patch::Change;
use crate::engine::facts::life::{Description, WhichBomb};
use crate::engine::facts::observed::{Observed, seen_moves};
use crate::engine::facts::store::Facts;
use crate::engine::settings::given_rate;
use crate::rules::{Board, Serial};
use crate::wire::{BombState, ClientId, Failure, ModuleName, Warning};

/// What the reply should say besides the schedule.
pub struct Applied {
    pub notes: Vec<Warning>,
    /// The serial that the bomb had, and the one that it has now, if they differ.
    pub serials: Option<(Serial, Serial)>,
}

pub fn apply(
    facts: &mut Facts,
    client: ClientId,
    name: &ModuleName,
    state: BombState,
) -> Result<Applied, Failure> {
    let change = Change::read(state.edgework, state.buttons)?.whole()?;
    let seen = state.observed.map(|it| seen_moves(&it.unwrap_or_default())).transpose()?;
    let serial = change.edgework.serial.flatten();
    let whole_board = change.whole_board();
    let is_first_report = state.first_report == Some(true);
    let description = Description { client, serial, whole_board, is_first_report };
    let which = facts.which_bomb(name, &description);
    let mut said = Board::default();
    if which != WhichBomb::Next {
        // It must fit the buttons on show, the log's included, but only what clients said is kept.
        change.board(facts.board(name))?;
        said = facts.module(name).and_then(|it| it.said).unwrap_or_default();
    }
    let board = change.board(said)?;
    let is_new = facts.module(name).is_none();
    facts.add(name, Some(&description))?;

    // Nothing is refused from here on.
    match which {
        WhichBomb::Same => {}
        WhichBomb::Next => facts.begin_next_life(name),
        WhichBomb::TypedOver => facts.begin_life_keeping_parts(name),
    }
    if is_first_report {
        facts.note_first_report(&name.bomb);
    }
    let is_from_stranger = facts.life(&name.bomb).is_some_and(|it| !it.signs.knows(client));
    let edgework_before = facts.edgework(&name.bomb);
    let board_before = facts.board(name);
    let parts = change.parts();
    let old_serial = edgework_before.serial;
    let new_serial = match change.edgework.serial {
        Some(said) => said.or(facts.logged_serial(&name.bomb)),
        None => old_serial,
    };
    if let Some(old) = old_serial
        && new_serial != old_serial
    {
        facts.mark_entered_for(&name.bomb, old);
    }
    facts.edit_bomb(&name.bomb, |bomb| {
        change.edgework.apply(&mut bomb.said);
        bomb.origins.renew(&parts);
        bomb.rate = state.fps.map_or(bomb.rate, given_rate);
    });
    let now = facts.now();
    facts.edit_module(name, |module| {
        module.said = Some(board);
        module.origins.renew(&parts);
        if whole_board.is_some() {
            module.described_at = Some(now);
        }
    });
    let edgework = facts.edgework(&name.bomb);
    if new_serial == old_serial {
        facts.note_identity(name);
    } else {
        for module in facts.modules().names_on(&name.bomb) {
            facts.note_identity(&module);
        }
    }
    if let Some(moves) = seen {
        let on = facts.identity(name);
        facts.edit_module(name, |module| module.observed = Observed { moves, on });
    }

    // A bridge sends whole modules, and names each bomb by its serial as the log does.
    let is_bridge =
        whole_board.is_some() && serial.is_some_and(|it| it.as_str() == name.bomb.as_str());
    facts.note_client(&name.bomb, client, is_bridge);
    facts.note_serial(&name.bomb);

    // A bridge repeats itself, and says what the log has said. That is no turn to this module.
    let has_changed = is_new || edgework != edgework_before || facts.board(name) != board_before;
    // A sighting, or a new bridge, shows that a run whose end nobody saw was no solve.
    let is_in_doubt = facts.module(name).is_some_and(|it| it.progress.unreported_at.is_some());
    let ends_doubt = is_in_doubt && (seen.is_some() || is_bridge && is_from_stranger);
    if has_changed || ends_doubt {
        facts.claim_for_client(name, client);
    }
    if is_new {
        log::recover(facts, name);
    }
    let serials = old_serial.zip(new_serial).filter(|(old, new)| old != new);
    Ok(Applied { notes: change.notes, serials })
}
