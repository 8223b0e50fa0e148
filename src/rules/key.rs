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

/// The distinct letters of each spelling: as a set, and in order. Zeros fill the latter up, because
/// loops of one length are quicker.
const LETTERS: [(u32, [u8; 7]); 36] = {
    let mut all = [(0, [0; 7]); 36];
    let mut word = 0;
    while word < 36 {
        let (spelling, (set, letters)) = (SPELLINGS[word].as_bytes(), &mut all[word]);
        let mut index = 0;
        while index < spelling.len() {
            if *set & bit(spelling[index]) == 0 {
                letters[u32::count_ones(*set) as usize] = spelling[index];
                *set |= bit(spelling[index]);
            }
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
        // Every letter is written, and kept only if it is new. That takes no branch, and with a
        // place for any `u8` no bounds check.
        let (mut regulars, mut count) = ([0; 256], 0_u8);
        let (mut unused, mut number) = (2 * bit(b'Z') - bit(b'A'), 0);
        for character in serial.characters() {
            let is_digit = character < b'A';
            let word = character - select_unpredictable(is_digit, b'0', b'A' - 10);
            number = select_unpredictable(is_digit, number * 10 + u32::from(word), number);
            let (set, letters) = &LETTERS[usize::from(word)];
            for &letter in letters {
                regulars[usize::from(count)] = letter;
                count += u8::from(unused & bit(letter) != 0);
            }
            unused &= !set;
        }
        while unused != 0 {
            regulars[usize::from(count)] = b'@' + unused.trailing_zeros() as u8;
            (count, unused) = (count + 1, unused & (unused - 1));
        }
        let hash = number as usize % 27;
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
