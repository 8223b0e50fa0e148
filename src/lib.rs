//! A companion daemon for the Roshambo module of Keep Talking and Nobody Explodes, and its engine
//! as a library. With `default-features = false` it builds without sockets or a command line.
//!
//! # Solve a bomb
//!
//! ```
//! use roshambo::{Bomb, Move};
//!
//! let edgework = "5B 3H // *BOB // [Parallel, Serial] [RJ] // 2V5BQ9";
//! let answer = Bomb::new(edgework, "rock tl blue, paper tm red, scissors mr yellow").solve()?;
//! assert_eq!(answer.moves()[4], Some(Move::Paper));
//!
//! // A move that cannot be known yet is never guessed.
//! let early = Bomb::new("2V5BQ9", "").solve()?;
//! assert_eq!(early.moves()[2..], [Some(Move::Rock), None, None]);
//! assert!(early.missing().contains(&"positions"));
//! # Ok::<(), roshambo::Error>(())
//! ```
//!
//! # Step an engine on a virtual clock
//!
//! An [`Engine`] speaks the daemon's protocol with no socket, and its time passes only when told to.
//! [`Engine::write_log`] feeds it the game's log.
//!
//! ```
//! use std::time::Duration;
//!
//! let mut engine = roshambo::Engine::new();
//! let (bridge, overlay) = (engine.connect(), engine.connect());
//! engine.send(overlay, r#"{"type": "subscribe", "topics": ["beat"]}"#);
//! engine.send(bridge, r#"{"type": "bomb_state", "edgework": "2V5BQ9"}"#);
//! engine.send(bridge, r#"{"type": "module_event", "event": "started"}"#);
//! engine.advance(Duration::from_secs(5));
//!
//! let beat = engine.receive(overlay).pop().unwrap();
//! assert_eq!(beat.at(), Duration::from_millis(4513));
//! assert_eq!(beat.json()["move"], "rock");
//! ```
//!
//! # Replay a recording in your own test
//!
//! ```
//! let report = roshambo::replay("tests/sessions/win.jsonl")?;
//! assert!(report.passed(), "{report}");
//! # Ok::<(), roshambo::Error>(())
//! ```
//!
//! To test the bridge that made a recording, ask the referee, and say what must happen. The path may
//! also be that of a folder.
//!
//! ```
//! let replay = roshambo::Replay::new().clean().expect("protocol/examples/win.expect.jsonl");
//! let report = replay.run("tests/sessions/win.jsonl")?;
//! assert!(report.passed(), "{report}");
//! # Ok::<(), roshambo::Error>(())
//! ```

#![warn(missing_docs)]
#![cfg_attr(not(test), warn(unused_crate_dependencies))]
// Some items of the lower layers are used only by the daemon and the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
// These keep clocks, IO and hash tables out of a layer, though not out of its tests. `.clippy.toml`
// has the lists, and the outer layers below are let off.
#![cfg_attr(
    not(test),
    deny(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros)
)]

// Each layer uses only those above it, which `tests/integration/layers.rs` checks.
mod rules;

mod fanfare;

mod notation;

mod gamelog;

mod wire;

mod engine;

mod session;

// A replay opens a `File`.
#[allow(clippy::disallowed_types)]
mod api;

#[cfg(feature = "cli")]
mod pages;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods, clippy::disallowed_types)]
mod daemon;

#[cfg(feature = "cli")]
mod client;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros)]
mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;

pub use api::{
    Answer, Bomb, Client, Engine, Error, Message, Move, Replay, Report, replay, replay_strictly,
};
#[cfg(feature = "cli")]
pub use cli::run;
