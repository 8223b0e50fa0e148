//! The single mistakes, in seeing or hearing a bomb, that would explain a lost round.

use super::board::{Board, Button, PAIRS, Position};
use super::bracket::ROUNDS;
use super::edgework::{Edgework, Indicator};
use super::gesture::{ByMove, Move};
use super::pick::Ruleset;
use super::plate::PlateKind;
use super::serial::Serial;
use super::solution::solve;

/// The characters of each group sound alike on a call, or look alike on the bomb's label.
const ALIKE: [&str; 16] = [
    "BCDEGPTVZ3",
    "AJK8",
    "AH8",
    "FSX",
    "SX6",
    "MN",
    "IY59",
    "QU2",
    "0ODQ",
    "1IL",
    "17",
    "2Z",
    "5S",
    "8B",
    "6G",
    "UVW",
];

/// The bomb as it would really be, had this one mistake been made.
pub struct Misreading {
    pub description: String,
    pub edgework: Edgework,
    pub board: Board,
}

impl Misreading {
    pub fn moves(&self, rules: Ruleset) -> [Option<Move>; ROUNDS] {
        solve(&self.edgework, self.board, rules).moves
    }
}

/// The mistakes that would explain `seen`, which has the winning move of each round in which the
/// opponent's move was seen. There are none if the bomb, as it was read, already gives those moves.
pub fn misreadings(
    edgework: &Edgework,
    board: Board,
    rules: Ruleset,
    seen: [Option<Move>; ROUNDS],
) -> Vec<Misreading> {
    let ours = solve(edgework, board, rules).moves;
    if agree(ours, seen) {
        return Vec::new();
    }

    // A run ends at its first lost round, so the earlier ones were won as they were played.
    let last_seen = seen.iter().rposition(Option::is_some).unwrap_or(0);
    let mut certain = seen;
    for round in 0..last_seen {
        certain[round] = seen[round].or(ours[round]);
    }

    let mut candidates = Candidates { edgework, board, found: Vec::new() };
    candidates.swap_buttons();
    candidates.move_buttons();
    candidates.misread_batteries();
    candidates.misread_plates();
    candidates.misread_indicators();
    candidates.misread_serial();
    candidates.found.retain(|misreading| agree(misreading.moves(rules), certain));
    candidates.found
}

/// Whether two answers have the same move in every round that both know.
fn agree(one: [Option<Move>; ROUNDS], other: [Option<Move>; ROUNDS]) -> bool {
    one.into_iter().zip(other).all(|(one, other)| one.is_none() || other.is_none() || one == other)
}

/// Collects every bomb that is one mistake away from the bomb as it was read.
struct Candidates<'a> {
    edgework: &'a Edgework,
    board: Board,
    found: Vec<Misreading>,
}

