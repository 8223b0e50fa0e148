//! The times in messages: how they are written, and where they are.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::responses::Response;
use super::schedule::{Answer, Schedule};
use crate::fanfare::{TimeSpan, Timestamp};

macro_rules! written_as_milliseconds {
    ($($type:ty),+) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                self.millis().serialize(out)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                u64::deserialize(input).map(Self::from_millis)
            }
        }
    )+};
}
written_as_milliseconds!(Timestamp, TimeSpan);

pub enum Time<'a> {
    Stamp(&'a mut Timestamp),
    Span(&'a mut TimeSpan),
}

impl Response {
    /// Visits every time in the message, to move it to another clock.
    pub fn for_each_time(&mut self, visit: &mut impl FnMut(Time<'_>)) {
        match self {
            // A launch is only ever compared with another, so it stays as it is.
            Self::Hello(hello) => visit(Time::Stamp(&mut hello.now)),
            Self::Pong(pong) => visit(Time::Stamp(&mut pong.now)),
            Self::Beat(beat) => visit(Time::Stamp(&mut beat.check_at)),
            Self::Outcome(push) => visit(Time::Stamp(&mut push.outcome.at)),
            Self::Solution(answer) => answer.for_each_time(visit),
            Self::Schedule(schedule) => Arc::make_mut(schedule).for_each_time(visit),
            Self::Snapshot(snapshot) => {
                visit(Time::Stamp(&mut snapshot.now));
                snapshot.schedules.iter_mut().for_each(|it| Arc::make_mut(it).for_each_time(visit));
            }
            Self::PastBombs(past) => {
                for bomb in &mut past.bombs {
                    visit(Time::Stamp(&mut bomb.began_at));
                    bomb.outcomes.iter_mut().for_each(|it| visit(Time::Stamp(&mut it.outcome.at)));
                }
            }
            Self::Cleared(_)
            | Self::Identified(_)
            | Self::Active(_)
            | Self::Cue(_)
            | Self::BombEnded(_)
            | Self::Log(_)
            | Self::Unsubscribed
            | Self::DuelResult(_)
            | Self::Error(_) => {}
        }
    }
}

impl Schedule {
    fn for_each_time(&mut self, visit: &mut impl FnMut(Time<'_>)) {
        let stamps = [&mut self.started_at, &mut self.paused_at, &mut self.ready_at];
        let ended_at = self.outcome.as_mut().map(|it| &mut it.at);
        stamps.into_iter().flatten().chain(ended_at).for_each(|it| visit(Time::Stamp(it)));
        visit(Time::Span(&mut self.paused_ms));
        self.answer.for_each_time(visit);
    }
}

impl Answer {
    fn for_each_time(&mut self, visit: &mut impl FnMut(Time<'_>)) {
        let mut spans = vec![&mut self.solve_ms];
        for beat in &mut self.beats {
            spans.extend([&mut beat.white_ms, &mut beat.grey_ms, &mut beat.check_ms]);
            spans.extend([&mut beat.press_ms, &mut beat.release_ms]);
            beat.check_at.iter_mut().for_each(|it| visit(Time::Stamp(it)));
        }
        if let Some(fanfare) = &mut self.fanfare {
            spans.extend(fanfare.notes_ms.iter_mut().chain(&mut fanfare.intro_ms));
            spans.extend(fanfare.strikes_ms.iter_mut().chain([&mut fanfare.lockout_ms]));
        }
        spans.into_iter().for_each(|it| visit(Time::Span(it)));
    }
}
