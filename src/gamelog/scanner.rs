//! From a log's bytes, in pieces of any size, to its recognised lines.

use encoding_rs::{Decoder, UTF_8};

use super::line::{Line, parse};

/// Several times the longest line that we know. A longer line is skipped, and not kept in memory.
const MAX_LINE_BYTES: usize = 512;
/// Unity writes this at every launch.
const UNITY_STARTS: &str = "Initialize engine version";
/// One mod prints a fake bomb between these two lines.
const FAKE_BOMB_BEGINS: &str = "BEGIN LFA CODE INJECTION";
const FAKE_BOMB_ENDS: &str = "END LFA CODE INJECTION";
/// If a fake bomb's last line never comes, reading resumes after this many lines.
const MAX_FAKE_LINES: u32 = 1000;

pub struct Scanner {
    decoder: Decoder,
    /// The start of a line whose end is still to come.
    unfinished: String,
    /// How many more lines to skip at most. It is zero outside a fake bomb.
    fake_lines_left: u32,
    saw_ktane_log_line: bool,
    is_game_log: bool,
}

impl Default for Scanner {
    fn default() -> Self {
        // A byte-order mark switches this decoder to UTF-16.
        let decoder = UTF_8.new_decoder();
        Self {
            decoder,
            unfinished: String::new(),
            fake_lines_left: 0,
            saw_ktane_log_line: false,
            is_game_log: false,
        }
    }
}

impl Scanner {
    /// Calls `found` with each recognised line, and the part of its text that was recognised.
    /// `last` says that the file is complete, so that its last line needs no line break.
    pub fn feed(&mut self, piece: &[u8], last: bool, mut found: impl FnMut(Line, &str)) {
        let mut text = std::mem::take(&mut self.unfinished);
        text.reserve(self.decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0));
        _ = self.decoder.decode_to_string(piece, &mut text, false);
        let mut lines = text.split(['\n', '\r']);
        if !last {
            let unfinished = lines.next_back().unwrap_or("");
            // This much is enough to tell later that the line is too long.
            self.unfinished = unfinished.chars().take(MAX_LINE_BYTES + 1).collect();
        }
        for text in lines {
            if text.is_empty() || text.len() > MAX_LINE_BYTES {
                continue;
            }
            self.saw_ktane_log_line |= is_from_ktane_log(text);
            self.is_game_log |= text.starts_with(UNITY_STARTS);
            self.track_fake_bomb(text);
            if self.fake_lines_left == 0
                && let Some((line, recognised)) = parse(text)
            {
                self.is_game_log = true;
                found(line, recognised);
            }
        }
    }

    fn track_fake_bomb(&mut self, text: &str) {
        if text.starts_with(FAKE_BOMB_BEGINS) {
            self.fake_lines_left = MAX_FAKE_LINES;
        } else if text.starts_with(FAKE_BOMB_ENDS) {
            self.fake_lines_left = 0;
        } else {
            self.fake_lines_left = self.fake_lines_left.saturating_sub(1);
        }
    }

    /// Whether this is `ktane.log`, the game's other log, which holds no mod output.
    pub const fn is_ktane_log(&self) -> bool {
        self.saw_ktane_log_line && !self.is_game_log
    }

    /// Whether this is certainly the log that we need, even if no mission is in it yet.
    pub const fn is_game_log(&self) -> bool {
        self.is_game_log
    }
}

/// Whether the line starts with a level, a date and a time: `DEBUG 2017-05-19 16:33:55,590`.
fn is_from_ktane_log(line: &str) -> bool {
    let mut words = line.trim_start().split(' ').map(str::as_bytes);
    matches!(words.next(), Some(b"DEBUG" | b"INFO"))
        && matches!(words.next(), Some([_, _, _, _, b'-', _, _, b'-', _, _]))
        && matches!(words.next(), Some([_, _, b':', .., b',', _, _, _]))
}
