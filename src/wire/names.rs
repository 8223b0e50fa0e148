//! Enums that are written as names. We send one spelling and accept the common ones.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::fields::read_text;
use crate::notation::words;
use crate::rules;
pub use crate::rules::{Color, Move, Position};

/// Declares enums that are written as the given names and read in any letter case.
macro_rules! names {
    ($($(#[$doc:meta])* $type:ident { $($variant:ident = $name:literal,)+ })+) => {$(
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
                let found = Self::ALL.iter().find(|value| words::same(text, value.name()));
                found.copied().ok_or_else(|| words::none_of(text, Self::NAMES))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                read_text(input, OneOf(Self::NAMES), str::parse)
            }
        }
    )+};
}

names! {
    /// What was held at a check.
    Played {
        Rock = "rock",
        Paper = "paper",
        Scissors = "scissors",
        Nothing = "nothing",
    }

    /// Whose word counts where they differ: the real module's, or the printed manual's.
    Rules {
        Game = "game",
        Manual = "manual",
    }

    /// What happened on a module. `stopped` abandons a run, or undoes a strike or a solve.
    /// `selected` says that the player has turned to it.
    EventKind {
        Started = "started",
        Checked = "checked",
        Struck = "struck",
        Solved = "solved",
        Paused = "paused",
        Resumed = "resumed",
        Stopped = "stopped",
        Selected = "selected",
    }

    /// `working` is `schedule` with the working included. A later release may add topics, and a
    /// daemon refuses those that it does not have.
    Topic {
        Schedule = "schedule",
        Working = "working",
        Beat = "beat",
        Log = "log",
        Active = "active",
        Outcome = "outcome",
        Cue = "cue",
    }

    /// How a bomb ended.
    BombEnding {
        Exploded = "exploded",
        Defused = "defused",
        Abandoned = "abandoned",
    }

    Status {
        Incomplete = "incomplete",
        Ready = "ready",
        Running = "running",
        Paused = "paused",
        Struck = "struck",
        Solved = "solved",
    }

    /// A fact that is still needed.
    Missing {
        Serial = "serial",
        Positions = "positions",
        Colors = "colors",
        BatteryHolders = "battery_holders",
        PortPlates = "port_plates",
        Indicators = "indicators",
    }

    /// Where the moves come from: our own solving, the same with the game's log agreeing, or the
    /// game's log alone.
    Source {
        Computed = "computed",
        Confirmed = "confirmed",
        Log = "log",
    }

    /// A part of the edgework other than the serial, or of the buttons.
    Part {
        BatteryHolders = "battery_holders",
        Indicators = "indicators",
        PortPlates = "port_plates",
        RockPosition = "rock.position",
        PaperPosition = "paper.position",
        ScissorsPosition = "scissors.position",
        RockColor = "rock.color",
        PaperColor = "paper.color",
        ScissorsColor = "scissors.color",
    }

    /// Something that a `bomb_state` sets, and that has a time of its own.
    Field {
        Serial = "serial",
        BatteryHolders = "battery_holders",
        Indicators = "indicators",
        PortPlates = "port_plates",
        RockPosition = "rock.position",
        PaperPosition = "paper.position",
        ScissorsPosition = "scissors.position",
        RockColor = "rock.color",
        PaperColor = "paper.color",
        ScissorsColor = "scissors.color",
        Observed = "observed",
    }

    Winner {
        First = "first",
        Second = "second",
        Tie = "tie",
    }
}

/// Implements serde's traits for a type from `rules`. A value is written as its `name()`, and read
/// from that or from any other spelling that `$parse` knows.
macro_rules! written_by_name {
    ($type:ident, $parse:path) => {
        #[doc(hidden)]
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_str(self.name())
            }
        }

        #[doc(hidden)]
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let names = Self::ALL.map(Self::name);
                read_text(input, OneOf(&names), |text| {
                    let named = Self::ALL.into_iter().find(|value| words::same(text, value.name()));
                    named.or_else(|| $parse(text)).ok_or_else(|| words::none_of(text, &names))
                })
            }
        }
    };
}
written_by_name!(Move, words::gesture);
written_by_name!(Color, words::color);
written_by_name!(Position, words::position);

/// What an error says was expected. It is only formatted if there is an error.
struct OneOf<'a>(&'a [&'a str]);

impl fmt::Display for OneOf<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "one of {}", self.0.join(" "))
    }
}

impl From<rules::Need> for Missing {
    fn from(need: rules::Need) -> Self {
        match need {
            rules::Need::Serial => Self::Serial,
            rules::Need::Positions => Self::Positions,
            rules::Need::Colors => Self::Colors,
            rules::Need::BatteryHolders => Self::BatteryHolders,
            rules::Need::PortPlates => Self::PortPlates,
            rules::Need::Indicators => Self::Indicators,
        }
    }
}

impl From<rules::Winner> for Winner {
    fn from(winner: rules::Winner) -> Self {
        match winner {
            rules::Winner::First => Self::First,
            rules::Winner::Second => Self::Second,
            rules::Winner::Tie => Self::Tie,
        }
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

impl From<Option<Move>> for Played {
    fn from(held: Option<Move>) -> Self {
        match held {
            Some(Move::Rock) => Self::Rock,
            Some(Move::Paper) => Self::Paper,
            Some(Move::Scissors) => Self::Scissors,
            None => Self::Nothing,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_mirror_the_rule_types() {
        for gesture in Move::ALL {
            assert_eq!(Played::from(Some(gesture)).name(), gesture.name());
        }
        use rules::Need::*;
        for need in [Serial, Positions, Colors, BatteryHolders, PortPlates, Indicators] {
            assert_eq!(format!("{:?}", Missing::from(need)), format!("{need:?}"));
        }
    }

    #[test]
    fn a_rule_type_is_read_in_any_spelling_and_lists_its_names_in_an_error() {
        assert_eq!(Move::deserialize(json!("Scissor")).unwrap(), Move::Scissors);
        for spelling in ["TL", "top/left"] {
            assert_eq!(json!(Position::deserialize(json!(spelling)).unwrap()), "top-left");
        }
        let error = Move::deserialize(json!(1)).unwrap_err().to_string();
        assert_eq!(error, "invalid type: integer `1`, expected one of rock paper scissors");
    }
}
