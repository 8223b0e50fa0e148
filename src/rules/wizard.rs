//! The eight moves that the Wizard condenses into a last one.

use super::board::{Board, Color};
use super::edgework::Edgework;
use super::gesture::Move;
use super::layout::Layout;
use super::pick::{Pick, Ruleset, count};
use super::plate::{Plate, PlateKind};
use super::serial::Serial;

/// One entry of the Wizard's list, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListEntry {
    /// The numbers that chose the colour, if the entry is a Pick RYB.
    pub pick: Option<Pick>,
    /// The colour of the button that gives the move, if the entry goes by colour.
    pub color: Option<Color>,
    pub gesture: Option<Move>,
}

impl ListEntry {
    pub fn depends_on_ruleset(&self) -> bool {
        self.pick.is_some_and(Pick::is_all_equal)
    }
}

/// The Wizard's list, in the manual's order. The moves passed in are those of rounds 1 to 4.
pub(super) fn list(
    edgework: &Edgework,
    board: Board,
    wizard_moves: &[Option<Move>],
    player_moves: &[Option<Move>],
    rules: Ruleset,
) -> [ListEntry; 8] {
    let by_move = |gesture| ListEntry { pick: None, color: None, gesture };
    let by_color = |color: Option<Color>| {
        let gesture = color.and_then(|color| board.with_color(color));
        ListEntry { pick: None, color, gesture }
    };
    let by_pick = |pick: Option<Pick>| {
        let color = pick.map(|pick| pick.color(rules));
        ListEntry { pick, ..by_color(color) }
    };
    let layout = board.positions().map(Layout);
    [
        by_move(Move::condense(wizard_moves)),
        by_pick(edgework.battery_holders.as_deref().map(batteries)),
        by_pick(layout.map(Layout::cell_kinds)),
        by_pick(edgework.serial.map(|serial| serial_characters(serial, ["ROCK", "PAER", "SIZX"]))),
        by_pick(edgework.serial.map(|serial| serial_characters(serial, ["089", "135", "267"]))),
        by_color(layout.map(Layout::adjacency)),
        by_pick(edgework.port_plates.as_deref().map(plates)),
        by_move(Move::condense(player_moves).map(Move::counter)),
    ]
}

/// AA batteries come in holders of two, and D batteries alone. Modded holders count as neither.
pub(super) fn batteries(holders: &[u8]) -> Pick {
    let aa_holders = count(holders, |&&cells| cells == 2);
    let d_holders = count(holders, |&&cells| cells == 1);
    Pick { red: aa_holders, yellow: -1, blue: d_holders }
}

/// Counts the serial's characters that are in the red, the yellow and the blue group.
pub(super) fn serial_characters(serial: Serial, groups: [&str; 3]) -> Pick {
    let count_in =
        |group: &str| count(serial.as_str().chars(), |&character| group.contains(character));
    let [red, yellow, blue] = groups.map(count_in);
    Pick { red, yellow, blue }
}

pub(super) fn plates(plates: &[Plate]) -> Pick {
    let of_kind = |kind: PlateKind| count(plates, |plate| kind.fits(plate));
    Pick { red: of_kind(PlateKind::Wide), yellow: -1, blue: of_kind(PlateKind::Narrow) }
}

/// Whether two sets of plates give the same moves, on any bomb.
pub fn plates_agree(one: &[Plate], other: &[Plate]) -> bool {
    plates(one).color(Ruleset::Game) == plates(other).color(Ruleset::Game)
}
