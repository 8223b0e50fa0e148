//! The game's log: its lines, and the bombs, modules and events that they add up to.

mod bombs;
mod line;
mod module;
mod scanner;
mod state;
mod widgets;

pub use self::line::{Ending, Line, parse};
pub use self::module::{ModuleLine, Stage};
pub use self::scanner::Scanner;
pub use self::state::{Event, GameLog, LoggedModule, ModuleEvent, Name};

#[cfg(test)]
mod tests;
