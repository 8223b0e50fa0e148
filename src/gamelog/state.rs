//! What the lines add up to. A mission is one visit to the bomb room, which the game calls a round.

use std::collections::BTreeMap;

use super::bombs::Bombs;
use super::line::Line;
use super::module::{ModuleLine, Stage};
use crate::rules::{self, Board, Button, ByMove, Edgework, Move, ROUNDS, Ruleset};

/// Twice what the engine holds. Further modules of a mission are not read.
const MAX_MODULES: usize = 2048;

/// Identifies a module in the log. A bomb is named by its serial.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub bomb: String,
    pub number: u32,
}

/// What a line was about.
#[derive(Debug)]
pub enum Event {
    /// More is known of this bomb's edgework.
    Edgework(String),
    Module(Name, ModuleEvent),
}

#[derive(Clone, Copy, Debug)]
pub enum ModuleEvent {
    /// It has logged its seeding, which shows what bomb it is on, or its answer.
    Introduced,
    /// It has logged a button, or another stage of its working.
    Described,
    Started,
    Checked(Option<Check>),
    /// With the check that was lost.
    Struck(Option<Check>),
    Solved,
    /// Its bomb exploded, or its mission ended.
    Ended,
    /// The game has moved on from its mission.
    Left,
}

/// A check of a fanfare whose start was in the log.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// Counted from 0.
    pub round: usize,
    pub held: Option<Move>,
}

#[derive(Default)]
pub struct LoggedModule {
    /// The name of its bomb, once that is known.
    bomb: Option<String>,
    buttons: ByMove<Button>,
    /// What was held at each check of the fanfare that is playing.
    played: Option<Vec<Option<Move>>>,
    /// How many of those checks came before its bomb ended, if that was in mid-fanfare.
    checks_before_end: Option<usize>,
    pub working: BTreeMap<Stage, String>,
    pub answer: Option<[Move; ROUNDS]>,
    pub is_solved: bool,
}

/// A bomb on which a module was found.
struct LoggedBomb {
    edgework: Edgework,
    /// Its place among the bombs of the current mission.
    place: Option<usize>,
}

#[derive(Default)]
pub struct GameLog {
    /// Rises from one mission to the next.
    mission: u64,
    /// The current mission has started, and has not ended.
    is_under_way: bool,
    /// Whether any module has logged a line in the current mission.
    has_had_module: bool,
    /// Every bomb of the current mission, with or without a module.
    built: Bombs,
    /// The modules of the current mission, by their numbers.
    modules: BTreeMap<u32, LoggedModule>,
    /// The modules of earlier missions, until they are released.
    earlier: BTreeMap<Name, LoggedModule>,
    /// The bombs with a module, of any mission, until they are released.
    bombs: BTreeMap<String, LoggedBomb>,
}

