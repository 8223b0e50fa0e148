use std::fmt;
use std::hint::select_unpredictable;

use super::serial::Serial;

/// How the module spells the digits, then the letters.
pub const SPELLINGS: [&str; 36] = [
    "ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "ALPHA",
    "BRAVO", "CHARLIE", "DELTA", "ECHO", "FOXTROT", "GOLF", "HOTEL", "INDIA", "JULIET", "KILO",
    "LIMA", "MIKE", "NOVEMBER", "OSCAR", "PAPA", "QUEBEC", "ROMEO", "SIERRA", "TANGO", "UNIFORM",
    "VICTOR", "WHISKEY", "XRAY", "YANKEE", "ZULU",
];

/// The distinct letters of each spelling, filled up with its first: loops of one length are quicker.
const LETTERS: [[u8; 7]; 36] = {
    let mut all = [[0; 7]; 36];
    let mut word = 0;
    while word < 36 {
        let spelling = SPELLINGS[word].as_bytes();
        all[word] = [spelling[0]; 7];
        let (mut index, mut count, mut seen) = (0, 0, 0_u32);
        while index < spelling.len() {
            if seen & bit(spelling[index]) == 0 {
                all[word][count] = spelling[index];
                count += 1;
            }
            seen |= bit(spelling[index]);
            index += 1;
        }
        word += 1;
    }
    all
};

const fn bit(letter: u8) -> u32 {
    1 << (letter % 32)
}

pub(super) const PLAYER: u8 = b'*';
pub(super) const GUEST: u8 = b'-';
pub(super) const WIZARD: u8 = b'!';

/// The 32 contestants' symbols, by seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key([u8; 32]);

impl Key {
    pub fn of(serial: Serial) -> Self {
        // Spare places let every letter be written and kept only if it is new, with no branch.
        let mut letters = [0; 32];
        let (mut count, mut seen, mut number) = (0, 0, 0);
        let mut add = |letter: u8| {
            letters[count % 32] = letter;
            count += usize::from(seen & bit(letter) == 0);
            seen |= bit(letter);
        };
        for character in serial.characters().map(usize::from) {
            let is_digit = character < usize::from(b'A');
            let word = character
                - select_unpredictable(is_digit, usize::from(b'0'), usize::from(b'A') - 10);
            number = select_unpredictable(is_digit, number * 10 + word, number);
            LETTERS[word].into_iter().for_each(&mut add);
        }
        let mut unused = !seen & (2 * bit(b'Z') - bit(b'A'));
        while unused != 0 {
            letters[count % 32] = b'@' + unused.trailing_zeros() as u8;
            (count, unused) = (count + 1, unused & (unused - 1));
        }
        let (hash, mut regulars) = (number % 27, [0; 64]);
        regulars[..32].copy_from_slice(&letters);
        regulars.copy_within(hash..hash + 32, hash + 1);
        regulars[hash] = b'#';

        // Seeds 15, 16 and 23 stay guests.
        let mut key = [GUEST; 32];
        key[0] = PLAYER;
        key[1..15].copy_from_slice(&regulars[..14]);
        key[17..23].copy_from_slice(&regulars[14..20]);
        key[24..31].copy_from_slice(&regulars[20..27]);
        key[31] = WIZARD;
        Self(key)
    }

    pub const fn symbol(&self, seed: u8) -> u8 {
        self.0[seed as usize % 32]
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(str::from_utf8(&self.0).map_err(|_| fmt::Error)?)
    }
}
