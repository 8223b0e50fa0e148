//! Arguments and printing, a file per command.

mod cut;
mod demo;
mod duel;
mod explain;
mod files;
mod host;
mod import;
mod options;
mod output;
mod record;
mod replay;
mod serve;
mod show;
mod signals;
mod solve;
mod start;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::output::{COULD_NOT_RUN, print_error};
use self::start::{Start, is_dropped_file};

const EXAMPLES: &str = "\
Examples:
  roshambo                     Follow the game, record it, and open the console
  roshambo --port 8000 --open  The same, with any option of serve
  roshambo demo --open         See it work, with no game
  roshambo solve bomb.json     Solve one bomb
  roshambo duel lizard spock   Settle an argument";

/// Solves the Roshambo module of Keep Talking and Nobody Explodes, and tells overlays when to hold
/// what.
#[derive(Parser)]
#[command(name = "roshambo", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Args),
    Solve(solve::Args),
    Demo(demo::Args),
    Replay(replay::Args),
    Show(show::Args),
    Cut(cut::Args),
    Import(import::Args),
    Duel(duel::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  roshambo completions powershell >> $PROFILE")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the `roshambo` command with the arguments of this process.
pub fn run() -> ExitCode {
    // A Windows shell leaves it to the program to expand wildcards.
    let mut arguments: Vec<OsString> = wild::args_os().collect();
    let start = Start::of(arguments.get(1..).unwrap_or_default());
    let is_file_drop = start == Start::Command && is_dropped_file(&arguments);
    if start != Start::Command {
        // The word `serve` was left out. Put it in after the program's name.
        let program_name = ..arguments.len().min(1);
        arguments.splice(program_name, ["roshambo".into(), "serve".into()]);
    }

    let code = match Cli::try_parse_from(arguments) {
        Ok(cli) => exit_code(dispatch(cli.command, start)),
        Err(usage) => print_usage(&usage, is_file_drop),
    };

    // After a double-click, or from a shortcut, the window would close with the error in it.
    let has_own_window = start != Start::Command || is_file_drop;
    if code != 0 && has_own_window && io::stdin().is_terminal() {
        _ = write!(io::stderr(), "Press Enter to close.");
        _ = io::stdin().read_line(&mut String::new());
    }
    code.into()
}

/// Prints a usage error, the help or the version, and returns the exit code.
fn print_usage(usage: &clap::Error, is_file_drop: bool) -> u8 {
    _ = usage.print();
    if is_file_drop {
        _ = writeln!(
            io::stderr(),
            "To follow that file as the game's log, put --follow before it."
        );
    }
    if usage.use_stderr() { COULD_NOT_RUN } else { 0 }
}

/// Returns a command's exit code, after printing its error if it has one.
fn exit_code(result: anyhow::Result<u8>) -> u8 {
    match result {
        Ok(code) => code,
        Err(error) if is_broken_pipe(&error) => 0,
        Err(error) => {
            print_error(&error);
            COULD_NOT_RUN
        }
    }
}

fn dispatch(command: Command, start: Start) -> anyhow::Result<u8> {
    match command {
        Command::Serve(args) => serve::run(args, start),
        Command::Solve(args) => solve::run(&args),
        Command::Demo(args) => demo::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Show(args) => show::run(&args),
        Command::Cut(args) => cut::run(args),
        Command::Import(args) => import::run(&args),
        Command::Duel(args) => duel::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "roshambo", &mut script);
            io::stdout().write_all(&script)?;
            Ok(0)
        }
    }
}

/// Only a bare IO error counts. One with context comes from a file or a socket, not from printing.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next().and_then(|cause| cause.downcast_ref::<io::Error>());
    outermost.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
