use super::Ruleset;
use super::board::Board;
use super::bracket::{Bracket, EARLY_ROUNDS, ROUNDS};
use super::edgework::Edgework;
use super::gesture::Move;
use super::key::Key;
use super::layout::Layout;
use super::pick::Pick;
use super::wizard::{Considerations, Entry};

/// A fact that the answer can be waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Serial,
    Positions,
    Colors,
    BatteryHolders,
    PortPlates,
    Indicators,
}

impl Need {
    pub const ALL: [Self; 6] = [
        Self::Serial,
        Self::Positions,
        Self::Colors,
        Self::BatteryHolders,
        Self::PortPlates,
        Self::Indicators,
    ];
}

/// The winning moves and their working. Whatever cannot be known yet is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub moves: [Option<Move>; ROUNDS],
    pub bracket: Option<Bracket>,
    /// Round 4's move of the player's opponent.
    pub furthest_up: Option<Move>,
    /// Round 4's move of the Wizard's opponent.
    pub furthest_left: Option<Move>,
    pub wizard_moves: [Option<Move>; ROUNDS],
    pub wizard_list: [Entry; 8],
    lacking: [bool; Need::ALL.len()],
}

pub fn solve(edgework: &Edgework, board: Board, rules: Ruleset) -> Solution {
    let bracket = edgework.serial.map(|serial| Bracket::new(Key::of(serial)));
    let layout = board.positions().map(Layout::of);
    let by_color = board.by_color();

    let by_indicators = || by_color[Pick::between(edgework.lit_and_unlit()?).color(rules) as usize];
    let up = layout.map(|it| it.furthest_up);
    let left = layout.map(|it| it.furthest_left);
    let all_in_line = up == Some(None) || left == Some(None);
    let furthest_up = up.and_then(|it| it.or_else(by_indicators));
    let furthest_left = left.and_then(|it| it.or_else(by_indicators));

    let (mut moves, mut wizard_moves) = ([None; ROUNDS], [None; ROUNDS]);
    if let Some(bracket) = &bracket {
        for round in 0..EARLY_ROUNDS {
            (moves[round], wizard_moves[round]) = Some(bracket.finalists_moves(round)).unzip();
        }
    }
    // In round 4 the player meets one of seeds 8 to 15, and the Wizard one of 16 to 23.
    moves[3] = furthest_up.map(Move::counter);
    wizard_moves[3] = furthest_left.map(Move::counter);

    let wizard_list = Considerations {
        edgework,
        layout,
        by_color,
        wizard_moves: &wizard_moves[..4],
        player_moves: &moves[..4],
    }
    .list(rules);
    wizard_moves[4] = Move::condense(&wizard_list.map(|entry| entry.gesture));
    moves[4] = wizard_moves[4].map(Move::counter);

    let lacking = Need::ALL.map(|need| match need {
        Need::Serial => bracket.is_none(),
        Need::Positions => layout.is_none(),
        Need::Colors => by_color.contains(&None),
        Need::BatteryHolders => edgework.battery_holders.is_none(),
        Need::PortPlates => edgework.port_plates.is_none(),
        Need::Indicators => all_in_line && edgework.indicators.is_none(),
    });
    Solution { moves, bracket, furthest_up, furthest_left, wizard_moves, wizard_list, lacking }
}

impl Solution {
    /// What is still needed for the unknown moves.
    pub fn missing(&self) -> impl Iterator<Item = Need> {
        let incomplete = self.moves.contains(&None);
        Need::ALL.into_iter().filter(move |&need| incomplete && self.lacking[need as usize])
    }

    /// What the contestant at `place` plays in a round, both counted from 0.
    pub fn move_at(&self, round: usize, place: usize) -> Option<Move> {
        match round {
            3 => [self.moves[3], self.furthest_up, self.furthest_left, self.wizard_moves[3]][place],
            4 => [self.moves[4], self.wizard_moves[4]][place],
            _ => self.bracket.map(|bracket| bracket.early_move(round, place as u8)),
        }
    }
}
