//! The eight moves that the Wizard condenses into a last one.

use super::Ruleset;
use super::board::{Color, Layout, Pick};
use super::edgework::Edgework;
use super::gesture::Move;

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
    pub layout: Option<Layout>,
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
        let in_serial = |groups: [&[u8]; 3]| {
            self.edgework.serial.map(|serial| Pick(groups.map(|group| serial.count_of(group))))
        };
        [
            played(Move::condense(self.wizard_moves)),
            picked(self.edgework.aa_and_d_holders().map(Pick::between)),
            picked(self.layout.map(Layout::cell_kinds)),
            picked(in_serial([b"ROCK", b"PAER", b"SIZX"])),
            picked(in_serial([b"089", b"135", b"267"])),
            colored(self.layout.map(Layout::adjacency)),
            picked(self.edgework.wide_and_narrow_plates().map(Pick::between)),
            played(Move::condense(self.player_moves).map(Move::counter)),
        ]
    }
}
