//! Recorded sessions: writing, reading, replaying, cutting and telling them.

mod audit;
mod compatible;
mod cut;
mod diff;
mod expectation;
mod format;
mod import;
mod matching;
mod reader;
mod replay;
mod report;
mod selection;
pub mod timeline;
mod times;
mod walk;
mod writer;

pub use audit::{Expectations, audit, read_expectations};
pub use cut::{Form, cut};
pub use expectation::{Expectation, State};
#[cfg(any(test, target_arch = "wasm32"))]
pub use format::InputLine;
pub use format::{Header, InputKind, WATCHER, WATCHER_REQUESTS};
pub use import::{Imported, Importer};
pub use matching::Matcher;
pub use reader::{Entry, ReadError, Reader, RecordedStep};
pub use replay::{Strictness, bless, replay};
pub use report::Report;
pub use selection::{Selection, Wanted, select};
pub use times::{excuse_jitter, shift_request};
pub use writer::{StepLines, Transcript};

#[cfg(test)]
mod tests;