impl Candidates<'_> {
    fn add(&mut self, description: String, edgework: Edgework, board: Board) {
        let is_unchanged = self.board == board && *self.edgework == edgework;
        let is_same = |other: &Misreading| other.board == board && other.edgework == edgework;
        if !is_unchanged && !self.found.iter().any(is_same) {
            self.found.push(Misreading { description, edgework, board });
        }
    }

    /// Adds the bomb with its buttons corrected, unless two would then share a cell or a colour.
    fn add_buttons(&mut self, description: String, correct: impl FnOnce(&mut ByMove<Button>)) {
        let mut buttons = ByMove::from_fn(|gesture| self.board.button(gesture));
        correct(&mut buttons);
        if let Ok(board) = Board::new(buttons) {
            self.add(description, self.edgework.clone(), board);
        }
    }

    /// Adds the bomb with its edgework corrected.
    fn add_edgework(&mut self, description: String, correct: impl FnOnce(&mut Edgework)) {
        let mut edgework = self.edgework.clone();
        correct(&mut edgework);
        self.add(description, edgework, self.board);
    }

    fn swap_buttons(&mut self) {
        let said = ByMove::from_fn(|gesture| self.board.button(gesture));
        for (one, other) in PAIRS {
            let both = format!("{} and {}", one.name(), other.name());
            self.add_buttons(format!("The colours of {both} are swapped."), |real| {
                real[one].color = said[other].color;
                real[other].color = said[one].color;
            });
            self.add_buttons(format!("The positions of {both} are swapped."), |real| {
                real[one].position = said[other].position;
                real[other].position = said[one].position;
            });
            self.add_buttons(
                format!("The pictures of {both} were taken for each other."),
                |real| {
                    real[one] = said[other];
                    real[other] = said[one];
                },
            );
        }
    }

    fn move_buttons(&mut self) {
        self.add_buttons("Left and right are mixed up.".into(), |real| {
            for gesture in Move::ALL {
                real[gesture].position = real[gesture].position.map(mirrored);
            }
        });
        for gesture in Move::ALL {
            let Some(said) = self.board.button(gesture).position else { continue };
            for cell in Position::ALL {
                let steps = cell.row().abs_diff(said.row()) + cell.column().abs_diff(said.column());
                if steps == 1 || cell == mirrored(said) {
                    let description = format!(
                        "The {} button is {}, not {}.",
                        gesture.name(),
                        cell.name(),
                        said.name()
                    );
                    self.add_buttons(description, |real| real[gesture].position = Some(cell));
                }
            }
        }
    }

    fn misread_batteries(&mut self) {
        // Each has the holders that were said, and those that are really there in their place.
        const MISTAKES: [(&str, &[u8], &[u8]); 8] = [
            ("A holder of two AA batteries was missed.", &[], &[2]),
            ("A holder of one D battery was missed.", &[], &[1]),
            ("A holder of AA batteries was counted twice.", &[2], &[]),
            ("A D battery was counted twice.", &[1], &[]),
            ("There is one battery more, in the same number of holders.", &[1], &[2]),
            ("There is one battery fewer, in the same number of holders.", &[2], &[1]),
            ("There is one holder more, for the same number of batteries.", &[2], &[1, 1]),
            ("There is one holder fewer, for the same number of batteries.", &[1, 1], &[2]),
        ];
        let Some(holders) = &self.edgework.battery_holders else { return };
        for (description, said, real) in MISTAKES {
            if let Some(holders) = replace_holders(holders, said, real) {
                self.add_edgework(description.into(), |real| real.battery_holders = Some(holders));
            }
        }
    }

    fn misread_plates(&mut self) {
        let Some(said) = &self.edgework.port_plates else { return };
        let mut add = |description, plates| {
            self.add_edgework(description, |real| real.port_plates = Some(plates))
        };
        for (kind, other_kind) in
            [(PlateKind::Wide, PlateKind::Narrow), (PlateKind::Narrow, PlateKind::Wide)]
        {
            let ports = port_names(kind);
            let other_ports = port_names(other_kind);

            let mut real = said.clone();
            real.push(kind.plate());
            add(format!("A plate with {ports} was missed."), real);

            let Some(index) = said.iter().position(|plate| kind.fits(plate)) else { continue };
            let mut real = said.clone();
            real.remove(index);
            add(format!("A plate with {ports} was counted twice."), real);

            let mut real = said.clone();
            real[index] = other_kind.plate();
            add(format!("A plate that was said to have {ports} has {other_ports}."), real);
        }
    }

    fn misread_indicators(&mut self) {
        let Some(said) = &self.edgework.indicators else { return };
        let mut add = |description, indicators| {
            self.add_edgework(description, |real| real.indicators = Some(indicators))
        };
        for (lit, state, other_state) in [(true, "lit", "unlit"), (false, "unlit", "lit")] {
            let mut real = said.clone();
            real.push(Indicator::new(Indicator::NO_LABEL, lit));
            add(format!("One {state} indicator was missed."), real);

            let Some(index) = said.iter().position(|indicator| indicator.lit == lit) else {
                continue;
            };
            let mut real = said.clone();
            real.remove(index);
            add(format!("One {state} indicator was counted twice."), real);

            let mut real = said.clone();
            real[index].lit = !lit;
            add(format!("An indicator that was said to be {state} is {other_state}."), real);
        }
    }

    fn misread_serial(&mut self) {
        let Some(said) = self.edgework.serial else { return };
        let characters: Vec<char> = said.as_str().chars().collect();
        for (index, &heard) in characters.iter().enumerate() {
            let groups = ALIKE.iter().filter(|group| group.contains(heard));
            for alike in groups.flat_map(|group| group.chars()) {
                let mut real = characters.clone();
                real[index] = alike;
                self.add_serial(said, &real, &format!("{alike} was taken for {heard}"));
            }
            if let Some(next) = characters.get(index + 1) {
                let mut real = characters.clone();
                real.swap(index, index + 1);
                self.add_serial(said, &real, &format!("{heard} and {next} changed places"));
            }
        }
    }

    /// Adds the bomb with another serial, unless that is more unusual than the one that was `said`.
    fn add_serial(&mut self, said: Serial, characters: &[char], mistake: &str) {
        let text: String = characters.iter().collect();
        let Ok(serial) = text.parse::<Serial>() else { return };
        let loses_shape = said.has_usual_shape() && !serial.has_usual_shape();
        let gains_modded_letter = serial.has_modded_letter() && !said.has_modded_letter();
        if !loses_shape && !gains_modded_letter {
            let description = format!("The serial is {serial}: {mistake}.");
            self.add_edgework(description, |real| real.serial = Some(serial));
        }
    }
}

