//! The manual's Pick RYB, which is where the manual and the module disagree.

use super::board::Color;

/// Which to follow where the module and its printed manual disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruleset {
    Game,
    Manual,
}

impl Ruleset {
    pub(super) const fn other(self) -> Self {
        match self {
            Self::Game => Self::Manual,
            Self::Manual => Self::Game,
        }
    }
}

/// A number for each colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    pub red: i32,
    pub yellow: i32,
    pub blue: i32,
}

impl Pick {
    /// The one case in which the ruleset matters.
    pub const fn is_all_equal(self) -> bool {
        self.red == self.yellow && self.yellow == self.blue
    }

    /// The odd one out if two numbers are equal, and the greatest if none are.
    pub fn color(self, rules: Ruleset) -> Color {
        let Self { red, yellow, blue } = self;
        if self.is_all_equal() {
            return match rules {
                Ruleset::Game => Color::Red,
                Ruleset::Manual => Color::Yellow,
            };
        }
        if yellow == blue {
            return Color::Red;
        }
        if red == blue {
            return Color::Yellow;
        }
        if red == yellow {
            return Color::Blue;
        }
        if red > yellow && red > blue {
            Color::Red
        } else if yellow > blue {
            Color::Yellow
        } else {
            Color::Blue
        }
    }
}

/// How many of `items` pass `test`, as a number for a pick.
pub(super) fn count<T>(items: impl IntoIterator<Item = T>, test: impl Fn(&T) -> bool) -> i32 {
    items.into_iter().filter(test).count() as i32
}
