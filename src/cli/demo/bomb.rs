//! Bombs like those of the unmodded game.

use fastrand::Rng;

use crate::rules::{
    Board, Button, ByMove, Color, Edgework, Indicator, KnownPort, Move, Port, Position, ROUNDS,
    Ruleset, solve,
};

const WIDGETS: usize = 5;

pub struct Deal {
    pub edgework: Edgework,
    pub board: Board,
    /// What the simulated module accepts.
    pub answer: [Move; ROUNDS],
    /// The round in which the first attempt goes wrong, and whether by letting go.
    pub fumble: Option<(usize, bool)>,
    pub frame_seed: u64,
}

pub fn deal(random: &mut Rng, fumble_percent: u8) -> Deal {
    let (edgework, board) = (edgework(random), board(random));
    let moves = solve(&edgework, board, Ruleset::Game).moves;
    let slip = (random.usize(..ROUNDS), random.bool());
    Deal {
        answer: moves.map(|it| it.expect("a dealt bomb is complete")),
        edgework,
        board,
        fumble: (random.u8(..100) < fumble_percent).then_some(slip),
        frame_seed: random.u64(..),
    }
}

fn edgework(random: &mut Rng) -> Edgework {
    const CHARACTERS: &[u8] = b"ABCDEFGHIJKLMNPQRSTUVWXZ0123456789";
    let (letters, digits) = CHARACTERS.split_at(24);
    let places = [CHARACTERS, CHARACTERS, digits, letters, letters, digits];
    let serial: String = places.iter().map(|it| char::from(it[random.usize(..it.len())])).collect();

    let (mut holders, mut indicators, mut plates) = (Vec::new(), Vec::new(), Vec::new());
    let mut labels = Indicator::LABELS.to_vec();
    labels.retain(|&it| it != "NLL");
    random.shuffle(&mut labels);
    for label in &labels[..WIDGETS] {
        match random.u8(..3) {
            0 => holders.push(random.u8(1..=2)),
            1 => indicators.push(Indicator::new(label, random.u8(..10) < 6)),
            _ => {
                let family = if random.bool() { &KnownPort::WIDE[..] } else { &KnownPort::NARROW };
                plates.push(
                    family.iter().copied().filter(|_| random.bool()).map(Port::Known).collect(),
                );
            }
        }
    }
    Edgework {
        serial: serial.parse().ok(),
        battery_holders: Some(holders),
        indicators: Some(indicators),
        port_plates: Some(plates),
    }
}

fn board(random: &mut Rng) -> Board {
    let (mut positions, mut colors) = (Position::ALL, Color::ALL);
    random.shuffle(&mut positions);
    random.shuffle(&mut colors);
    let button = |it: usize| Button { position: Some(positions[it]), color: Some(colors[it]) };
    Board::new(ByMove::from_fn(|gesture| button(gesture as usize)))
        .expect("shuffled cells and colours are distinct")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deals_unmodded_bombs_by_seed() {
        let deals = |seed| {
            let mut random = Rng::with_seed(seed);
            (0..300).map(|_| deal(&mut random, 30)).collect::<Vec<_>>()
        };
        for (one, again) in deals(1).iter().zip(deals(1)) {
            assert_eq!(
                (&one.edgework, one.board, one.fumble),
                (&again.edgework, again.board, again.fumble)
            );
            let Edgework { serial, battery_holders, indicators, port_plates } = again.edgework;
            assert!(serial.is_some_and(|it| it.has_usual_shape() && !it.has_modded_letter()));
            assert_eq!(
                battery_holders.unwrap().len()
                    + indicators.unwrap().len()
                    + port_plates.unwrap().len(),
                5
            );
        }
        assert!((60..120).contains(&deals(2).iter().filter(|it| it.fumble.is_some()).count()));
    }
}
