//! From a log's bytes, in pieces of any size, to its recognised lines.

use super::{Line, parse};
use crate::notation::Transcoder;

/// Several times the longest line that we know. What is longer is skipped, and never held.
const MAX_LINE_BYTES: usize = 512;
/// One mod prints a fake bomb between these.
const FORGERY_BEGINS: &[u8] = b"BEGIN LFA CODE INJECTION";
const FORGERY_ENDS: &[u8] = b"END LFA CODE INJECTION";
/// A forgery that is never closed must not blind us for good.
const MAX_FORGED_LINES: u32 = 1000;

#[derive(Default)]
pub struct Scanner {
    transcoder: Transcoder,
    /// The start of a line whose end is still to come.
    unfinished: Vec<u8>,
    filter: Filter,
}

#[derive(Default)]
struct Filter {
    /// How many more lines may be a forgery whose end has not come.
    forged_lines_left: u32,
    saw_ktane_log_line: bool,
}

impl Scanner {
    /// `last` says that the file is complete, so that its last line needs no line break.
    pub fn feed(&mut self, piece: &[u8], last: bool, mut found: impl FnMut(Line, &str)) {
        let Self { transcoder, unfinished, filter } = self;
        let keep = |unfinished: &mut Vec<u8>, more: &[u8]| {
            let room = MAX_LINE_BYTES + 1 - unfinished.len();
            unfinished.extend_from_slice(&more[..more.len().min(room)]);
        };
        let (bytes, mut start) = (transcoder.feed(piece, last), 0);
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            if unfinished.is_empty() {
                filter.take(&bytes[start..end], &mut found);
            } else {
                keep(unfinished, &bytes[start..end]);
                filter.take(&std::mem::take(unfinished), &mut found);
            }
            start = end + 1;
        }
        keep(unfinished, &bytes[start..]);
        if last {
            filter.take(&std::mem::take(unfinished), &mut found);
        }
    }

    /// Why this is not the file that we need, if that is plain to see.
    pub const fn complaint(&self) -> Option<&'static str> {
        if !self.filter.saw_ktane_log_line {
            return None;
        }
        Some(
            "this is ktane.log, which holds no mod output. Use output_log.txt (Windows) or Player.log",
        )
    }
}

impl Filter {
    fn take(&mut self, line: &[u8], found: &mut impl FnMut(Line, &str)) {
        if line.is_empty() || line.len() > MAX_LINE_BYTES {
            return;
        }
        self.forged_lines_left = self.forged_lines_left.saturating_sub(1);
        if line[0] != b'[' {
            if line.starts_with(FORGERY_BEGINS) {
                self.forged_lines_left = MAX_FORGED_LINES;
            } else if line.starts_with(FORGERY_ENDS) {
                self.forged_lines_left = 0;
            }
            self.saw_ktane_log_line |= is_from_ktane_log(line);
        } else if self.forged_lines_left == 0
            && let Some((line, text)) = parse(&String::from_utf8_lossy(line))
        {
            found(line, text);
        }
    }
}

/// `DEBUG 2017-05-19 16:33:55,590 [Tag] ...`
fn is_from_ktane_log(line: &[u8]) -> bool {
    let mut words = line.trim_ascii_start().split(|&it| it == b' ');
    matches!(
        [words.next(), words.next(), words.next()],
        [
            Some(b"DEBUG" | b"INFO"),
            Some([_, _, _, _, b'-', _, _, b'-', _, _]),
            Some([_, _, b':', .., b',', _, _, _])
        ]
    )
}
