//! What goes into one step of the engine, and what comes out.

use serde::{Deserialize, Serialize};

use super::run::event::{Event, Ignored};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::gamelog::Ending;
use crate::wire::{BombEnding, ClientId, LogState, ModuleName, Response, ServerMessage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input<'a> {
    Connected {
        client: ClientId,
        read_only: bool,
    },
    Text {
        client: ClientId,
        text: &'a str,
    },
    Disconnected {
        client: ClientId,
    },
    /// Recognised lines of the game's log. With none, it says that the file has grown.
    Log(&'a [String]),
    /// The recognised lines that a file held when it was found. They replace all earlier ones.
    Backlog {
        lines: &'a [String],
        /// How long ago the file was last written.
        age: TimeSpan,
    },
    /// The game's log was found or lost.
    LogState(LogState),
    /// The file that is followed is plainly the wrong one, or with `None`, no longer is.
    WrongLog(Option<WrongLog>),
    /// The deadline has come. Any other input also does what is due first.
    Tick,
}

/// A file that people mistake for the game's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum WrongLog {
    #[error(
        "this is ktane.log, which holds no mod output. Use output_log.txt (Windows) or Player.log"
    )]
    KtaneLog,
    #[error("this is a copy from the launch before. Use output_log.txt (Windows) or Player.log")]
    EarlierLaunch,
}

#[derive(Debug)]
pub struct Output {
    pub to: Vec<ClientId>,
    pub message: ServerMessage,
    /// It is not a reply. A later push can supersede a push, but a reply must always be delivered.
    pub is_push: bool,
}

/// Tells a module from all others, also from those that have had its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModuleKey {
    pub bomb: u64,
    pub module: u64,
}

/// One thing that an input said, with the module that the engine took it to be of.
#[derive(Debug)]
pub struct Statement {
    pub key: ModuleKey,
    pub name: ModuleName,
    pub content: Content,
}

#[derive(Clone, Copy, Debug)]
pub enum Content {
    Description {
        first_report: Option<bool>,
    },
    LoggedDescription,
    Event {
        event: Event,
        /// The attempt that the log has come to or, for a client's event, that the bridge has.
        attempt: u32,
        ignored: Option<Ignored>,
    },
    Ending(BombEnding),
    LoggedEnding {
        ending: Ending,
        is_only_bomb: bool,
    },
    Clear,
}

#[derive(Debug, Default)]
pub struct Step {
    pub outputs: Vec<Output>,
    /// Lines for the person at the terminal.
    pub announcements: Vec<String>,
    /// What the input said of each module.
    pub statements: Vec<Statement>,
    /// When to send [`Input::Tick`].
    pub deadline: Option<Timestamp>,
}

impl Step {
    /// The reply, if its input was a request.
    pub fn reply(&self) -> Option<&Response> {
        self.outputs.iter().find(|output| !output.is_push).map(|output| &output.message.body)
    }
}
