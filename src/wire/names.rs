//! Closed sets of names. We send one spelling and accept the common ones.

use serde::{Deserializer, Serialize};

use super::fields::read_text;
use crate::notation::words;
use crate::rules;

/// Declares an enum that is written as the given names and read in any letter case, or through
/// `or`, which knows further spellings.
macro_rules! names {
    ($(#[$doc:meta])* $type:ident $(or $other:expr)?, $($variant:ident $name:literal)+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
        pub enum $type {
            $(#[serde(rename = $name)] $variant),+
        }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            const NAMES: &[&str] = &[$($name),+];

            pub const fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().copied().find(|it| words::same(text, it.name()));
                found
                    $(.or_else(|| $other(text).map(Self::from)))?
                    .ok_or_else(|| words::none_of(text, Self::NAMES))
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                read_text(input, concat!("one of" $(, " ", $name)+), str::parse)
            }
        }
    };
}

names!(Move or words::gesture, Rock "rock" Paper "paper" Scissors "scissors");
names!(Color, Red "red" Yellow "yellow" Blue "blue");
names!(
    /// A cell of the module's 3×3 grid.
    Position or words::position,
    TopLeft "top-left" TopMiddle "top-middle" TopRight "top-right"
    MiddleLeft "middle-left" MiddleMiddle "middle-middle" MiddleRight "middle-right"
    BottomLeft "bottom-left" BottomMiddle "bottom-middle" BottomRight "bottom-right"
);
names!(
    /// What was held at a check.
    Played, Rock "rock" Paper "paper" Scissors "scissors" Nothing "nothing"
);
names!(
    /// Whose word counts where they differ: the real module's, or the printed manual's.
    Rules, Game "game" Manual "manual"
);
names!(
    /// What happened on a module. `stopped` abandons a run, or undoes a strike or a solve.
    /// `selected` says that the player has turned to it.
    EventKind,
    Started "started" Checked "checked" Struck "struck" Solved "solved"
    Paused "paused" Resumed "resumed" Stopped "stopped" Selected "selected"
);
names!(
    /// `working` is `schedule` with the working included.
    Topic, Schedule "schedule" Working "working" Beat "beat" Log "log" Active "active"
    Outcome "outcome" Cue "cue"
);
names!(
    /// How a bomb ended.
    BombEnding, Exploded "exploded" Defused "defused" Abandoned "abandoned"
);
names!(
    Status,
    Incomplete "incomplete" Ready "ready" Running "running" Paused "paused"
    Struck "struck" Solved "solved"
);
names!(
    /// A fact that is still needed.
    Missing,
    Serial "serial" Positions "positions" Colors "colors"
    BatteryHolders "battery_holders" PortPlates "port_plates" Indicators "indicators"
);
names!(
    /// Where the moves come from: our own solving, the same with the game's log agreeing, or the
    /// game's log alone.
    Source, Computed "computed" Confirmed "confirmed" Log "log"
);
names!(
    /// A part of the edgework other than the serial, or of the buttons.
    Part,
    BatteryHolders "battery_holders" Indicators "indicators" PortPlates "port_plates"
    RockPosition "rock.position" PaperPosition "paper.position" ScissorsPosition "scissors.position"
    RockColor "rock.color" PaperColor "paper.color" ScissorsColor "scissors.color"
);
names!(Winner, First "first" Second "second" Tie "tie");

/// Converts between a name and the rule type that lists the same values in the same order.
macro_rules! mirrors {
    ($($name:ident $rule:ident),+) => {$(
        impl From<rules::$rule> for $name {
            fn from(value: rules::$rule) -> Self {
                Self::ALL[value as usize]
            }
        }
    )+};
}
mirrors!(Move Move, Color Color, Missing Need, Winner Winner);

impl From<rules::Position> for Position {
    fn from(position: rules::Position) -> Self {
        Self::ALL[position.index()]
    }
}

impl From<Position> for rules::Position {
    fn from(position: Position) -> Self {
        Self::ALL[position as usize]
    }
}

impl From<Move> for rules::Move {
    fn from(gesture: Move) -> Self {
        Self::ALL[gesture as usize]
    }
}

impl From<Color> for rules::Color {
    fn from(color: Color) -> Self {
        Self::ALL[color as usize]
    }
}

impl From<Rules> for rules::Ruleset {
    fn from(rules: Rules) -> Self {
        match rules {
            Rules::Game => Self::Game,
            Rules::Manual => Self::Manual,
        }
    }
}

impl From<Option<rules::Move>> for Played {
    fn from(held: Option<rules::Move>) -> Self {
        held.map_or(Self::Nothing, |gesture| Self::ALL[gesture as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_mirror_the_rule_types() {
        for gesture in rules::Move::ALL {
            assert_eq!(Move::from(gesture).name(), gesture.name());
            assert_eq!(Played::from(Some(gesture)).name(), gesture.name());
        }
        for color in rules::Color::ALL {
            assert_eq!(
                (Color::from(color).name(), Color::from(color).into()),
                (color.name(), color)
            );
        }
        for cell in rules::Position::ALL {
            assert_eq!(
                (Position::from(cell).name(), Position::from(cell).into()),
                (cell.name(), cell)
            );
        }
        use rules::Need::*;
        for need in [Serial, Positions, Colors, BatteryHolders, PortPlates, Indicators] {
            assert_eq!(format!("{:?}", Missing::from(need)), format!("{need:?}"));
        }
    }
}
