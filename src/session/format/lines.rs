//! The lines of a recording. `protocol/recording.md` specifies them.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::release::{self, PLANNING};
use crate::engine::{Input, Settings, WrongLog};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{ClientId, FramesPerSecond, Id, LogState, MAX_MESSAGE_BYTES, ModuleName, Rules};

pub const FORMAT: &str = "roshambo-session";
pub const VERSION: u64 = 1;
/// The client through which a recording sees what is pushed. No real one has this number.
pub const WATCHER: ClientId = 0;
pub const WATCHER_INPUTS: [Input<'static>; 3] = [
    Input::Connected { client: WATCHER, read_only: false },
    Input::Text { client: WATCHER, text: r#"{"type":"identify","name":"recorder"}"# },
    Input::Text {
        client: WATCHER,
        text: r#"{"type":"subscribe","topics":["schedule","beat","active","outcome","cue"]}"#,
    },
];
/// Far beyond any real time, and far from overflow.
pub const MAX_TIME: u64 = 1 << 50;

macro_rules! lines {
    ($($line:item)+) => {$(
        #[derive(Debug, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        $line
    )+};
}

lines! {
    /// The first line.
    #[derive(Clone)]
    pub struct Header {
        #[cfg_attr(test, schemars(extend("const" = FORMAT)))]
        pub format: String,
        #[cfg_attr(test, schemars(extend("const" = VERSION)))]
        pub version: u64,
        /// The daemon's clock when `t` is 0.
        #[serde(default)]
        pub started_at: Timestamp,
        #[serde(default)]
        pub settings: RecordedSettings,
        /// Whether outputs are recorded. Without them, the file is a scenario.
        #[serde(default)]
        pub outputs: bool,
        /// A command wrote the file in one go, up to an `end` or `cut_short` line. If it has
        /// neither, part of it has been lost.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub finished: bool,
    }

    /// How the daemon was set up.
    #[derive(Clone)]
    #[serde(default)]
    pub struct RecordedSettings {
        pub rules: Rules,
        /// The frame rate of bombs that come with none.
        pub fps: Option<FramesPerSecond>,
        /// Stands for the release that made the outputs.
        pub planning: Option<String>,
    }

    /// One input to the engine.
    #[derive(Default)]
    pub struct InputLine {
        /// Milliseconds since `started_at`.
        pub t: TimeSpan,
        #[serde(rename = "in")]
        pub kind: InputKind,
        /// 1 if absent.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub client: Option<ClientId>,
        /// For `connect`.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub read_only: bool,
        /// For `disconnect`: the daemon closed the connection, and the client did not.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub closed: Option<Closed>,
        /// For `message`: the frame, as it came.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, schemars(with = "Option<Map<String, Value>>"))]
        pub message: Option<Box<RawValue>>,
        /// In place of `message`, for a frame that is not one JSON object on one line.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub text: Option<String>,
        /// For `log`: recognised lines of the game's log.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub lines: Option<Vec<String>>,
        /// For `log`: the lines were there before the file was followed.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub backlog: bool,
        /// For a backlog: how long before this the file was last written.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub age_ms: Option<TimeSpan>,
        /// For `wrong_log`: what the followed file is. Absent once it is no longer wrong.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub file: Option<WrongLog>,
        /// For `log_state`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub state: Option<LogState>,
    }

    /// What the daemon's close frame said.
    #[derive(Clone)]
    pub struct Closed {
        pub code: u16,
        pub reason: String,
    }

    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum InputKind {
        Connect,
        Message,
        Disconnect,
        Log,
        LogState,
        WrongLog,
        #[default]
        Tick,
    }

    /// One message that the input before it caused.
    #[cfg_attr(test, schemars(rename = "OutputLine", bound = ""))]
    pub struct OutputLine<M> {
        pub to: Vec<ClientId>,
        #[cfg_attr(test, schemars(with = "Map<String, Value>"))]
        pub out: M,
    }

    /// The input before it moved the engine's next deadline to this `t`, or removed it.
    pub struct DeadlineLine {
        #[serde(deserialize_with = "Option::deserialize")]
        #[cfg_attr(test, schemars(extend("type" = ["integer", "null"]), required))]
        pub deadline: Option<TimeSpan>,
    }

    /// What must hold at this point. Blessing never changes it.
    pub struct ExpectLine {
        pub expect: Expectation,
    }

    /// A comment.
    pub struct NoteLine {
        pub note: String,
    }

    /// The last line of a recording that is complete.
    pub struct EndLine {
        #[cfg_attr(test, schemars(extend("const" = true)))]
        pub end: bool,
    }

    /// In place of the end line, in a file that was made from a recording that had none.
    pub struct CutShortLine {
        #[cfg_attr(test, schemars(extend("const" = true)))]
        pub cut_short: bool,
    }
}

/// Fields that a module's schedule must have. Five are of other things: `reply` and `error` hold
/// fields of the reply to the last request, and `active`, `cue` and `tally` are those of a snapshot.
/// `{"between": [least, most]}` may stand for any number.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Expectation {
    /// `"1"` if absent, or any in a file for `--expect`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bomb: Option<Id>,
    /// `"1"` if absent, or any in a file for `--expect`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<Id>,
    /// The module must not exist.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

impl Expectation {
    pub fn of_module(name: ModuleName, fields: Value) -> Self {
        let fields = fields.as_object().cloned().unwrap_or_default();
        Self { bomb: Some(name.bomb), module: Some(name.module), absent: false, fields }
    }

    pub fn name(&self) -> ModuleName {
        ModuleName {
            bomb: self.bomb.clone().unwrap_or_default(),
            module: self.module.clone().unwrap_or_default(),
        }
    }
}

impl Default for RecordedSettings {
    fn default() -> Self {
        let Settings { rules, fps } = Settings::default();
        Self { rules, fps, planning: None }
    }
}

impl Header {
    pub fn recording(started_at: Timestamp, Settings { rules, fps }: Settings) -> Self {
        let settings = RecordedSettings { rules, fps, planning: Some(PLANNING.into()) };
        Self {
            format: FORMAT.into(),
            version: VERSION,
            started_at,
            settings,
            outputs: true,
            finished: false,
        }
    }

    /// For a file that is written in one go.
    pub fn finished(started_at: Timestamp, settings: Settings) -> Self {
        Self { finished: true, ..Self::recording(started_at, settings) }
    }

    pub const fn engine_settings(&self) -> Settings {
        Settings { rules: self.settings.rules, fps: self.settings.fps }
    }

    pub fn has_other_planning(&self) -> bool {
        self.settings.planning.as_deref() != Some(PLANNING)
    }

    /// The types of pushes and the codes of warnings on which the file is silent.
    pub fn unrecorded(&self) -> &'static [&'static str] {
        release::unrecorded(self.settings.planning.as_deref())
    }
}

