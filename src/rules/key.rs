use std::fmt;

use super::serial::Serial;

/// How the module spells the digits, then the letters.
pub const SPELLINGS: [&str; 36] = [
    "ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "ALPHA",
    "BRAVO", "CHARLIE", "DELTA", "ECHO", "FOXTROT", "GOLF", "HOTEL", "INDIA", "JULIET", "KILO",
    "LIMA", "MIKE", "NOVEMBER", "OSCAR", "PAPA", "QUEBEC", "ROMEO", "SIERRA", "TANGO", "UNIFORM",
    "VICTOR", "WHISKEY", "XRAY", "YANKEE", "ZULU",
];

pub(super) const PLAYER: u8 = b'*';
pub(super) const GUEST: u8 = b'-';
pub(super) const WIZARD: u8 = b'!';

/// The 32 contestants' symbols, by seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key([u8; 32]);

impl Key {
    pub fn of(serial: Serial) -> Self {
        // One spare place lets every letter be written and kept only if it is new, with no branch.
        let mut regulars = [0; 27];
        let (mut count, mut seen) = (0, 0_u32);
        let mut add = |letters: &[u8]| {
            for &letter in letters {
                let bit = 1 << (letter - b'A');
                regulars[count] = letter;
                count += usize::from(seen & bit == 0);
                seen |= bit;
            }
        };
        let mut number = 0;
        for character in serial.characters() {
            if character.is_ascii_digit() {
                number = number * 10 + usize::from(character - b'0');
                add(SPELLINGS[usize::from(character - b'0')].as_bytes());
            } else {
                add(SPELLINGS[usize::from(character - b'A') + 10].as_bytes());
            }
        }
        add(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        let hash = number % 27;
        regulars.copy_within(hash..26, hash + 1);
        regulars[hash] = b'#';

        // Seeds 15, 16 and 23 stay guests.
        let mut key = [GUEST; 32];
        key[0] = PLAYER;
        key[1..15].copy_from_slice(&regulars[..14]);
        key[17..23].copy_from_slice(&regulars[14..20]);
        key[24..31].copy_from_slice(&regulars[20..]);
        key[31] = WIZARD;
        Self(key)
    }

    pub const fn symbol(&self, seed: u8) -> u8 {
        self.0[seed as usize]
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(str::from_utf8(&self.0).map_err(|_| fmt::Error)?)
    }
}
