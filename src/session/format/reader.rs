//! Reads a recording one input at a time, with its results.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::lines::{
    CutShortLine, DeadlineLine, EndLine, ExpectLine, Expectation, FORMAT, Header, InputLine,
    MAX_TIME, NoteLine, OutputLine, VERSION,
};
use super::release::upgrade;
use crate::fanfare::TimeSpan;
use crate::wire::{ClientId, read_json};

/// Above the largest snapshot that the daemon can send.
const MAX_LINE_BYTES: u64 = 256 << 20;
/// Twice what a snapshot of every module has. Each takes far more memory than its text.
const MAX_VALUES_PER_LINE: usize = 1_000_000;
/// A step of the engine has far fewer lines, and memory stays bounded.
const MAX_LINES_PER_STEP: usize = 20_000;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(
        "it is no recording: its first line should be {{\"format\":\"{FORMAT}\",\"version\":{VERSION}}}"
    )]
    NotARecording,
    #[error(
        "it is in format version {0}, and this roshambo reads up to version {VERSION}; update roshambo"
    )]
    NewerVersion(u64),
    #[error("line {line} is damaged: {why}")]
    Damaged { line: u64, why: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Where something stands in the file, and how it is written there.
#[derive(Clone, Debug, Default)]
pub struct SourceLine {
    pub line: u64,
    pub text: String,
}

#[derive(Debug)]
pub enum Item {
    Step(RecordedStep),
    Expect(SourceLine, Expectation),
    Note(SourceLine),
}

#[derive(Debug)]
pub struct RecordedStep {
    pub source: SourceLine,
    pub input: InputLine,
    pub outputs: Vec<RecordedOutput>,
    /// The `t` of the deadline that stands after this step.
    pub deadline: Option<TimeSpan>,
    /// False for the last step of a file that was cut: some of its results may be lost.
    pub is_whole: bool,
}

#[derive(Debug)]
pub struct RecordedOutput {
    pub line: u64,
    pub to: Vec<ClientId>,
    /// As it was sent. This is what a replay is held to.
    pub text: String,
}

impl RecordedOutput {
    /// In today's form, whichever release sent it.
    pub fn message(&self) -> Value {
        let mut message = read_json(&self.text).unwrap_or_default();
        upgrade(&mut message);
        message
    }
}

/// What a file's last line says.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Complete,
    CutShort,
}

enum Parsed {
    Input(InputLine),
    Output(Vec<ClientId>, String),
    Deadline(Option<TimeSpan>),
    Expect(Expectation),
    Note,
    End(Ending),
}

pub struct Reader<R> {
    pub header: Header,
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The number of the line that was read last.
    line: u64,
    /// The step whose results are being read.
    open: Option<RecordedStep>,
    /// Expectations and notes that come after the open step.
    following: Vec<Item>,
    ready: VecDeque<Item>,
    latest_t: TimeSpan,
    deadline: Option<TimeSpan>,
    ending: Option<Ending>,
    step_bytes: u64,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Result<Self, ReadError> {
        let mut reader = Self::without_header(input);
        let first = reader.next_line()?.ok_or(ReadError::NotARecording)?;
        reader.header = header(&String::from_utf8_lossy(&first), reader.line)?;
        Ok(reader)
    }

