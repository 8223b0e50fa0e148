//! The working: the steps that lead from the edgework to the moves.

use std::collections::BTreeMap;

use super::macros::outgoing;
use super::names::{Color, Field, Move};
use crate::fanfare::Timestamp;
use crate::rules::{self, Edgework, Plate, ROUNDS, Solution};

outgoing! {
    /// Our own working, as far as it is known.
    pub struct Working {
        pub edgework: EdgeworkParts,
        /// When a client last changed each field. Send it back with a copy of this bomb.
        pub changed_at: BTreeMap<Field, Timestamp>,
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
    /// In the order of the Wizard's list.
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
        let indicators = edgework.indicators.as_ref();
        let plates = edgework.port_plates.as_ref();
        Self {
            serial: edgework.serial.map(|serial| serial.to_string()),
            battery_holders: edgework.battery_holders.clone(),
            indicators: indicators.map(|list| list.iter().map(Indicator::from).collect()),
            port_plates: plates.map(|list| list.iter().map(port_names).collect()),
        }
    }
}

impl From<&rules::Indicator> for Indicator {
    fn from(indicator: &rules::Indicator) -> Self {
        Self { label: indicator.label.clone(), lit: indicator.lit }
    }
}

fn port_names(plate: &Plate) -> Vec<String> {
    plate.iter().map(|port| port.name().to_owned()).collect()
}

impl Working {
    pub fn new(edgework: &Edgework, solution: &Solution) -> Self {
        let mut key = None;
        let mut survivors = Vec::new();
        let mut rounds = Vec::new();
        if let Some(bracket) = &solution.bracket {
            key = Some(bracket.symbols(0));
            survivors = (1..ROUNDS).map(|round| bracket.symbols(round)).collect();
            for (round, entrants) in bracket.entrants.iter().enumerate() {
                let seeds = entrants.iter().map(|contestant| contestant.seed).collect();
                rounds.push(BracketRound { seeds, moves: solution.moves_in(round) });
            }
        }
        Self {
            edgework: edgework.into(),
            changed_at: BTreeMap::new(),
            key,
            survivors,
            bracket: rounds,
            furthest_up: solution.furthest_up,
            furthest_left: solution.furthest_left,
            wizard_moves: solution.wizard_moves,
            wizard_list: std::array::from_fn(|index| wizard_entry(solution, index)),
        }
    }
}

fn wizard_entry(solution: &Solution, index: usize) -> WizardEntry {
    let entry = solution.wizard_list[index];
    WizardEntry {
        basis: Basis::ALL[index],
        numbers: entry.pick.map(|pick| [pick.red, pick.yellow, pick.blue]),
        color: entry.color,
        r#move: entry.gesture,
        manual_differs: entry.depends_on_ruleset(),
    }
}