/// The cell with left and right exchanged.
fn mirrored(cell: Position) -> Position {
    Position::ALL[cell.row() * 3 + 2 - cell.column()]
}

const fn port_names(kind: PlateKind) -> &'static str {
    match kind {
        PlateKind::Wide => "parallel or serial",
        PlateKind::Narrow => "DVI, PS/2, RJ or RCA",
    }
}

/// `holders` with `added` in place of `removed`, or `None` if one of those is not there.
fn replace_holders(holders: &[u8], removed: &[u8], added: &[u8]) -> Option<Vec<u8>> {
    let mut holders = holders.to_vec();
    for cells in removed {
        let index = holders.iter().position(|holder| holder == cells)?;
        holders.remove(index);
    }
    holders.extend(added);
    holders.sort_unstable();
    Some(holders)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Color;

    /// The descriptions of the candidates that `find` adds for one small bomb.
    fn found_by(find: impl FnOnce(&mut Candidates<'_>)) -> Vec<String> {
        let edgework = Edgework {
            serial: "WR4MR7".parse().ok(),
            battery_holders: Some(vec![2]),
            indicators: Some(vec![Indicator::new("BOB", true)]),
            port_plates: Some(vec![PlateKind::Wide.plate()]),
        };
        let cells = [0, 1, 8].map(|cell| Position::ALL[cell]);
        let buttons = ByMove::from_fn(|gesture| Button {
            position: Some(cells[gesture as usize]),
            color: Some(Color::ALL[gesture as usize]),
        });
        let board = Board::new(buttons).unwrap();
        let mut candidates = Candidates { edgework: &edgework, board, found: Vec::new() };
        find(&mut candidates);
        candidates.found.into_iter().map(|it| it.description).collect()
    }

    #[test]
    fn a_button_may_be_one_cell_off_or_mirrored_but_not_in_anothers_cell() {
        let wanted = [
            "Left and right are mixed up.",
            "The rock button is top-right, not top-left.",
            "The rock button is middle-left, not top-left.",
            "The paper button is top-right, not top-middle.",
            "The paper button is middle-middle, not top-middle.",
            "The scissors button is middle-right, not bottom-right.",
            "The scissors button is bottom-left, not bottom-right.",
            "The scissors button is bottom-middle, not bottom-right.",
        ];
        assert_eq!(found_by(|it| it.move_buttons()), wanted);
        assert_eq!(found_by(|it| it.swap_buttons()).len(), 9);
    }

    #[test]
    fn only_a_widget_that_was_said_can_be_counted_twice_or_mistaken() {
        let found = found_by(|it| {
            it.misread_batteries();
            it.misread_plates();
            it.misread_indicators();
        });
        let wanted = [
            "A holder of two AA batteries was missed.",
            "A holder of one D battery was missed.",
            "A holder of AA batteries was counted twice.",
            "There is one battery fewer, in the same number of holders.",
            "There is one holder more, for the same number of batteries.",
            "A plate with parallel or serial was missed.",
            "A plate with parallel or serial was counted twice.",
            "A plate that was said to have parallel or serial has DVI, PS/2, RJ or RCA.",
            "A plate with DVI, PS/2, RJ or RCA was missed.",
            "One lit indicator was missed.",
            "One lit indicator was counted twice.",
            "An indicator that was said to be lit is unlit.",
            "One unlit indicator was missed.",
        ];
        assert_eq!(found, wanted);
    }

    #[test]
    fn a_misheard_serial_keeps_the_usual_shape_and_is_listed_once() {
        let wanted = [
            "The serial is UR4MR7: U was taken for W.",
            "The serial is VR4MR7: V was taken for W.",
            "The serial is RW4MR7: W and R changed places.",
            "The serial is WR4NR7: N was taken for M.",
            "The serial is WR4RM7: M and R changed places.",
            "The serial is WR4MR1: 1 was taken for 7.",
        ];
        assert_eq!(found_by(|it| it.misread_serial()), wanted);
    }
}
