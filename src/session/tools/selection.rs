//! Finds the bombs that a cut is to keep.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

use crate::engine::{Engine, Input};
use crate::fanfare::TimeSpan;
use crate::gamelog::{self, Line};
use crate::session::driver::walk;
use crate::session::format::reader::{ReadError, Reader};
use crate::wire::{Id, PastBomb};

/// Memory stays bounded, and a cut of more is hardly one.
const MAX_BOMBS: usize = 10_000;

pub enum Wanted {
    /// By its name or serial, in any letter case, or as `#3` by its number.
    Bomb(String),
    /// Those on which anything happens from one time to the other.
    Span(TimeSpan, TimeSpan),
}

#[derive(Default)]
pub struct Selection {
    /// When each began, by its number.
    pub bombs: BTreeMap<u64, TimeSpan>,
    /// Each module of the log that is on one of them, by its mission and its number.
    pub logged: BTreeSet<(u64, u32)>,
}

impl Selection {
    /// Whether the bomb that has this name just now is one of them.
    pub fn has(&self, name: &Id, engine: &Engine) -> bool {
        engine.bomb_named(name).is_some_and(|bomb| self.bombs.contains_key(&bomb.number))
    }
}

/// Counts the missions of the game's log.
#[derive(Default)]
pub struct Missions {
    pub current: u64,
}

pub struct MissionLine<'a> {
    pub line: Line,
    pub text: &'a String,
    /// A line that begins a mission belongs to the new one.
    pub mission: u64,
}

impl Missions {
    /// The lines of the log that an input has.
    pub fn read<'a>(&mut self, input: Input<'a>) -> Vec<MissionLine<'a>> {
        let texts = match input {
            Input::Log(lines) => lines,
            Input::Backlog { lines, .. } => {
                self.current += 1;
                lines
            }
            _ => &[],
        };
        let mut lines = Vec::new();
        for text in texts {
            let Some((line, _)) = gamelog::parse(text) else { continue };
            if line == Line::Reset {
                self.current += 1;
            }
            lines.push(MissionLine { line, text, mission: self.current });
        }
        lines
    }
}

impl Wanted {
    /// Whether a bomb is wanted because one of its modules changed at `t`.
    fn takes(&self, bomb: &PastBomb, t: TimeSpan, is_over: bool) -> bool {
        match self {
            // A bomb's end is no reason to keep it.
            Self::Span(from, to) => !is_over && (*from..=*to).contains(&t),
            Self::Bomb(wanted) => {
                let wanted = wanted.trim().to_lowercase();
                let is_wanted = |name: &str| name.to_lowercase() == wanted;
                is_wanted(bomb.bomb.as_str())
                    || is_wanted(&format!("#{}", bomb.number))
                    || bomb.serial.as_deref().is_some_and(is_wanted)
            }
        }
    }
}

pub fn select(mut reader: Reader<impl Read>, wanted: &Wanted) -> Result<Selection, ReadError> {
    let mut selection = Selection::default();
    let started_at = reader.header.started_at;
    let mut missions = Missions::default();
    // The log's modules on each bomb that is not wanted so far. Its serial may be yet to come.
    let mut others: BTreeMap<u64, BTreeSet<(u64, u32)>> = BTreeMap::new();
    walk(&mut reader, |moment| {
        let lines = missions.read(moment.input).into_iter();
        let numbers = BTreeSet::from_iter(lines.filter_map(|logged| match logged.line {
            Line::Module(number, _) => Some(number),
            _ => None,
        }));
        for schedule in &moment.changed {
            let Some(bomb) = moment.engine.bomb_named(&schedule.bomb) else { continue };
            if wanted.takes(&bomb, moment.t, schedule.over) {
                selection.bombs.insert(bomb.number, bomb.began_at - started_at);
            }
            let number = schedule.module.as_str().parse().ok().filter(|it| numbers.contains(it));
            let logged = number.map(|number| (missions.current, number));
            if selection.bombs.contains_key(&bomb.number) {
                selection.logged.extend(others.remove(&bomb.number).into_iter().flatten());
                selection.logged.extend(logged);
            } else if let Some(logged) = logged {
                others.entry(bomb.number).or_default().insert(logged);
            }
        }
        while others.len() > MAX_BOMBS {
            others.pop_first();
        }
        if selection.bombs.len() > MAX_BOMBS {
            return Err(io::Error::other("a cut keeps at most 10,000 bombs"));
        }
        Ok(())
    })?;
    Ok(selection)
}
