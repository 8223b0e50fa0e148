use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::value::RawValue;

use super::explain;
use super::options::rules_parser;
use super::output::{COULD_NOT_RUN, FELL_SHORT, complain};
use crate::engine::{Settings, solve_once};
use crate::notation::{printable, read_edgework};
use crate::wire::{
    self, ErrorCode, Failure, FramesPerSecond, Observation, Response, Rules, ServerMessage, Solve,
    TextOr,
};

const EXAMPLES: &str = r#"Examples:
  roshambo solve "5B 3H // *BOB // [Parallel, Serial] [RJ] // 2V5BQ9" --buttons "rock tl blue, paper tm red, scissors mr yellow"
  roshambo solve bomb.json --explain
  roshambo solve bomb.json --observed 5:rock
  roshambo solve --json < bombs.jsonl

Exits with 0 if every move is known, 1 if something is missing, and 2 if input cannot be read."#;

const MAX_FILE_BYTES: u64 = 256 << 20;
/// Sixteen times the longest message, for JSON that is spread out.
const MAX_BOMB_BYTES: usize = 1 << 20;
/// After this many, the file is hardly JSON at all.
const MAX_BROKEN: usize = 100;

/// Solve a bomb, with no daemon
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Edgework as people write it, bomb state as JSON, or a file of JSON or JSON Lines
    /// [default: standard input]
    bomb: Vec<String>,
    /// Each button's position and colour, such as "rock tl blue, paper B1 red, scissors middle right"
    #[arg(long, short)]
    buttons: Option<String>,
    /// After a strike: the round and the opponent's move that lit up, such as 5:rock. It lists the
    /// misreadings that would explain it
    #[arg(long, value_name = "ROUND:GESTURE", value_parser = observation)]
    observed: Vec<Observation>,
    /// Whose word counts where the module and its manual differ [default: game]
    #[arg(long, ignore_case = true, value_parser = rules_parser())]
    rules: Option<Rules>,
    /// The game's frame rate, for more exact timing
    #[arg(long)]
    fps: Option<FramesPerSecond>,
    /// The module's code in Twitch Plays, for a command that is ready to paste
    #[arg(long, default_value = "<code>", hide_default_value = true)]
    code: String,
    /// Show the key, the bracket and the Wizard's list
    #[arg(long)]
    explain: bool,
    /// Print one solution or error message per bomb, with the working
    #[arg(long)]
    json: bool,
}

fn observation(text: &str) -> anyhow::Result<Observation> {
    let (round, gesture) = text
        .trim()
        .split_once([':', '=', ' '])
        .context("expected a round and a gesture, such as 5:rock")?;
    let round: u8 = round.trim().parse().context("expected a round from 1 to 5")?;
    Ok(serde_json::from_value(serde_json::json!({"round": round, "opponent_move": gesture}))?)
}

/// One bomb of the input, and where it stands.
struct Item {
    place: String,
    bomb: Result<Solve, Failure>,
}

pub fn run(args: &Args) -> anyhow::Result<u8> {
    let mut out = anstream::stdout().lock();
    let (mut code, mut count) = (0, 0);
    for (name, text) in sources(args)? {
        for item in items(&name, &text) {
            if count > 0 && !args.json {
                writeln!(out)?;
            }
            code = code.max(report(&mut out, args, item)?);
            count += 1;
        }
    }
    ensure!(count > 0, "the input holds no bomb");
    Ok(code)
}

/// The texts to read, each with the name that errors give it.
fn sources(args: &Args) -> anyhow::Result<Vec<(String, String)>> {
    let words = &args.bomb;
    if words.is_empty() && io::stdin().is_terminal() {
        bail!("give the edgework, or a file. See roshambo solve --help");
    }
    if words.is_empty() || words == &["-"] {
        let text = read_text(io::stdin()).context("cannot read standard input")?;
        return Ok(vec![("standard input".into(), text)]);
    }
    let names_a_file = |word: &String| {
        let extension = Path::new(word).extension().unwrap_or_default().to_ascii_lowercase();
        ["json", "jsonl", "txt"].iter().any(|it| extension == *it) || Path::new(word).exists()
    };
    if !words.iter().all(names_a_file) {
        return Ok(vec![(String::new(), words.join(" "))]);
    }
    let read = |path: &String| {
        let text = std::fs::File::open(path).map_err(Into::into).and_then(read_text);
        Ok((path.clone(), text.with_context(|| format!("cannot read {path}"))?))
    };
    words.iter().map(read).collect()
}

fn read_text(input: impl Read) -> anyhow::Result<String> {
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(input);
    let text = io::read_to_string(decoded.take(MAX_FILE_BYTES + 1))?;
    ensure!(text.len() as u64 <= MAX_FILE_BYTES, "it is over {} MiB", MAX_FILE_BYTES >> 20);
    Ok(text)
}