    /// For lines that are read as those of a scenario.
    pub fn without_header(input: R) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            header: Header {
                outputs: false,
                ..Header::recording(Default::default(), Default::default())
            },
            input: BufReader::new(decoded),
            line: 0,
            open: None,
            following: Vec::new(),
            ready: VecDeque::new(),
            latest_t: TimeSpan::ZERO,
            deadline: None,
            ending: None,
            step_bytes: 0,
        }
    }

    /// Once everything is read: whether the session went on beyond what the file has.
    pub fn was_cut(&self) -> bool {
        match self.ending {
            Some(ending) => ending == Ending::CutShort,
            None => self.header.outputs || self.header.finished,
        }
    }

    /// Once everything is read: whether the file has less than was written to it.
    pub const fn is_truncated(&self) -> bool {
        self.header.finished && self.ending.is_none()
    }

    pub fn next_item(&mut self) -> Result<Option<Item>, ReadError> {
        while self.ready.is_empty() {
            let Some(bytes) = self.next_line()? else {
                self.close_step(!self.was_cut());
                break;
            };
            let line = self.line;
            let taken = match parse(&bytes) {
                Ok((parsed, text)) => self.take(parsed, text),
                // The daemon was killed while it wrote this line.
                Err(_) if !bytes.ends_with(b"\n") && self.ending.is_none() && self.was_cut() => {
                    Ok(())
                }
                Err(why) => Err(why),
            };
            taken.map_err(|why| ReadError::Damaged { line, why })?;
        }
        Ok(self.ready.pop_front())
    }

    /// The next line that is not blank, with its line break.
    fn next_line(&mut self) -> Result<Option<Vec<u8>>, ReadError> {
        let mut bytes = Vec::new();
        while bytes.trim_ascii().is_empty() {
            bytes.clear();
            self.line += 1;
            match (&mut self.input).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64 {
                0 => return Ok(None),
                MAX_LINE_BYTES => {
                    let why = format!("it is over {} MiB", MAX_LINE_BYTES >> 20);
                    return Err(ReadError::Damaged { line: self.line, why });
                }
                count => self.step_bytes += count,
            }
        }
        if bytes.len() > MAX_VALUES_PER_LINE && count_values(&bytes) > MAX_VALUES_PER_LINE {
            return Err(ReadError::Damaged {
                line: self.line,
                why: "it has over a million values".into(),
            });
        }
        Ok(Some(bytes))
    }

    fn take(&mut self, parsed: Parsed, text: &str) -> Result<(), String> {
        let line = self.line;
        let source = || SourceLine { line, text: text.to_owned() };
        match parsed {
            Parsed::Expect(expectation) => self.following.push(Item::Expect(source(), expectation)),
            Parsed::Note => self.following.push(Item::Note(source())),
            _ if self.ending.is_some() => {
                return Err("only expectations and notes may follow the end".into());
            }
            Parsed::End(ending) => {
                self.ending = Some(ending);
                self.close_step(true);
            }
            Parsed::Input(input) => {
                if input.t < self.latest_t {
                    return Err(format!(
                        "time goes back from {} to {}",
                        self.latest_t.millis(),
                        input.t.millis()
                    ));
                }
                self.latest_t = input.t;
                self.close_step(true);
                self.open = Some(RecordedStep {
                    source: source(),
                    input,
                    outputs: Vec::new(),
                    deadline: None,
                    is_whole: true,
                });
            }
            _ if !self.header.outputs => {
                return Err("the header does not say \"outputs\":true".into());
            }
            Parsed::Output(to, text) => {
                let step = self.open.as_mut().ok_or("an output must follow an input")?;
                step.outputs.push(RecordedOutput { line, to, text });
            }
            Parsed::Deadline(deadline) => self.deadline = deadline,
        }
        let outputs = self.open.as_ref().map_or(0, |step| step.outputs.len());
        if outputs + self.following.len() > MAX_LINES_PER_STEP {
            return Err(format!("more than {MAX_LINES_PER_STEP} lines follow one input"));
        }
        if self.step_bytes > MAX_LINE_BYTES {
            return Err(format!("more than {} MiB follow one input", MAX_LINE_BYTES >> 20));
        }
        Ok(())
    }

    fn close_step(&mut self, is_whole: bool) {
        self.step_bytes = 0;
        if let Some(step) = self.open.take() {
            let deadline = self.deadline;
            self.ready.push_back(Item::Step(RecordedStep { deadline, is_whole, ..step }));
        }
        self.ready.extend(self.following.drain(..));
    }
}

