//! What goes into one step of the engine, and what comes out.

use serde::{Deserialize, Serialize};

use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{ClientId, LogState, Response, ServerMessage};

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
    /// The same, of a file that was just found. They replace all that came before.
    Backlog {
        lines: &'a [String],
        /// How long ago the file was last written.
        age: TimeSpan,
    },
    /// The game's log was found or lost.
    LogState(LogState),
    /// The file that is followed is plainly the wrong one, or no longer so.
    WrongLog(Option<WrongLog>),
    /// The deadline has come. Any other input also does what is due first.
    Tick,
}

/// A file that people take for the game's log.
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
    /// It was not asked for. A later push may make it needless, which a reply never is.
    pub is_push: bool,
}

#[derive(Debug, Default)]
pub struct Step {
    pub outputs: Vec<Output>,
    /// Lines for the person at the terminal.
    pub announcements: Vec<String>,
    /// When to send [`Input::Tick`].
    pub deadline: Option<Timestamp>,
}

impl Step {
    /// The reply, if its input was a request.
    pub fn reply(&self) -> Option<&Response> {
        self.outputs.iter().find(|it| !it.is_push).map(|it| &it.message.body)
    }
}
