//! How the program was started, and what a player's second start does.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use tokio::time::timeout;

use super::signals::runtime;
use crate::client::Connection;

const HELLO_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// With no arguments in a terminal, as after a double-click.
    Clicked,
    /// With no more than `--open` and `--port`, so a daemon that is already running is as good as a new one.
    Shortcut,
    /// With other options of `serve`, but without that word.
    Options,
    /// With a command such as `serve`, or with `--help` or `--version`.
    Command,
}

impl Start {
    pub fn of(arguments: &[OsString]) -> Self {
        let words: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
        let has_only_shortcut_options = words
            .iter()
            .filter(|word| word.starts_with('-'))
            .all(|option| option == "--open" || option.starts_with("--port"));
        match words.first() {
            None if io::stdout().is_terminal() => Self::Clicked,
            Some(first) if !first.starts_with("--") => Self::Command,
            Some(first) if first == "--help" || first == "--version" => Self::Command,
            _ if has_only_shortcut_options => Self::Shortcut,
            _ => Self::Options,
        }
    }
}

/// A file that is dropped on the program becomes its only argument, with its whole path.
pub fn is_dropped_file(arguments: &[OsString]) -> bool {
    matches!(arguments, [_, file] if Path::new(file).is_absolute())
}

/// Whether the port is held by a daemon that follows the game. A demo's bombs would mislead a player.
pub fn has_following_daemon(port: u16) -> io::Result<bool> {
    let hello = runtime()?.block_on(async { timeout(HELLO_TIMEOUT, read_hello(port)).await });
    match hello {
        Ok(Ok(hello)) => Ok(hello["log"] == "following" || hello["log"] == "waiting"),
        _ => Ok(false),
    }
}

async fn read_hello(port: u16) -> anyhow::Result<Value> {
    let mut connection = Connection::open(&format!("ws://127.0.0.1:{port}/ws")).await?;
    let hello = connection.receive().await?;
    connection.close().await;
    Ok(hello)
}
