//! How the program was started.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;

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