impl GameLog {
    pub fn read(&mut self, line: Line) -> Vec<Event> {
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
                let places = self.built.add_widget(&widget, owner);
                places.into_iter().filter_map(|place| self.update_edgework(place)).collect()
            }
            Line::Module(number, line) => self.read_module(number, line),
            Line::MissionStarts => {
                self.is_under_way = true;
                Vec::new()
            }
            Line::MissionOver => {
                self.is_under_way = false;
                self.modules.values_mut().for_each(LoggedModule::note_end);
                self.event_for_each_module(ModuleEvent::Ended)
            }
            Line::Reset => self.reset(),
        }
    }

    /// Reads one line of text. A line that is not recognised gives no events.
    pub fn read_text(&mut self, text: &str) -> Vec<Event> {
        match super::line::parse(text) {
            Some((line, _)) => self.read(line),
            None => Vec::new(),
        }
    }

    /// Leaves the current mission, because the lines of a newly found file replace all before them.
    pub fn begin_backlog(&mut self) -> Vec<Event> {
        self.read(Line::Reset)
    }

    pub fn edgework(&self, bomb: &str) -> Option<&Edgework> {
        self.bombs.get(bomb).map(|bomb| &bomb.edgework)
    }

    pub fn module(&self, name: &Name) -> Option<&LoggedModule> {
        match self.modules.get(&name.number) {
            Some(current) if current.bomb.as_ref() == Some(&name.bomb) => Some(current),
            _ => self.earlier.get(name),
        }
    }

    /// The modules of the current mission.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.modules
            .iter()
            .filter_map(|(&number, module)| Some(Name { bomb: module.bomb.clone()?, number }))
    }

    /// Whether a mission is being played that has no Roshambo.
    pub const fn lacks_module(&self) -> bool {
        self.is_under_way && !self.has_had_module
    }

    pub const fn mission(&self) -> u64 {
        self.mission
    }

    /// A bomb's place among those of the current mission, in the order that they were built.
    pub fn place_of(&self, bomb: &str) -> Option<usize> {
        self.bombs.get(bomb)?.place
    }

    /// Forgets a bomb's modules and takes it out of the current mission, so it can be released.
    pub fn retire(&mut self, bomb: &str) {
        self.modules.retain(|_, module| module.bomb.as_deref() != Some(bomb));
        if let Some(bomb) = self.bombs.get_mut(bomb) {
            bomb.place = None;
        }
    }

    /// Forgets a module, unless it is of the current mission.
    pub fn release_module(&mut self, name: &Name) {
        self.earlier.remove(name);
    }

    /// Forgets a bomb, unless it is of the current mission.
    pub fn release_bomb(&mut self, bomb: &str) {
        if self.bombs.get(bomb).is_some_and(|bomb| bomb.place.is_none()) {
            self.bombs.remove(bomb);
        }
    }

    fn event_for_each_module(&self, event: ModuleEvent) -> Vec<Event> {
        self.names().map(|name| Event::Module(name, event)).collect()
    }

    fn reset(&mut self) -> Vec<Event> {
        let events = self.event_for_each_module(ModuleEvent::Left);
        for (number, module) in std::mem::take(&mut self.modules) {
            let Some(bomb) = module.bomb else { continue };
            // An old answer must not overrule whatever a client enters under this name next.
            let buttons_only = LoggedModule { buttons: module.buttons, ..LoggedModule::default() };
            self.earlier.insert(Name { bomb, number }, buttons_only);
        }
        for bomb in self.bombs.values_mut() {
            bomb.place = None;
        }
        self.built = Bombs::default();
        self.is_under_way = false;
        self.has_had_module = false;
        self.mission += 1;
        events
    }

    fn update_edgework(&mut self, place: usize) -> Option<Event> {
        let edgework = self.built.edgework(place);
        let name = edgework.serial?.to_string();
        let bomb = self.bombs.get_mut(&name)?;
        if bomb.place != Some(place) {
            return None;
        }
        bomb.edgework = edgework;
        Some(Event::Edgework(name))
    }

    fn read_module(&mut self, number: u32, line: ModuleLine) -> Vec<Event> {
        self.built.end_generating();
        self.has_had_module = true;
        if self.modules.len() == MAX_MODULES && !self.modules.contains_key(&number) {
            return Vec::new();
        }
        let mut module = self.modules.remove(&number).unwrap_or_default();
        let is_outcome = matches!(line, ModuleLine::Struck | ModuleLine::Solved);
        let is_void = is_outcome && module.has_outlived_bomb();
        let event = module.read(line);
        let needs_bomb = matches!(event, ModuleEvent::Introduced) && module.bomb.is_none();
        let edgework_event = if needs_bomb { self.assign_bomb(number, &mut module) } else { None };

        let mut events = Vec::new();
        if let Some(bomb) = module.bomb.clone()
            && !is_void
        {
            events.push(Event::Module(Name { bomb, number }, event));
        }
        events.extend(edgework_event);
        self.modules.insert(number, module);
        events
    }

    /// Finds a module's bomb by its seeding. If that fails and the module has logged its answer,
    /// it gets a bomb of its own. Returns an event if this is the first module found on the bomb.
    fn assign_bomb(&mut self, number: u32, module: &mut LoggedModule) -> Option<Event> {
        let mut candidates = match module.working.get(&Stage::Seeding) {
            Some(key) => self.built.with_key(key),
            None => Vec::new(),
        };
        // Two serials can give the same seeding, and then the answer may tell them apart.
        if candidates.len() > 1 {
            let answer = module.answer?.map(Some);
            candidates.retain(|&place| {
                let edgework = self.built.edgework(place);
                let moves = rules::solve(&edgework, module.board(), Ruleset::Game).moves;
                moves.contains(&None) || moves == answer
            });
        }
        let [place] = candidates[..] else {
            if module.answer.is_some() {
                module.bomb = Some(format!("unknown-{number}"));
            }
            return None;
        };

        let edgework = self.built.edgework(place);
        let name = edgework.serial?.to_string();
        let is_new = self.place_of(&name) != Some(place);
        module.bomb = Some(name.clone());
        self.bombs.insert(name.clone(), LoggedBomb { edgework, place: Some(place) });
        if is_new { Some(Event::Edgework(name)) } else { None }
    }
}

impl LoggedModule {
    pub fn board(&self) -> Board {
        Board::new(self.buttons).unwrap_or_default()
    }

    /// Whether the log has shown the start of a fanfare, and not yet its end.
    pub const fn is_in_run(&self) -> bool {
        self.played.is_some()
    }

    /// The latest check of that fanfare.
    pub fn last_check(&self) -> Option<Check> {
        let played = self.played.as_ref()?;
        let held = *played.last()?;
        Some(Check { round: played.len() - 1, held })
    }

    fn note_end(&mut self) {
        if self.checks_before_end.is_none() {
            self.checks_before_end = self.played.as_ref().map(Vec::len);
        }
    }

    /// A fanfare plays on while the room fades. What a check decides by then counts for nothing.
    fn has_outlived_bomb(&self) -> bool {
        let checks = self.played.as_ref().map_or(0, Vec::len);
        self.checks_before_end.is_some_and(|before| checks > before)
    }

    fn read(&mut self, line: ModuleLine) -> ModuleEvent {
        match line {
            ModuleLine::Button(gesture, button) => {
                self.buttons[gesture] = button;
                ModuleEvent::Described
            }
            ModuleLine::Working(stage, value) => {
                self.working.insert(stage, value);
                if stage == Stage::Seeding {
                    ModuleEvent::Introduced
                } else {
                    ModuleEvent::Described
                }
            }
            ModuleLine::Answer(moves) => {
                self.answer = Some(moves);
                self.is_solved = false;
                ModuleEvent::Introduced
            }
            ModuleLine::Started => {
                self.played = Some(Vec::new());
                self.checks_before_end = None;
                ModuleEvent::Started
            }
            ModuleLine::Played(held) => {
                if let Some(played) = &mut self.played {
                    // A check after the fifth replaces the fifth.
                    played.truncate(ROUNDS - 1);
                    played.push(held);
                }
                ModuleEvent::Checked(self.last_check())
            }
            ModuleLine::Struck => {
                let lost = self.last_check();
                self.played = None;
                ModuleEvent::Struck(lost)
            }
            ModuleLine::Solved => {
                self.is_solved = true;
                self.played = None;
                ModuleEvent::Solved
            }
        }
    }
}
