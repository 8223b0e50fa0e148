//! What a `bomb_state` does to the facts.

use super::dates::Dates;
use super::log;
use super::patch::Change;
use crate::engine::facts::life::{Description, WhichBomb};
use crate::engine::facts::limits::widgets_and_ports_after;
use crate::engine::facts::observed::{SeenMoves, seen_moves};
use crate::engine::facts::store::Facts;
use crate::engine::settings::given_rate;
use crate::rules::{Board, Serial};
use crate::wire::{BombState, ClientId, Failure, Id, ModuleName, Warning};

/// What the reply should say besides the schedule.
pub struct Applied {
    pub notes: Vec<Warning>,
    /// The serial that the bomb had, and the one that it has now, if they differ.
    pub serials: Option<(Serial, Serial)>,
}

/// Checks the whole request before it changes anything.
pub fn apply(
    facts: &mut Facts,
    client: ClientId,
    name: &ModuleName,
    state: BombState,
) -> Result<Applied, Failure> {
    let mut change = Change::read(state.edgework, state.buttons)?.refuse_problems()?;
    let mut seen = match state.observed {
        Some(list) => Some(seen_moves(&list.unwrap_or_default())?),
        None => None,
    };
    let mut dates = Dates::new(facts, name, state.changed_at.unwrap_or_default());
    dates.drop_outdated(facts, name, &mut change, &mut seen);
    let description = Description {
        client,
        serial: change.edgework.serial.flatten(),
        // A copy is of a bomb that was there before, so it never shows that a seed is played again.
        whole_board: if dates.is_copy() { None } else { change.whole_board() },
        is_first_report: state.first_report == Some(true),
    };
    let which = facts.which_bomb(name, &description);
    let board = board_to_store(facts, name, &change, which)?;
    let mut edgework_before = facts.edgework(&name.bomb);
    facts.check_room(name, widgets_and_ports_after(&edgework_before, &change.edgework))?;
    let is_new = facts.module(name).is_none();
    facts.add(name, Some(&description))?;

    // Nothing is refused from here on.
    match which {
        WhichBomb::Same => {}
        WhichBomb::Next => facts.begin_next_life(name),
        WhichBomb::TypedOver => facts.begin_life_keeping_parts(name),
    }
    if which != WhichBomb::Same {
        // The changes below are measured against the new life.
        edgework_before = facts.edgework(&name.bomb);
    }
    if description.is_first_report {
        facts.note_first_report(&name.bomb);
    }
    let is_from_stranger = facts.life(&name.bomb).is_some_and(|life| !life.signs.knows(client));
    let board_before = facts.board(name);
    let old_serial = edgework_before.serial;
    let new_serial = match change.edgework.serial {
        // If the client takes its serial back, the log's shows again.
        Some(said) => said.or(facts.logged_serial(&name.bomb)),
        None => old_serial,
    };
    if let Some(old) = old_serial
        && new_serial != old_serial
    {
        facts.mark_entered_for(&name.bomb, old);
    }
    let parts = change.parts();
    facts.edit_bomb(&name.bomb, |bomb| {
        change.edgework.apply(&mut bomb.said);
        bomb.origins.renew(&parts);
        if let Some(fps) = state.fps {
            bomb.rate = given_rate(fps);
        }
    });
    let now = facts.now();
    facts.edit_module(name, |module| {
        module.said = Some(board);
        module.origins.renew(&parts);
        if description.whole_board.is_some() {
            module.described_at = Some(now);
        }
    });
    facts.note_change_times(name, if which == WhichBomb::Next { dates.all } else { dates.new });
    let edgework_after = facts.edgework(&name.bomb);
    if new_serial == old_serial {
        facts.note_identity(name);
    } else {
        for module in facts.modules().names_on(&name.bomb) {
            facts.note_identity(&module);
        }
    }
    if let Some(moves) = seen {
        store_sightings(facts, name, moves);
    }

    let is_bridge = is_from_bridge(&description, &name.bomb);
    facts.note_sign_of_life(&name.bomb, client, is_bridge);
    facts.note_serial(&name.bomb);

    // A bridge often repeats itself or the log. Only a real change makes this module active.
    let has_changed =
        is_new || edgework_after != edgework_before || facts.board(name) != board_before;
    // A run that ended as unreported was no solve if a sighting or a new bridge's description
    // follows.
    let may_be_solved =
        facts.module(name).is_some_and(|module| module.progress.unreported_at.is_some());
    let shows_unsolved = seen.is_some() || (is_bridge && is_from_stranger);
    if has_changed || (may_be_solved && shows_unsolved) {
        facts.claim_for_client(name, client);
    }
    if is_new {
        log::recover(facts, name);
    }
    let serials = old_serial.zip(new_serial).filter(|(old, new)| old != new);
    Ok(Applied { notes: change.notes, serials })
}

/// What clients will have said of the buttons after this change, unless that is an impossible
/// board.
fn board_to_store(
    facts: &Facts,
    name: &ModuleName,
    change: &Change,
    which: WhichBomb,
) -> Result<Board, Failure> {
    if which == WhichBomb::Next {
        return change.board(Board::default());
    }
    // The change must fit the log's buttons too, though only what clients said is stored.
    change.board(facts.board(name))?;
    let said = facts.module(name).and_then(|module| module.said);
    change.board(said.unwrap_or_default())
}

fn store_sightings(facts: &mut Facts, name: &ModuleName, moves: SeenMoves) {
    let identity = facts.identity(name);
    facts.forget_conflict_if_taken_back(name, moves);
    facts.edit_module(name, |module| {
        module.observed.moves = moves;
        module.observed.on = identity;
    });
}

/// A bridge sends whole modules, and names each bomb by its serial as the log does.
fn is_from_bridge(description: &Description, bomb: &Id) -> bool {
    let is_named_by_serial =
        description.serial.is_some_and(|serial| serial.as_str() == bomb.as_str());
    description.whole_board.is_some() && is_named_by_serial
}
