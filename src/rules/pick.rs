use std::hint::select_unpredictable;

use super::Ruleset;
use super::board::Color;

/// The manual's Pick RYB of three numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick(pub [i16; 3]);

impl Pick {
    /// The manual's frequent form, with -1 in the middle.
    pub(super) const fn between((red, blue): (i16, i16)) -> Self {
        Self([red, -1, blue])
    }

    /// The one case in which the manual and the module disagree.
    pub const fn is_all_equal(self) -> bool {
        self.0[0] == self.0[1] && self.0[1] == self.0[2]
    }

    #[inline(always)]
    pub fn color(self, rules: Ruleset) -> Color {
        let if_all_equal = if rules == Ruleset::Game { Color::Red } else { Color::Yellow };
        let [_, yellow, blue] = self.picked();
        let or_else = select_unpredictable(yellow, Color::Yellow, Color::Red);
        let picked = select_unpredictable(blue, Color::Blue, or_else);
        select_unpredictable(yellow & blue, if_all_equal, picked)
    }

    /// The odd one out if two are equal, else the greatest. If all are equal, all are picked.
    #[inline(always)]
    pub(super) const fn picked(self) -> [bool; 3] {
        const fn is_picked(own: i16, one: i16, other: i16) -> bool {
            (one == other) | (own > one) & (own > other)
        }
        let [a, b, c] = self.0;
        [is_picked(a, b, c), is_picked(b, a, c), is_picked(c, a, b)]
    }
}
