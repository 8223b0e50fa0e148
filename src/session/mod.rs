//! Recorded sessions: writing, reading, replaying, cutting and telling them.

mod check;
mod driver;
mod format;
mod tools;

pub use self::check::audit::{Expectations, audit, read_expectations};
pub use self::check::matching::Matcher;
pub use self::check::replay::{Strictness, bless, replay};
pub use self::check::report::Report;
pub use self::check::times::{excuse_jitter, shift_request};
pub use self::format::expectation::{Expectation, State};
#[cfg(any(test, target_arch = "wasm32"))]
pub use self::format::lines::InputLine;
pub use self::format::lines::{Header, InputKind, WATCHER, WATCHER_REQUESTS};
pub use self::format::reader::{Entry, ReadError, Reader, RecordedStep};
pub use self::format::writer::{StepLines, Transcript};
pub use self::tools::cut::{Form, cut};
pub use self::tools::import::{Imported, Importer};
pub use self::tools::selection::{Selection, Wanted, select};
pub use self::tools::show;

#[cfg(test)]
mod tests;
