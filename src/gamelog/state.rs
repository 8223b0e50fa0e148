//! What the lines add up to. A mission is one visit to the bomb room, which the game calls a round.

use std::collections::BTreeMap;

use super::bombs::Bombs;
use super::line::{Ending, Line};
use super::module::{ModuleLine, Stage};
use crate::rules::{self, Board, Button, ByMove, Edgework, Move, ROUNDS, Ruleset};

/// Twice what the engine holds. In an endless mission, the oldest make room.
const MAX_MODULES: usize = 2048;

/// Identifies a module in the log. A bomb is named by its serial.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub bomb: String,
    pub number: u32,
}

/// What a line was about.
#[derive(Debug)]
pub enum Event {
    /// More is known of the bomb at this place in the order in which the mission's bombs were built.
    Edgework(usize),
    Module(Name, ModuleEvent),
    Ending(Ending),
    /// The game has moved on from the mission.
    MissionLeft,
}

#[derive(Clone, Copy, Debug)]
pub enum ModuleEvent {
    /// It has logged a button, a stage of its working, or its answer.
    Described,
    Started,
    /// With the button that was held.
    Checked(Option<Move>),
    Struck,
    Solved,
}

/// What a module logs of itself as it starts up.
#[derive(Clone, Default)]
pub struct LoggedModule {
    buttons: ByMove<Button>,
    pub working: BTreeMap<Stage, String>,
    pub answer: Option<[Move; ROUNDS]>,
}

#[derive(Default)]
struct Entry {
    logged: LoggedModule,
    /// The name of its bomb, once that is known.
    bomb: Option<String>,
    /// Its bomb's place, unless no bomb fits the module.
    place: Option<usize>,
    /// It has logged a check since the mission ended.
    has_outlived_bomb: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Loading,
    UnderWay,
    Over,
}

/// The mission that the log is at.
#[derive(Default)]
pub struct GameLog {
    phase: Phase,
    /// Every bomb, with or without a module.
    built: Bombs,
    /// By their numbers.
    modules: BTreeMap<u32, Entry>,
}

impl GameLog {
    /// Reads one line of text. A line that is not recognised gives no events.
    pub fn read_text(&mut self, text: &str) -> Vec<Event> {
        match super::line::parse(text) {
            Some((line, _)) => self.read(line),
            None => Vec::new(),
        }
    }

    fn read(&mut self, line: Line) -> Vec<Event> {
        match line {
            Line::BombBegins => {
                self.built.begin();
                Vec::new()
            }
            Line::Serial(serial) => {
                self.built.set_serial(serial);
                Vec::new()
            }
            Line::Widget(widget, owner) => {
                self.built.add_widget(&widget, owner).into_iter().map(Event::Edgework).collect()
            }
            Line::Module(number, line) => self.read_module(number, line).into_iter().collect(),
            Line::MissionStarts => {
                self.phase = Phase::UnderWay;
                Vec::new()
            }
            Line::Ending(ending) => {
                if ending != Ending::Win {
                    self.phase = Phase::Over;
                }
                vec![Event::Ending(ending)]
            }
            Line::Reset => {
                *self = Self::default();
                vec![Event::MissionLeft]
            }
        }
    }

    pub fn module(&self, number: u32) -> Option<&LoggedModule> {
        Some(&self.modules.get(&number)?.logged)
    }

    /// The place of a module's bomb, in the order in which the bombs were built.
    pub fn place_of(&self, number: u32) -> Option<usize> {
        self.modules.get(&number)?.place
    }

    pub fn edgework(&self, place: usize) -> Edgework {
        self.built.edgework(place)
    }

    pub fn has_one_bomb(&self) -> bool {
        self.built.count() == 1
    }

    /// Whether a mission is being played that has no Roshambo.
    pub fn lacks_module(&self) -> bool {
        self.phase == Phase::UnderWay && self.modules.is_empty()
    }

    fn read_module(&mut self, number: u32, line: ModuleLine) -> Option<Event> {
        self.built.end_generating();
        if self.modules.len() == MAX_MODULES && !self.modules.contains_key(&number) {
            self.modules.pop_first();
        }
        let entry = self.modules.entry(number).or_default();
        let event = entry.logged.read(line);
        if entry.bomb.is_none() {
            entry.find_bomb(number, &self.built);
        }
        // A fanfare plays on while the room fades. What a check decides by then counts for nothing.
        if self.phase == Phase::Over && matches!(event, ModuleEvent::Checked(_)) {
            entry.has_outlived_bomb = true;
        }
        if entry.has_outlived_bomb {
            return None;
        }
        Some(Event::Module(Name { bomb: entry.bomb.clone()?, number }, event))
    }
}

impl Entry {
    /// Finds the module's bomb by its seeding. If that fails and the module has logged its answer,
    /// it gets a bomb of its own.
    fn find_bomb(&mut self, number: u32, built: &Bombs) {
        let mut candidates = match self.logged.working.get(&Stage::Seeding) {
            Some(key) => built.with_key(key),
            None => Vec::new(),
        };
        // Two serials can give the same seeding, and then the answer may tell them apart.
        if candidates.len() > 1
            && let Some(answer) = self.logged.answer
        {
            candidates.retain(|&place| {
                let edgework = built.edgework(place);
                let moves = rules::solve(&edgework, self.logged.board(), Ruleset::Game).moves;
                moves.contains(&None) || moves == answer.map(Some)
            });
        }
        if let [place] = candidates[..] {
            self.bomb = built.edgework(place).serial.map(|serial| serial.to_string());
            self.place = Some(place);
        } else if self.logged.answer.is_some() {
            self.bomb = Some(format!("unknown-{number}"));
        }
    }
}

impl LoggedModule {
    pub fn board(&self) -> Board {
        Board::new(self.buttons).unwrap_or_default()
    }

    fn read(&mut self, line: ModuleLine) -> ModuleEvent {
        match line {
            ModuleLine::Button(gesture, button) => self.buttons[gesture] = button,
            ModuleLine::Working(stage, value) => _ = self.working.insert(stage, value),
            ModuleLine::Answer(moves) => self.answer = Some(moves),
            ModuleLine::Started => return ModuleEvent::Started,
            ModuleLine::Played(held) => return ModuleEvent::Checked(held),
            ModuleLine::Struck => return ModuleEvent::Struck,
            ModuleLine::Solved => return ModuleEvent::Solved,
        }
        ModuleEvent::Described
    }
}
