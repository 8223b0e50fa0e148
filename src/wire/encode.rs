//! Writes our messages as JSON. Nearly all are schedules, and `serde_json` would spend most of an
//! update on them, searching every name for something to escape. So those are written here, byte
//! for byte as it would.

use compact_str::CompactString;
use serde::Serialize;

use super::fields::{Id, RequestId};
use super::names::{Color, Missing, Move, Played, Position, Rules, Source, Status};
use super::responses::{Response, ServerMessage};
use super::schedule::{
    Answer, Beat, Button, Buttons, Contestant, Outcome, Schedule, Warning, WarningCode,
};

/// A schedule would otherwise grow its buffer five times.
const SCHEDULE_BYTES: usize = 2304;

impl Response {
    pub fn encode(&self, id: Option<&RequestId>) -> String {
        let message = ServerMessage { body: self, id };
        let Self::Schedule(schedule) = self else { return by_serde(&message) };
        let mut text = String::with_capacity(SCHEDULE_BYTES);
        write_schedule(&mut text, schedule, id);
        // So every test, and the fuzzer, compares the two.
        debug_assert_eq!(text, by_serde(&message));
        text
    }
}

fn by_serde(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("messages hold only text and integers")
}

macro_rules! key {
    (r#move) => {
        "\"move\":"
    };
    ($field:ident) => {
        concat!("\"", stringify!($field), "\":")
    };
}

/// Writes fields that follow another.
macro_rules! fields {
    ($out:ident, $object:expr, $($field:ident)*) => {$(
        $out.push_str(concat!(",", key!($field)));
        $object.$field.write($out);
    )*};
}

fn write_schedule(out: &mut String, schedule: &Schedule, id: Option<&RequestId>) {
    let answer @ Answer { working, fanfare, .. } = &schedule.answer;
    out.push_str(r#"{"type":"schedule""#);
    fields!(out, schedule, bomb module revision status);
    fields!(out, answer, moves missing source rules beats solve_ms fps fps_measured warnings);
    fields!(out, answer, serial edgework buttons twitch);
    write_if_some(out, key!(working), working.as_ref());
    write_if_some(out, key!(fanfare), fanfare.as_ref());
    fields!(out, schedule, started_at paused_at paused_ms ready_at outcome);
    write_if_some(out, key!(id), id);
    out.push('}');
}

fn write_if_some(out: &mut String, key: &str, value: Option<&impl Serialize>) {
    if let Some(value) = value {
        out.extend([",", key, &by_serde(value)]);
    }
}

trait Json {
    fn write(&self, out: &mut String);
}

macro_rules! objects {
    ($($type:ty { $first:ident $($field:ident)* })+) => {$(
        impl Json for $type {
            fn write(&self, out: &mut String) {
                out.push_str(concat!("{", key!($first)));
                self.$first.write(out);
                fields!(out, self, $($field)*);
                out.push('}');
            }
        }
    )+};
}

objects! {
    Beat {
        round r#move position color opponent opponent_move
        white_ms grey_ms press_ms check_ms release_ms check_at checked played
    }
    Contestant { seed symbol }
    Buttons { rock paper scissors }
    Button { position color }
    Warning { code message }
}

macro_rules! values {
    ($($($type:ty),+ => |$value:ident, $out:ident| $write:expr;)+) => {$($(
        impl Json for $type {
            #[inline]
            fn write(&self, $out: &mut String) {
                let $value = self;
                $write
            }
        }
    )+)+};
}

values! {
    u8, u32, u64, usize => |it, out| out.push_str(itoa::Buffer::new().format(*it));
    bool => |it, out| if *it { out.push_str("true") } else { out.push_str("false") };
    char => |it, out| write_text(out, it.encode_utf8(&mut [0; 4]));
    String, CompactString, Id => |it, out| write_text(out, it.as_str());
    Color, Missing, Move, Played, Position, Rules, Source, Status => |it, out| out.push_str(it.quoted());
    Outcome, WarningCode => |it, out| out.push_str(&by_serde(it));
}

#[inline]
fn write_text(out: &mut String, text: &str) {
    // With no early exit this is vectorised.
    if text.bytes().fold(false, |found, it| found | (it < b' ') | (it == b'"') | (it == b'\\')) {
        return out.push_str(&by_serde(text));
    }
    out.push('"');
    out.push_str(text);
    out.push('"');
}

impl<T: Json> Json for Option<T> {
    #[inline]
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }
}

impl<T: Json> Json for [T] {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                out.push(',');
            }
            item.write(out);
        }
        out.push(']');
    }
}
