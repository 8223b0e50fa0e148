//! Text as editors and shells save it, and as a terminal may safely show it.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Turns UTF-8 or UTF-16, fed in pieces, into UTF-8 with no byte-order mark. UTF-8 passes through
/// unchecked, so that the caller decides what an invalid byte means.
#[derive(Default)]
pub struct Transcoder {
    state: State,
    buffer: Vec<u8>,
}

#[derive(Default)]
enum State {
    /// The first bytes wait in the buffer until there are enough to tell.
    #[default]
    Undecided,
    Utf8,
    Utf16(Decoder),
}

impl Transcoder {
    /// `last` says that no piece follows.
    pub fn feed<'a>(&'a mut self, piece: &'a [u8], last: bool) -> &'a [u8] {
        match &mut self.state {
            State::Utf8 => piece,
            State::Utf16(decoder) => {
                self.buffer.resize(decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0), 0);
                let (_, _, written, _) = decoder.decode_to_utf8(piece, &mut self.buffer, false);
                &self.buffer[..written]
            }
            State::Undecided => {
                let mut start = std::mem::take(&mut self.buffer);
                start.extend_from_slice(piece);
                if start.len() < 3 && !last {
                    self.buffer = start;
                    return &[];
                }
                let (encoding, mark) = Encoding::for_bom(&start).unwrap_or(match start[..] {
                    [1..=127, 0, ..] => (UTF_16LE, 0),
                    [0, 1..=127, ..] => (UTF_16BE, 0),
                    _ => (UTF_8, 0),
                });
                self.state = if encoding == UTF_8 {
                    State::Utf8
                } else {
                    State::Utf16(encoding.new_decoder_without_bom_handling())
                };
                self.buffer = self.feed(&start[mark..], last).to_vec();
                &self.buffer
            }
        }
    }
}

/// `text` with control and direction-changing characters written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let escape =
        |it: char| if is_unprintable(it) { it.escape_default().collect() } else { vec![it] };
    Cow::Owned(text.chars().flat_map(escape).collect())
}

pub fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text_however_it_is_split() {
        let text = "[é 🪨]\r\n";
        let marked = format!("\u{feff}{text}");
        let mut forms = vec![text.as_bytes().to_vec(), marked.as_bytes().to_vec()];
        for source in [text, &marked] {
            forms.push(source.encode_utf16().flat_map(u16::to_le_bytes).collect());
            forms.push(source.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        for form in forms {
            for size in 1..=form.len() {
                let (mut transcoder, mut read) = (Transcoder::default(), Vec::new());
                for piece in form.chunks(size) {
                    read.extend_from_slice(transcoder.feed(piece, false));
                }
                assert_eq!(read, text.as_bytes(), "{form:?} in pieces of {size}");
            }
        }
        assert_eq!(Transcoder::default().feed(b"{}", true), b"{}");
    }

    #[test]
    fn control_codes_become_visible() {
        assert_eq!(printable("a\u{1b}[2J\u{202e}é\n"), "a\\u{1b}[2J\\u{202e}é\\n");
    }
}
