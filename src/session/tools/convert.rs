//! Writes a recording again in today's form, for a reader that knows no other.

use std::io::Read;

use crate::session::format::lines::{DeadlineLine, OutputLine};
use crate::session::format::reader::{Item, ReadError, Reader};
use crate::session::format::writer::{Transcript, write_line};

/// Unlike blessing, this runs no engine, so the outputs still say what was sent at the time.
pub fn convert(mut reader: Reader<impl Read>) -> Result<Vec<u8>, ReadError> {
    let mut out = Vec::new();
    write_line(&mut out, &reader.header);
    let mut deadline = None;
    while let Some(item) = reader.next_item()? {
        let (source, step) = match &item {
            Item::Step(step) => (&step.source, Some(step)),
            Item::Expect(source, _) | Item::Note(source) => (source, None),
        };
        out.extend(source.text.as_bytes());
        out.push(b'\n');
        let Some(step) = step else { continue };
        for output in &step.outputs {
            write_line(&mut out, &OutputLine { to: output.to.clone(), out: output.message() });
        }
        if step.deadline != deadline {
            deadline = step.deadline;
            write_line(&mut out, &DeadlineLine { deadline });
        }
    }
    Transcript::close(&mut out, reader.was_cut());
    Ok(out)
}