/// Roughly: what follows a comma or an opening bracket, outside of strings.
fn count_values(json: &[u8]) -> usize {
    let mut count = 0;
    let mut is_in_string = false;
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

fn header(text: &str, line: u64) -> Result<Header, ReadError> {
    let damaged = |why| ReadError::Damaged { line, why };
    if let Some(why) = layout_fault(text.trim()) {
        return Err(damaged(why.into()));
    }
    let value = match read_json(text) {
        Ok(value) if value["format"] == FORMAT => value,
        Err(error) if text.contains(FORMAT) => {
            return Err(damaged(describe(&error)));
        }
        _ => return Err(ReadError::NotARecording),
    };
    // The version comes first: a newer header may have fields that we would refuse.
    match value["version"].as_u64() {
        Some(newer) if newer > VERSION => return Err(ReadError::NewerVersion(newer)),
        Some(1..) => {}
        _ => return Err(damaged(format!("the header needs \"version\":{VERSION}"))),
    }
    let header = Header::deserialize(&value).map_err(|error| damaged(describe(&error)))?;
    if header.started_at.millis() > MAX_TIME {
        return Err(damaged("`started_at` is out of range".into()));
    }
    Ok(header)
}

/// What git or an editor has done to a line, if that is plain to see.
fn layout_fault(text: &str) -> Option<&'static str> {
    if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| text.starts_with(marker)) {
        return Some(
            "it is a marker of a merge conflict. Keep either side's lines, delete the markers, \
             and then run replay --bless",
        );
    }
    if text.ends_with(['{', '[']) {
        return Some(
            "the file is indented, but each object must be on one line. \
             Undo the formatting, as `jq -c . FILE` does",
        );
    }
    None
}

/// Returns the line's text too.
fn parse(bytes: &[u8]) -> Result<(Parsed, &str), String> {
    let text = str::from_utf8(bytes.trim_ascii()).map_err(|_| "it is not UTF-8")?;
    match layout_fault(text) {
        Some(why) => Err(why.into()),
        None => Ok((parse_json(text)?, text)),
    }
}

fn parse_json(text: &str) -> Result<Parsed, String> {
    fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
        serde_json::from_str(text).map_err(|error| describe(&error))
    }
    const KEYS: [&str; 8] = ["out", "in", "deadline", "expect", "note", "end", "cut_short", "t"];
    let kind = match text.split('"').nth(1) {
        // We write these keys first, so most lines need not be read twice to find their kind.
        Some("to") => Some("out"),
        Some("t") => Some("in"),
        _ => {
            let keys: BTreeMap<String, IgnoredAny> = read(text)?;
            KEYS.into_iter().find(|key| keys.contains_key(*key))
        }
    };
    match kind {
        Some("out") => {
            let output: OutputLine<&RawValue> = read(text)?;
            Ok(Parsed::Output(output.to, output.out.get().into()))
        }
        Some("in" | "t") => {
            let input: InputLine = read(text)?;
            match input.flaw() {
                Some(flaw) => Err(flaw.into()),
                None => Ok(Parsed::Input(input)),
            }
        }
        Some("deadline") => read(text).map(|line: DeadlineLine| Parsed::Deadline(line.deadline)),
        Some("expect") => {
            let line = read_json(text)
                .and_then(ExpectLine::deserialize)
                .map_err(|error| describe(&error))?;
            let names_nothing = !line.expect.absent && line.expect.fields.is_empty();
            if names_nothing {
                Err("an expectation names fields, or else says \"absent\":true".into())
            } else {
                Ok(Parsed::Expect(line.expect))
            }
        }
        Some("note") => read(text).map(|_: NoteLine| Parsed::Note),
        Some("end") if read::<EndLine>(text)?.end => Ok(Parsed::End(Ending::Complete)),
        Some("cut_short") if read::<CutShortLine>(text)?.cut_short => {
            Ok(Parsed::End(Ending::CutShort))
        }
        _ => {
            Err("expected an input, an output, a deadline, an expectation, a note or the end"
                .into())
        }
    }
}

/// Serde counts lines within our one line, which would only confuse.
fn describe(error: &serde_json::Error) -> String {
    error.to_string().replace(" at line 1 column ", " at column ").chars().take(400).collect()
}
