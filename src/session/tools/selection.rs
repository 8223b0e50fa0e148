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

/// `open` reads the recording from its start, which is done twice.
pub fn select<R: Read>(
    open: impl Fn() -> Result<Reader<R>, ReadError>,
    wanted: &Wanted,
) -> Result<Selection, ReadError> {
    let mut selection = Selection::default();
    let mut reader = open()?;
    let started_at = reader.header.started_at;
    walk(&mut reader, |moment| {
        for schedule in &moment.changed {
            if let Some(bomb) = moment.engine.bomb_named(&schedule.bomb)
                && wanted.takes(&bomb, moment.t, schedule.over)
            {
                selection.bombs.insert(bomb.number, bomb.began_at - started_at);
            }
        }
        if selection.bombs.len() > MAX_BOMBS {
            return Err(io::Error::other("a cut keeps at most 10,000 bombs"));
        }
        Ok(())
    })?;

    let mut missions = Missions::default();
    walk(&mut open()?, |moment| {
        let lines = missions.read(moment.input);
        for schedule in &moment.changed {
            let Ok(number) = schedule.module.as_str().parse() else { continue };
            let is_its_line = |logged: &MissionLine<'_>| matches!(logged.line, Line::Module(of, _) if of == number);
            if selection.has(&schedule.bomb, moment.engine) && lines.iter().any(is_its_line) {
                selection.logged.insert((missions.current, number));
            }
        }
        Ok(())
    })?;
    Ok(selection)
}
