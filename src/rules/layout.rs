//! What follows from where the three buttons are. The compiler works it out for every layout.

use super::board::{Color, Position};
use super::gesture::Move;
use super::pick::Pick;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// The first button from the top that shares its row with no other. `None` if all share one.
    pub furthest_up: Option<Move>,
    /// The same, from the left.
    pub furthest_left: Option<Move>,
    /// Corners, five for the centre, edges.
    pub cell_kinds: Pick,
    /// Red if every button has a neighbour at its side, blue if diagonals make it so, else yellow.
    pub adjacency: Color,
}

static ALL: [Layout; 9 * 9 * 9] = {
    let mut all = [Layout::work_out([0; 3]); 9 * 9 * 9];
    let mut index = 0;
    while index < 9 * 9 * 9 {
        all[index as usize] = Layout::work_out([index / 81, index / 9 % 9, index % 9]);
        index += 1;
    }
    all
};

impl Layout {
    pub fn of([rock, paper, scissors]: [Position; 3]) -> &'static Self {
        &ALL[81 * rock.index() + 9 * paper.index() + scissors.index()]
    }

    const fn work_out([a, b, c]: [i16; 3]) -> Self {
        let mut cell_kinds = [0; 3];
        count_cell(&mut cell_kinds, a);
        count_cell(&mut cell_kinds, b);
        count_cell(&mut cell_kinds, c);
        let squares = [distance_squared(a, b), distance_squared(a, c), distance_squared(b, c)];
        Self {
            furthest_up: furthest([a / 3, b / 3, c / 3]),
            furthest_left: furthest([a % 3, b % 3, c % 3]),
            cell_kinds: Pick(cell_kinds),
            adjacency: match (each_touches(squares, 1), each_touches(squares, 2)) {
                (true, _) => Color::Red,
                (false, true) => Color::Blue,
                (false, false) => Color::Yellow,
            },
        }
    }
}

/// The odd one out, or else the least: Pick RYB, upside down.
const fn furthest([rock, paper, scissors]: [i16; 3]) -> Option<Move> {
    match Pick([-rock, -paper, -scissors]).picked() {
        [true, false, false] => Some(Move::Rock),
        [false, true, false] => Some(Move::Paper),
        [false, false, true] => Some(Move::Scissors),
        _ => None,
    }
}

const fn count_cell([corners, centre, edges]: &mut [i16; 3], cell: i16) {
    match cell {
        4 => *centre += 5,
        0 | 2 | 6 | 8 => *corners += 1,
        _ => *edges += 1,
    }
}

const fn distance_squared(one: i16, other: i16) -> i16 {
    (one / 3 - other / 3).pow(2) + (one % 3 - other % 3).pow(2)
}

/// Among three buttons, each has a neighbour exactly when two of the pairs touch.
const fn each_touches([a, b, c]: [i16; 3], reach: i16) -> bool {
    (a <= reach) as u8 + (b <= reach) as u8 + (c <= reach) as u8 >= 2
}
