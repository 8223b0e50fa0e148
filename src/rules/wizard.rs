//! The eight moves that the Wizard condenses into a last one.

use super::Ruleset;
use super::board::Color;
use super::edgework::Edgework;
use super::gesture::Move;
use super::layout::Layout;
use super::pick::Pick;
use super::serial::Serial;

/// The characters of the serial that entries 4 and 5 count: for red, yellow and blue each.
const SERIAL_GROUPS: [&[u8]; 6] = [b"ROCK", b"PAER", b"SIZX", b"089", b"135", b"267"];

/// For each character, a byte per group that is 1 if it belongs. A sum counts all groups at once.
const MEMBERSHIPS: [u64; 256] = {
    let (mut all, mut group) = ([0; 256], 0);
    while group < SERIAL_GROUPS.len() {
        let mut characters = SERIAL_GROUPS[group];
        while let [character, rest @ ..] = characters {
            all[*character as usize] |= 1 << (8 * group);
            characters = rest;
        }
        group += 1;
    }
    all
};

/// Entries 4 and 5.
fn serial_picks(serial: Serial) -> (Pick, Pick) {
    let sum: u64 = serial.characters().iter().map(|&it| MEMBERSHIPS[usize::from(it)]).sum();
    let count = |group: usize| sum.to_le_bytes()[group] as i16;
    (Pick([count(0), count(1), count(2)]), Pick([count(3), count(4), count(5)]))
}

/// One entry of the Wizard's list, as far as it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub pick: Option<Pick>,
    pub color: Option<Color>,
    pub gesture: Option<Move>,
}

impl Entry {
    pub fn depends_on_ruleset(&self) -> bool {
        self.pick.is_some_and(Pick::is_all_equal)
    }
}

pub(super) struct Considerations<'a> {
    pub edgework: &'a Edgework,
    pub layout: Option<&'a Layout>,
    pub by_color: [Option<Move>; 3],
    /// Rounds 1 to 4.
    pub wizard_moves: &'a [Option<Move>],
    pub player_moves: &'a [Option<Move>],
}

impl Considerations<'_> {
    pub fn list(&self, rules: Ruleset) -> [Entry; 8] {
        let played = |gesture| Entry { gesture, ..Entry::default() };
        let colored = |color: Option<Color>| Entry {
            pick: None,
            color,
            gesture: color.and_then(|color| self.by_color[color as usize]),
        };
        let picked = |pick: Option<Pick>| Entry { pick, ..colored(pick.map(|it| it.color(rules))) };
        let (letters, digits) = self.edgework.serial.map(serial_picks).unzip();
        [
            played(Move::condense(self.wizard_moves)),
            picked(self.edgework.aa_and_d_holders().map(Pick::between)),
            picked(self.layout.map(|it| it.cell_kinds)),
            picked(letters),
            picked(digits),
            colored(self.layout.map(|it| it.adjacency)),
            picked(self.edgework.wide_and_narrow_plates().map(Pick::between)),
            played(Move::condense(self.player_moves).map(Move::counter)),
        ]
    }
}
