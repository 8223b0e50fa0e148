//! Styles, exit codes and errors, alike for every command.

use std::io::Write;

use anstyle::{AnsiColor, Style};

use crate::notation::printable;

pub const BOLD: Style = Style::new().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

/// The exit code of a command that ran, but found a difference or an incomplete answer.
pub const CHECK_FAILED: u8 = 1;
/// The exit code for wrong arguments, unreadable input and any other error.
pub const COULD_NOT_RUN: u8 = 2;

pub fn print_error(error: &anyhow::Error) {
    let message = format!("{error:#}");
    let lines: Vec<_> = message.split('\n').map(printable).collect();
    _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", lines.join("\n"));
}
