//! The five rounds, one after the other.

use super::board::{Board, Color, Position};
use super::bracket::{Bracket, EARLY_ROUNDS, ROUNDS};
use super::edgework::Edgework;
use super::gesture::Move;
use super::layout::Layout;
use super::pick::{Pick, Ruleset, count};
use super::wizard::{self, ListEntry};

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

/// The winning moves and their working. Whatever cannot be known yet is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// What the player plays in each round.
    pub moves: [Option<Move>; ROUNDS],
    /// The last move under the other ruleset, where it is known to differ. No other move can.
    pub other_rules_move: Option<Move>,
    /// What is still needed for the unknown moves.
    pub missing: Vec<Need>,
    pub bracket: Option<Bracket>,
    /// Round 4's move of the player's opponent.
    pub furthest_up: Option<Move>,
    /// Round 4's move of the Wizard's opponent.
    pub furthest_left: Option<Move>,
    pub wizard_moves: [Option<Move>; ROUNDS],
    pub wizard_list: [ListEntry; 8],
}

/// Works out as many of the five moves as the known facts allow.
pub fn solve(edgework: &Edgework, board: Board, rules: Ruleset) -> Solution {
    let mut moves = [None; ROUNDS];
    let mut wizard_moves = [None; ROUNDS];

    // Rounds 1 to 3. The player is the lowest seed, and the Wizard the highest.
    let bracket = edgework.serial.map(Bracket::new);
    if let Some(bracket) = &bracket {
        for (round, played) in bracket.early_moves.iter().enumerate() {
            moves[round] = played.first().copied();
            wizard_moves[round] = played.last().copied();
        }
    }

    // Round 4. The player meets one of seeds 8 to 15, and the Wizard one of 16 to 23.
    let furthest_up = furthest(Position::row, edgework, board, rules);
    let furthest_left = furthest(Position::column, edgework, board, rules);
    moves[3] = furthest_up.map(Move::counter);
    wizard_moves[3] = furthest_left.map(Move::counter);

    // Round 5. The Wizard condenses a list of eight moves.
    let list_under = |rules| wizard::list(edgework, board, &wizard_moves[..4], &moves[..4], rules);
    let wizard_list = list_under(rules);
    let other_rules_list = list_under(rules.other());
    wizard_moves[4] = condense_list(&wizard_list);
    moves[4] = wizard_moves[4].map(Move::counter);

    let other_move = condense_list(&other_rules_list).map(Move::counter);
    let other_rules_move = if other_move == moves[4] { None } else { other_move };

    let missing = if moves.contains(&None) { missing(edgework, board) } else { Vec::new() };
    Solution {
        moves,
        other_rules_move,
        missing,
        bracket,
        furthest_up,
        furthest_left,
        wizard_moves,
        wizard_list,
    }
}

fn condense_list(list: &[ListEntry; 8]) -> Option<Move> {
    Move::condense(&list.map(|entry| entry.gesture))
}

/// What an opponent plays in round 4: the button that is furthest up or furthest left.
fn furthest(
    line_of: fn(Position) -> usize,
    edgework: &Edgework,
    board: Board,
    rules: Ruleset,
) -> Option<Move> {
    let layout = Layout(board.positions()?);
    layout.furthest(line_of).or_else(|| by_indicators(edgework, board, rules))
}

/// What an opponent plays in round 4 when all three buttons are tied.
fn by_indicators(edgework: &Edgework, board: Board, rules: Ruleset) -> Option<Move> {
    let indicators = edgework.indicators.as_ref()?;
    let lit = count(indicators, |indicator| indicator.lit);
    let unlit = count(indicators, |indicator| !indicator.lit);
    let pick = Pick { red: lit, yellow: -1, blue: unlit };
    board.with_color(pick.color(rules))
}

fn missing(edgework: &Edgework, board: Board) -> Vec<Need> {
    let layout = board.positions().map(Layout);
    let mut needs = Vec::new();
    if edgework.serial.is_none() {
        needs.push(Need::Serial);
    }
    if layout.is_none() {
        needs.push(Need::Positions);
    }
    if Color::ALL.iter().any(|&color| board.with_color(color).is_none()) {
        needs.push(Need::Colors);
    }
    if edgework.battery_holders.is_none() {
        needs.push(Need::BatteryHolders);
    }
    if edgework.port_plates.is_none() {
        needs.push(Need::PortPlates);
    }
    // Indicators matter only if all three buttons are in one row or one column.
    let all_in_line = layout.is_some_and(|layout| {
        layout.furthest(Position::row).is_none() || layout.furthest(Position::column).is_none()
    });
    if all_in_line && edgework.indicators.is_none() {
        needs.push(Need::Indicators);
    }
    needs
}

impl Solution {
    /// What each of a round's entrants plays. The round counts from 0.
    pub fn moves_in(&self, round: usize) -> Vec<Option<Move>> {
        match round {
            ..EARLY_ROUNDS => match &self.bracket {
                Some(bracket) => bracket.early_moves[round].iter().copied().map(Some).collect(),
                None => Vec::new(),
            },
            3 => vec![self.moves[3], self.furthest_up, self.furthest_left, self.wizard_moves[3]],
            _ => vec![self.moves[4], self.wizard_moves[4]],
        }
    }
}
