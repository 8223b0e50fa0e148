//! Finds the bombs that a cut is to keep.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use crate::fanfare::TimeSpan;
use crate::gamelog::{self, Line};
use crate::session::driver::walk;
use crate::session::format::lines::InputLine;
use crate::session::format::reader::{ReadError, Reader};
use crate::wire::PastBomb;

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

/// Counts the missions of the game's log.
#[derive(Default)]
pub struct Missions {
    pub current: u64,
}

impl Missions {
    /// The lines of an input, each with its text and the mission that it ends in.
    pub fn read<'a>(&mut self, input: &'a InputLine) -> Vec<(Line, &'a String, u64)> {
        self.current += u64::from(input.backlog);
        let parsed =
            input.lines.iter().flatten().filter_map(|text| Some((gamelog::parse(text)?.0, text)));
        Vec::from_iter(parsed.map(|(line, text)| {
            self.current += u64::from(line == Line::Reset);
            (line, text, self.current)
        }))
    }
}

impl Wanted {
    fn takes(&self, bomb: &PastBomb, t: TimeSpan) -> bool {
        match self {
            Self::Span(from, to) => (*from..=*to).contains(&t),
            Self::Bomb(name) => {
                let names = [
                    Some(bomb.bomb.as_str()),
                    bomb.serial.as_deref(),
                    Some(&format!("#{}", bomb.number)),
                ];
                names
                    .into_iter()
                    .flatten()
                    .any(|it| it.to_lowercase() == name.trim().to_lowercase())
            }
        }
    }
}

/// `open` reads the recording from its start, which is done twice.
pub fn select<R: Read>(
    open: impl Fn() -> Result<Reader<R>, ReadError>,
    wanted: &Wanted,
) -> Result<Selection, ReadError> {
    let (mut selection, mut missions, mut reader) =
        (Selection::default(), Missions::default(), open()?);
    let started_at = reader.header.started_at;
    walk(&mut reader, |moment| {
        // A bomb's end is no reason to keep it.
        let changed = moment.schedules().filter(|it| !it.over || matches!(wanted, Wanted::Bomb(_)));
        for bomb in changed
            .filter_map(|it| moment.engine.history().latest(&it.bomb))
            .filter(|it| wanted.takes(it, moment.t))
        {
            selection.bombs.insert(bomb.number, bomb.began_at - started_at);
        }
        if selection.bombs.len() > MAX_BOMBS {
            Err(std::io::Error::other("a cut keeps at most 10,000 bombs"))
        } else {
            Ok(())
        }
    })?;
    walk(&mut open()?, |moment| {
        let lines = moment.input().map(|it| missions.read(it)).unwrap_or_default();
        let has_spoken = |number: &u32| {
            lines.iter().any(|it| matches!(it.0, Line::Module(it, _) if it == *number))
        };
        for schedule in moment.schedules() {
            let is_kept = moment
                .engine
                .history()
                .latest(&schedule.bomb)
                .is_some_and(|it| selection.bombs.contains_key(&it.number));
            let number =
                schedule.module.as_str().parse().ok().filter(|it| is_kept && has_spoken(it));
            selection.logged.extend(number.map(|it| (missions.current, it)));
        }
        Ok(())
    })?;
    Ok(selection)
}
