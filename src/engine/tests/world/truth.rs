//! How each module really stands, as the game's happenings come to pass.

use super::game::{Game, Happening};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Idle,
    /// With the round of its next check, which is 5 once all are won.
    Running(usize),
    Lost,
    Locked,
    Solved,
    /// Its bomb has ended, or its game has crashed.
    Gone,
}

pub struct Truth {
    /// For each module, the stages that it has been in, each with the happening that began it.
    stages: Vec<Vec<(usize, Stage)>>,
    /// The place of the last happening.
    pub latest: usize,
}

impl Truth {
    pub fn new(game: &Game) -> Self {
        Self { stages: vec![Vec::new(); game.modules.len()], latest: 0 }
    }

    pub fn apply(&mut self, game: &Game, place: usize) {
        self.latest = place;
        let (mut modules, stage) = match game.happenings[place].1 {
            Happening::BombBuilt(bomb) => (game.bombs[bomb].modules.clone(), Stage::Idle),
            Happening::Started(module) => (vec![module], Stage::Running(0)),
            Happening::Checked { module, round, held } => {
                let is_won = held == Some(game.modules[module].answer[round]);
                (vec![module], if is_won { Stage::Running(round + 1) } else { Stage::Lost })
            }
            Happening::Struck(module) => (vec![module], Stage::Locked),
            Happening::LockoutEnded(module) => (vec![module], Stage::Idle),
            Happening::Solved(module) => (vec![module], Stage::Solved),
            Happening::Defused(bomb) => (game.bombs[bomb].modules.clone(), Stage::Gone),
            Happening::Exploded | Happening::MissionEnded | Happening::Crashed => {
                (Vec::from_iter(self.built()), Stage::Gone)
            }
            _ => return,
        };
        modules.retain(|&it| self.now(it) != Some(Stage::Gone));
        for module in modules {
            self.stages[module].push((place, stage));
        }
    }

    pub fn built(&self) -> impl Iterator<Item = usize> {
        (0..self.stages.len()).filter(|&it| self.now(it).is_some())
    }

    /// `None` until it is built.
    pub fn now(&self, module: usize) -> Option<Stage> {
        self.stages[module].last().map(|it| it.1)
    }

    /// Its stage after a happening and all its later ones, each with the happening that began it.
    pub fn since(&self, module: usize, happening: usize) -> &[(usize, Stage)] {
        let stages = &self.stages[module];
        &stages[stages.iter().rposition(|it| it.0 <= happening).unwrap_or(0)..]
    }
}
