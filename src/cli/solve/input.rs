//! Finds the bombs in the arguments, in files or on standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::iter;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::value::RawValue;

use crate::notation::read_edgework;
use crate::wire::{self, ErrorCode, Failure, Solve, TextOr};

const MAX_FILE_BYTES: u64 = 256 << 20;
/// Sixteen times the longest message, to leave room for indented JSON.
const MAX_BOMB_BYTES: usize = 1 << 20;
/// A file with this many broken bombs is probably not JSON at all.
const MAX_BROKEN_BOMBS: usize = 100;

/// A text that holds bombs.
pub struct Source {
    /// What errors call it. Empty for text that was given as arguments.
    name: String,
    text: String,
}

/// One bomb of the input.
pub struct InputBomb {
    /// Where it was found, such as `bombs.jsonl, line 3`. Empty if it was given as arguments.
    pub location: String,
    pub request: Result<Solve, Failure>,
}

/// Whether the command is `solve` with a `--`. Its text may then be a stranger's, and must not lead
/// to any file. Clap does not say whether it met a `--` with nothing after it.
pub fn takes_only_text() -> bool {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().is_some_and(|command| command == "solve")
        && arguments.any(|argument| argument == "--")
}

/// Reads standard input or the files that `arguments` name, or takes the arguments as the text.
pub fn read_sources(arguments: &[String]) -> anyhow::Result<Vec<Source>> {
    let as_text = || vec![Source { name: String::new(), text: arguments.join(" ") }];
    if takes_only_text() {
        return Ok(as_text());
    }
    if arguments.is_empty() && io::stdin().is_terminal() {
        bail!("give the edgework, or a file. See roshambo solve --help");
    }
    if arguments.is_empty() || arguments == ["-"] {
        let text = read_text(io::stdin()).context("cannot read standard input")?;
        return Ok(vec![Source { name: "standard input".into(), text }]);
    }
    if !arguments.iter().all(|argument| looks_like_a_file(argument)) {
        return Ok(as_text());
    }
    let mut sources = Vec::new();
    for path in arguments {
        let cannot_read = || format!("cannot read {path}");
        let file = File::open(path).with_context(cannot_read)?;
        let text = read_text(file).with_context(cannot_read)?;
        sources.push(Source { name: path.clone(), text });
    }
    Ok(sources)
}

fn looks_like_a_file(argument: &str) -> bool {
    let path = Path::new(argument);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    extension == "json" || extension == "jsonl" || extension == "txt" || path.exists()
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, as PowerShell writes it.
fn read_text(input: impl Read) -> anyhow::Result<String> {
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(input);
    let text = io::read_to_string(decoded.take(MAX_FILE_BYTES + 1))?;
    ensure!(text.len() as u64 <= MAX_FILE_BYTES, "it is over {} MiB", MAX_FILE_BYTES >> 20);
    Ok(text)
}

impl Source {
    /// The text is a JSON array of bombs, a series of JSON objects, or one bomb's typed edgework.
    pub fn bombs(&self) -> Box<dyn Iterator<Item = InputBomb> + '_> {
        let opening: String =
            self.text.chars().filter(|character| !character.is_whitespace()).take(2).collect();
        if opening.is_empty() {
            return Box::new(iter::empty());
        }
        if opening == "[{" {
            let after_bracket = self.text.trim().get(1..).unwrap_or("");
            return Box::new(JsonBombs::new(self, after_bracket, &[',', ']']));
        }
        if opening == "{\"" || (opening.starts_with('{') && !is_typed_edgework(&self.text)) {
            return Box::new(JsonBombs::new(self, &self.text, &[]));
        }
        let edgework = Some(TextOr::Text(self.text.clone()));
        let request = Ok(Solve { edgework, ..Solve::default() });
        Box::new(iter::once(InputBomb { location: self.name.clone(), request }))
    }
}

/// Tells edgework that starts with a port plate in braces, as in `{DVI, RJ} 3B 2H`, from bad JSON.
fn is_typed_edgework(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && (!text.contains(':') || read_edgework(text).problems.is_empty())
}

/// Reads one JSON value after another, and goes on after a broken one.
struct JsonBombs<'a> {
    source_name: &'a str,
    /// The source's text, without the white space at its end.
    text: &'a str,
    /// The end of `text` that has not been read yet.
    rest: &'a str,
    /// What may stand between two values, besides white space.
    separators: &'a [char],
    /// The number of the line that holds byte `line_counted_to` of `text`.
    line: usize,
    line_counted_to: usize,
    broken_bombs: usize,
}

impl<'a> JsonBombs<'a> {
    fn new(source: &'a Source, rest: &'a str, separators: &'a [char]) -> Self {
        Self {
            source_name: &source.name,
            text: source.text.trim_end(),
            rest: rest.trim_end(),
            separators,
            line: 1,
            line_counted_to: 0,
            broken_bombs: 0,
        }
    }

    fn skip_to_next_value(&mut self) {
        // Files that were concatenated each bring their byte-order mark.
        self.rest = self.rest.trim_start_matches(|character: char| {
            character.is_whitespace()
                || character == '\u{feff}'
                || self.separators.contains(&character)
        });
        let start = self.text.len() - self.rest.len();
        self.line += self.text[self.line_counted_to..start].matches('\n').count();
        self.line_counted_to = start;
    }

    /// Moves past the broken value at the start of `rest`, and says what is wrong with it.
    fn skip_broken_value(&mut self, error: &serde_json::Error) -> Failure {
        let mut message = if error.is_eof() && self.rest.len() > MAX_BOMB_BYTES {
            "the JSON that starts here is not closed within 1 MiB, the limit for one bomb"
                .to_owned()
        } else {
            format!("the JSON that starts here is broken: {error} of it")
        };
        // A brace at the very start of a line begins the next bomb, since nested ones are indented.
        self.rest = match self.rest.find("\n{") {
            Some(next_bomb) => &self.rest[next_bomb..],
            None => "",
        };
        self.broken_bombs += 1;
        if self.broken_bombs == MAX_BROKEN_BOMBS && !self.rest.is_empty() {
            self.rest = "";
            message += ". That makes 100 broken bombs, so the rest is not read";
        }
        Failure::new(ErrorCode::InvalidJson, "", message)
    }
}

impl Iterator for JsonBombs<'_> {
    type Item = InputBomb;

    fn next(&mut self) -> Option<InputBomb> {
        self.skip_to_next_value();
        let window = &self.rest.as_bytes()[..self.rest.len().min(MAX_BOMB_BYTES)];
        let mut values = serde_json::Deserializer::from_slice(window).into_iter::<&RawValue>();
        let request = match values.next()? {
            Ok(value) => {
                self.rest = &self.rest[value.get().len()..];
                wire::decode_bomb(value.get())
            }
            Err(error) => Err(self.skip_broken_value(&error)),
        };
        let location = if self.source_name.is_empty() {
            String::new()
        } else {
            format!("{}, line {}", self.source_name, self.line)
        };
        Some(InputBomb { location, request })
    }
}
