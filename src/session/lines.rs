//! The lines of a file, in any encoding that an editor may have saved it in.

use std::io::{self, ErrorKind, Read};

use crate::notation::Transcoder;

/// Above the largest snapshot that the daemon can send.
pub const MAX_LINE_BYTES: usize = 256 << 20;
const CHUNK_BYTES: usize = 64 * 1024;

pub struct Line<'a> {
    pub bytes: &'a [u8],
    /// False for a last line that has no line break.
    pub is_whole: bool,
}

pub struct Lines<R> {
    input: R,
    transcoder: Transcoder,
    chunk: Vec<u8>,
    buffer: Vec<u8>,
    start: usize,
    at_end: bool,
    /// The number of the line that was read last.
    pub number: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            transcoder: Transcoder::default(),
            chunk: vec![0; CHUNK_BYTES],
            buffer: Vec::new(),
            start: 0,
            at_end: false,
            number: 0,
        }
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut searched = 0;
        let length = loop {
            let unread = &self.buffer[self.start..];
            if let Some(found) = memchr::memchr(b'\n', &unread[searched..]) {
                break searched + found + 1;
            }
            searched = unread.len();
            if self.at_end {
                break searched;
            }
            if searched > MAX_LINE_BYTES {
                let message =
                    format!("line {} is over {} MiB", self.number + 1, MAX_LINE_BYTES >> 20);
                return Err(io::Error::new(ErrorKind::InvalidData, message));
            }
            self.fill()?;
        };
        let bytes = &self.buffer[self.start..][..length];
        self.start += length;
        self.number += 1;
        Ok((length > 0)
            .then(|| Line { bytes: bytes.trim_ascii(), is_whole: bytes.ends_with(b"\n") }))
    }

    fn fill(&mut self) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let count = self.input.read(&mut self.chunk)?;
        self.at_end = count == 0;
        self.buffer.extend_from_slice(self.transcoder.feed(&self.chunk[..count], self.at_end));
        Ok(())
    }
}
