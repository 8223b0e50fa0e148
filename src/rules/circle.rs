//! Shapes on a circle: each beats the half of the others that follows it.

const MAX_SHAPES: usize = 101;
const MAX_NAME_CHARS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    First,
    Second,
    Tie,
}

/// Decides between two places on a circle of an odd number of `shapes`.
const fn resolve(shapes: usize, first: usize, second: usize) -> Winner {
    let steps_to_second = (second + shapes - first) % shapes;
    if steps_to_second == 0 {
        Winner::Tie
    } else if steps_to_second <= shapes / 2 {
        Winner::First
    } else {
        Winner::Second
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CircleError {
    #[error("a circle needs an odd number of shapes from 3 to {MAX_SHAPES}, not {0}")]
    Size(usize),
    #[error("{0:?} is on the circle twice; name each shape once")]
    Repeated(String),
    #[error("shape {0} needs a name of 1 to {MAX_NAME_CHARS} characters with no control codes")]
    Name(usize),
}

/// Named shapes, kept in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circle(Vec<String>);

impl Circle {
    pub fn new(names: &[impl AsRef<str>]) -> Result<Self, CircleError> {
        if names.len().is_multiple_of(2) || !(3..=MAX_SHAPES).contains(&names.len()) {
            return Err(CircleError::Size(names.len()));
        }
        let mut shapes = Vec::with_capacity(names.len());
        for name in names {
            let name = name.as_ref().trim().to_lowercase();
            let length = name.chars().count();
            if !(1..=MAX_NAME_CHARS).contains(&length) || name.contains(char::is_control) {
                return Err(CircleError::Name(shapes.len() + 1));
            }
            if shapes.contains(&name) {
                return Err(CircleError::Repeated(name));
            }
            shapes.push(name);
        }
        Ok(Self(shapes))
    }

    pub fn shapes(&self) -> &[String] {
        &self.0
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        let name = name.trim().to_lowercase();
        self.0.iter().position(|shape| *shape == name)
    }

    /// Decides between the shapes at two places, as [`Self::place_of`] gives them.
    pub fn duel(&self, first: usize, second: usize) -> Winner {
        resolve(self.0.len(), first, second)
    }
}

/// Rock-Paper-Scissors-Lizard-Spock.
impl Default for Circle {
    fn default() -> Self {
        Self(["rock", "scissors", "lizard", "paper", "spock"].map(String::from).to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A row per first shape: `1` where it wins, `2` where it loses.
    fn table(circle: &Circle, order: [&str; 5]) -> [String; 5] {
        let places = order.map(|name| circle.place_of(name).unwrap());
        let mark = |first, second| match circle.duel(first, second) {
            Winner::First => '1',
            Winner::Second => '2',
            Winner::Tie => '=',
        };
        places.map(|first| places.iter().map(|&second| mark(first, second)).collect())
    }

    #[test]
    fn the_built_in_circle_is_the_real_game() {
        assert_eq!(
            table(&Circle::default(), ["rock", "paper", "scissors", "lizard", "spock"]),
            ["=2112", "1=221", "21=12", "212=1", "1212="]
        );
    }

    #[test]
    fn the_lessons_circle_gives_the_lessons_print() {
        let order = ["rock", "lizard", "scissors", "paper", "spock"];
        assert_eq!(
            table(&Circle::new(&order).unwrap(), order),
            ["=1122", "2=112", "22=11", "122=1", "1122="]
        );
    }

    #[test]
    fn every_shape_beats_half_of_the_others_on_any_odd_circle() {
        for shapes in (3..=MAX_SHAPES).step_by(2) {
            for first in 0..shapes {
                let beaten: Vec<_> = (0..shapes)
                    .filter(|&second| resolve(shapes, first, second) == Winner::First)
                    .collect();
                assert_eq!(beaten.len(), shapes / 2);
                assert!(beaten.iter().all(|&it| resolve(shapes, it, first) == Winner::Second));
            }
        }
    }

    #[test]
    fn unfair_circles_are_refused() {
        let numbered = |count: usize| (0..count).map(|it| it.to_string()).collect::<Vec<_>>();
        for count in [0, 1, 2, 4, 103] {
            assert_eq!(Circle::new(&numbered(count)), Err(CircleError::Size(count)));
        }
        assert!(Circle::new(&numbered(MAX_SHAPES)).is_ok());
        assert_eq!(Circle::new(&["a", "b", " A"]), Err(CircleError::Repeated("a".into())));
        for name in [" ", "\u{1b}[2J", &"x".repeat(33)] {
            assert_eq!(Circle::new(&["a", name, "c"]), Err(CircleError::Name(2)));
        }
    }
}
