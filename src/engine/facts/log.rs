//! What is known of the game's log, besides what it says of each bomb and module.

use crate::engine::step::WrongLog;
use crate::fanfare::Timestamp;
use crate::gamelog::GameLog;

#[derive(Default)]
pub struct Log {
    /// The lines of the current mission.
    pub game: GameLog,
    /// Numbers the current mission. It rises from one to the next, across files too.
    pub mission: u64,
    /// The first mission of the present file. Each launch of the game begins a new file.
    pub first_mission: u64,
    /// From when the log counts as silent, unless it grows before then.
    pub silent_from: Timestamp,
    pub wrong: Option<WrongLog>,
}
