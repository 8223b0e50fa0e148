//! The way from the edgework to the moves.

use super::macros::outgoing;
use super::names::{Color, Move};
use crate::rules::{self, Edgework, Plate, ROUNDS, Solution};

outgoing! {
    /// Our own working, as far as it is known.
    pub struct Working {
        pub edgework: EdgeworkParts,
        /// The 32 contestants by seed: `*` is the player, `-` a guest and `!` the Wizard.
        pub key: Option<String>,
        /// The contestants left after each of rounds 1 to 4. Empty without a serial.
        pub survivors: Vec<String>,
        /// The five rounds. Empty without a serial.
        pub bracket: Vec<BracketRound>,
        /// What the player's opponent plays in round 4.
        pub furthest_up: Option<Move>,
        /// What the Wizard's opponent plays in round 4.
        pub furthest_left: Option<Move>,
        pub wizard_moves: [Option<Move>; 5],
        /// The Wizard's last move is these eight, condensed.
        pub wizard_list: [WizardEntry; 8],
    }

    /// The edgework as understood, in the form that a request takes. `null` is unknown.
    pub struct EdgeworkParts {
        pub serial: Option<String>,
        pub battery_holders: Option<Vec<u8>>,
        pub indicators: Option<Vec<Indicator>>,
        pub port_plates: Option<Vec<Vec<String>>>,
    }

    pub struct Indicator {
        pub label: String,
        pub lit: bool,
    }

    /// Neighbours play each other, and the winners make up the next round.
    pub struct BracketRound {
        pub seeds: Vec<u8>,
        pub moves: Vec<Option<Move>>,
    }

    pub struct WizardEntry {
        pub basis: Basis,
        /// The red, yellow and blue numbers, where the entry is a Pick RYB.
        pub numbers: Option<[i32; 3]>,
        pub color: Option<Color>,
        pub r#move: Option<Move>,
        /// Whether the module and the printed manual disagree on this entry.
        pub manual_differs: bool,
    }

    /// What an entry of the Wizard's list is worked out from.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Basis {
        WizardMoves,
        Batteries,
        Cells,
        SerialLetters,
        SerialDigits,
        Adjacency,
        PortPlates,
        PlayerMoves,
    }
}

impl Basis {
    pub const ALL: [Self; 8] = [
        Self::WizardMoves,
        Self::Batteries,
        Self::Cells,
        Self::SerialLetters,
        Self::SerialDigits,
        Self::Adjacency,
        Self::PortPlates,
        Self::PlayerMoves,
    ];

    pub const fn description(self) -> &'static str {
        match self {
            Self::WizardMoves => "the Wizard's moves, condensed",
            Self::Batteries => "AA holders, -1, D holders",
            Self::Cells => "corners, centre x 5, edges",
            Self::SerialLetters => "letters in ROCK, PAER, SIZX",
            Self::SerialDigits => "digits in 089, 135, 267",
            Self::Adjacency => "how the buttons touch",
            Self::PortPlates => "parallel/serial plates, -1, others",
            Self::PlayerMoves => "what beats your moves, condensed",
        }
    }
}

impl From<&Edgework> for EdgeworkParts {
    fn from(edgework: &Edgework) -> Self {
        let indicator = |it: &rules::Indicator| Indicator { label: it.label.clone(), lit: it.lit };
        let ports = |plate: &Plate| plate.iter().map(|it| it.name().to_owned()).collect();
        Self {
            serial: edgework.serial.map(|it| it.to_string()),
            battery_holders: edgework.battery_holders.clone(),
            indicators: edgework.indicators.as_ref().map(|it| it.iter().map(indicator).collect()),
            port_plates: edgework.port_plates.as_ref().map(|it| it.iter().map(ports).collect()),
        }
    }
}

impl Working {
    pub fn new(edgework: &Edgework, solution: &Solution) -> Self {
        let named = |gesture: Option<rules::Move>| gesture.map(Move::from);
        let bracket = solution.bracket.as_ref();
        Self {
            edgework: edgework.into(),
            key: bracket.map(|it| it.symbols(0)),
            survivors: (1..ROUNDS).filter_map(|round| Some(bracket?.symbols(round))).collect(),
            bracket: (bracket.iter().flat_map(|it| &it.entrants).enumerate())
                .map(|(round, entrants)| BracketRound {
                    seeds: entrants.iter().map(|it| it.seed).collect(),
                    moves: solution.moves_in(round).into_iter().map(named).collect(),
                })
                .collect(),
            furthest_up: named(solution.furthest_up),
            furthest_left: named(solution.furthest_left),
            wizard_moves: solution.wizard_moves.map(named),
            wizard_list: std::array::from_fn(|index| {
                let entry = solution.wizard_list[index];
                WizardEntry {
                    basis: Basis::ALL[index],
                    numbers: entry.pick.map(|it| [it.red, it.yellow, it.blue]),
                    color: entry.color.map(Color::from),
                    r#move: named(entry.gesture),
                    manual_differs: entry.depends_on_ruleset(),
                }
            }),
        }
    }
}
