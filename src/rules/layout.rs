//! What follows from where the three buttons are.

use super::board::{Color, Position};
use super::gesture::{ByMove, Move};
use super::pick::{Pick, count};

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout(pub ByMove<Position>);

impl Layout {
    /// The button that is furthest up (`line_of` gives its row) or furthest left (its column).
    /// Buttons that share a line are disregarded, so there is none if all three do.
    pub fn furthest(self, line_of: fn(Position) -> usize) -> Option<Move> {
        let line = |gesture: Move| line_of(self.0[gesture]);
        let is_alone = |&gesture: &Move| {
            line(gesture) != line(gesture.defeated_move())
                && line(gesture) != line(gesture.counter())
        };
        Move::ALL.into_iter().filter(is_alone).min_by_key(|&gesture| line(gesture))
    }

    /// Entry 3 of the Wizard's list: red counts the buttons in corners, yellow is 5 if one is in
    /// the centre, and blue counts those on edges.
    pub fn cell_kinds(self) -> Pick {
        let cells = self.cells();
        let corners = count(cells, |cell| cell.row() != 1 && cell.column() != 1);
        let centres = count(cells, |cell| cell.row() == 1 && cell.column() == 1);
        let edges = 3 - corners - centres;
        Pick { red: corners, yellow: centres * 5, blue: edges }
    }

    /// Entry 6 of the Wizard's list: red if every button is orthogonally next to another, blue if
    /// that holds once diagonals count too, and otherwise yellow.
    pub fn adjacency(self) -> Color {
        if self.each_has_a_neighbour(|rows, columns| rows + columns == 1) {
            Color::Red
        } else if self.each_has_a_neighbour(|rows, columns| rows.max(columns) == 1) {
            Color::Blue
        } else {
            Color::Yellow
        }
    }

    fn cells(self) -> [Position; 3] {
        Move::ALL.map(|gesture| self.0[gesture])
    }

    /// `is_near` is given how many rows and how many columns two buttons are apart.
    fn each_has_a_neighbour(self, is_near: fn(usize, usize) -> bool) -> bool {
        let cells = self.cells();
        let are_neighbours = |one: &Position, other: &Position| {
            is_near(one.row().abs_diff(other.row()), one.column().abs_diff(other.column()))
        };
        cells.iter().all(|one| cells.iter().any(|other| are_neighbours(one, other)))
    }
}