fn items<'a>(name: &'a str, text: &'a str) -> Box<dyn Iterator<Item = Item> + 'a> {
    let opening: String = text.chars().filter(|it| !it.is_whitespace()).take(2).collect();
    if opening.is_empty() {
        return Box::new(std::iter::empty());
    }
    if opening == "[{" {
        return Box::new(json_items(name, text, text.trim().get(1..).unwrap_or(""), &[',', ']']));
    }
    // Braces also mark a port plate, as in `{DVI, RJ} 3B 2H`.
    let opens_a_plate = || {
        opening != "{\""
            && text.contains(char::is_alphabetic)
            && (!text.contains(':') || read_edgework(text).problems.is_empty())
    };
    if opening.starts_with('{') && !opens_a_plate() {
        return Box::new(json_items(name, text, text, &[]));
    }
    let edgework = Some(TextOr::Text(text.to_owned()));
    let bomb = Ok(Solve { edgework, ..Solve::default() });
    Box::new(std::iter::once(Item { place: name.to_owned(), bomb }))
}

/// Each JSON value of `rest`, a part of `text`, with white space or `separators` between them.
fn json_items<'a>(
    name: &'a str,
    text: &'a str,
    mut rest: &'a str,
    separators: &'a [char],
) -> impl Iterator<Item = Item> + 'a {
    let (mut line, mut counted, mut broken) = (1, 0, 0);
    let end = text.trim_end().len();
    rest = rest.trim_end();
    std::iter::from_fn(move || {
        // Files that were joined each bring their byte-order mark.
        rest = rest.trim_start_matches(|it: char| {
            it.is_whitespace() || it == '\u{feff}' || separators.contains(&it)
        });
        let start = end - rest.len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let window = &rest.as_bytes()[..rest.len().min(MAX_BOMB_BYTES)];
        let value = serde_json::Deserializer::from_slice(window).into_iter::<&RawValue>().next()?;
        let bomb = match value {
            Ok(value) => {
                rest = &rest[value.get().len()..];
                wire::decode_bomb(value.get())
            }
            Err(error) => {
                // In JSON Lines the next bomb starts a line; inside a spread-out value nothing does.
                let mut message = if error.is_eof() && window.len() < rest.len() {
                    "the JSON that starts here is not closed within 1 MiB, the limit for one bomb"
                        .to_owned()
                } else {
                    format!("the JSON that starts here is broken: {error} of it")
                };
                broken += 1;
                rest = rest.find("\n{").map_or("", |next| &rest[next..]);
                if broken == MAX_BROKEN && !std::mem::take(&mut rest).is_empty() {
                    message += ". That makes 100 broken bombs, so the rest is not read";
                }
                Err(Failure::new(ErrorCode::InvalidJson, "", message))
            }
        };
        let place = if name.is_empty() { String::new() } else { format!("{name}, line {line}") };
        Some(Item { place, bomb })
    })
}

fn report(out: &mut impl Write, args: &Args, item: Item) -> io::Result<u8> {
    let id = item.bomb.as_ref().ok().and_then(|bomb| bomb.id.clone());
    let mut typed = [("edgework", None), ("buttons", None)];
    let solved = item.bomb.and_then(|mut bomb| {
        bomb.buttons = args.buttons.clone().map(TextOr::Text).or(bomb.buttons);
        (bomb.fps, bomb.rules) = (args.fps.or(bomb.fps), args.rules.or(bomb.rules));
        if !args.observed.is_empty() {
            bomb.observed = Some(args.observed.clone());
        }
        (typed[0].1, typed[1].1) = (text_of(&bomb.edgework), text_of(&bomb.buttons));
        solve_once(bomb, Settings::default())
    });
    let code = match &solved {
        Ok(answer) if answer.missing.is_empty() => 0,
        Ok(_) => FELL_SHORT,
        Err(_) => COULD_NOT_RUN,
    };
    match solved {
        _ if args.json => {
            let body = solved.map_or_else(Response::Error, |it| Response::Solution(it.into()));
            writeln!(out, "{}", ServerMessage { body, id }.encode())?;
        }
        Ok(answer) => {
            explain::answer(out, &answer, printable(&args.code).trim_start_matches('!'))?;
            if let Some(working) = answer.working.as_ref().filter(|_| args.explain) {
                explain::working(out, working)?;
            }
        }
        Err(failure) => {
            let text =
                typed.iter().find(|(path, _)| *path == failure.path).and_then(|it| it.1.as_ref());
            let pointer = text.zip(failure.span).map(|(text, span)| point_at(text, span));
            let colon = if item.place.is_empty() { "" } else { ": " };
            complain(&anyhow!("{}{colon}{failure}{}", item.place, pointer.unwrap_or_default()));
        }
    }
    Ok(code)
}

fn text_of<T>(field: &Option<TextOr<T>>) -> Option<String> {
    if let Some(TextOr::Text(text)) = field { Some(text.clone()) } else { None }
}

/// Two more lines: the text around `span`, and carets beneath it.
fn point_at(text: &str, [start, end]: [usize; 2]) -> String {
    let from = start.saturating_sub(50);
    let flat = text.chars().map(|it| if it.is_control() { ' ' } else { it });
    let shown: String = flat.skip(from).take(90).collect();
    let carets = "^".repeat(end.saturating_sub(start).clamp(1, 40));
    format!("\n  {shown}\n  {}{carets}", " ".repeat(start - from))
}