impl InputLine {
    pub fn new(t: TimeSpan, input: Input<'_>) -> Self {
        let line = |kind, client| Self { t, kind, client, ..Self::default() };
        match input {
            Input::Connected { client, read_only } => {
                Self { read_only, ..line(InputKind::Connect, Some(client)) }
            }
            Input::Text { client, text } => {
                let is_one_line =
                    text.starts_with('{') && text.ends_with('}') && !text.contains(['\n', '\r']);
                let message =
                    if is_one_line { RawValue::from_string(text.into()).ok() } else { None };
                let text = if message.is_none() { Some(text.to_owned()) } else { None };
                Self { message, text, ..line(InputKind::Message, Some(client)) }
            }
            Input::Disconnected { client } => line(InputKind::Disconnect, Some(client)),
            Input::Log(lines) => Self { lines: Some(lines.to_vec()), ..line(InputKind::Log, None) },
            Input::Backlog { lines, age } => {
                Self { backlog: true, age_ms: Some(age), ..Self::new(t, Input::Log(lines)) }
            }
            Input::WrongLog(file) => Self { file, ..line(InputKind::WrongLog, None) },
            Input::LogState(state) => {
                Self { state: Some(state), ..line(InputKind::LogState, None) }
            }
            Input::Tick => line(InputKind::Tick, None),
        }
    }

    /// Why the fields do not fit the kind of input, if they don't.
    pub fn flaw(&self) -> Option<&'static str> {
        let frames = usize::from(self.message.is_some()) + usize::from(self.text.is_some());
        if frames != usize::from(self.kind == InputKind::Message) {
            Some("an input of kind message, and no other, has either `message` or `text`")
        } else if self.lines.is_some() != (self.kind == InputKind::Log) {
            Some("an input of kind log, and no other, has `lines`")
        } else if self.state.is_some() != (self.kind == InputKind::LogState) {
            Some("an input of kind log_state, and no other, has `state`")
        } else if self.frame().len() > MAX_MESSAGE_BYTES {
            Some("a message has at most 64 KiB")
        } else if self.t.millis() > MAX_TIME {
            Some("`t` is out of range")
        } else {
            None
        }
    }

    pub fn client(&self) -> ClientId {
        self.client.unwrap_or(1)
    }

    /// What the client sent, for an input of kind message.
    pub fn frame(&self) -> &str {
        self.message.as_deref().map(RawValue::get).or(self.text.as_deref()).unwrap_or_default()
    }

    pub fn input(&self) -> Input<'_> {
        let (client, lines) = (self.client(), self.lines.as_deref().unwrap_or_default());
        match self.kind {
            InputKind::Connect => Input::Connected { client, read_only: self.read_only },
            InputKind::Message => Input::Text { client, text: self.frame() },
            InputKind::Disconnect => Input::Disconnected { client },
            InputKind::Log if self.backlog => {
                Input::Backlog { lines, age: self.age_ms.unwrap_or_default() }
            }
            InputKind::Log => Input::Log(lines),
            InputKind::WrongLog => Input::WrongLog(self.file),
            InputKind::LogState => Input::LogState(self.state.unwrap_or_default()),
            InputKind::Tick => Input::Tick,
        }
    }
}

/// One line of a recorded session.
#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only shapes the schema")]
pub enum RecordingLine {
    Header(Header),
    Input(InputLine),
    Output(OutputLine<()>),
    Deadline(DeadlineLine),
    Expect(ExpectLine),
    Note(NoteLine),
    End(EndLine),
    CutShort(CutShortLine),
}
