//! The manual's "Determining the Tournament Structure".

use super::serial::Serial;

/// How the module spells the digits, then the letters.
pub const SPELLINGS: [&str; 36] = [
    "ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "ALPHA",
    "BRAVO", "CHARLIE", "DELTA", "ECHO", "FOXTROT", "GOLF", "HOTEL", "INDIA", "JULIET", "KILO",
    "LIMA", "MIKE", "NOVEMBER", "OSCAR", "PAPA", "QUEBEC", "ROMEO", "SIERRA", "TANGO", "UNIFORM",
    "VICTOR", "WHISKEY", "XRAY", "YANKEE", "ZULU",
];

// The symbols of the contestants who are not regular ones.
pub(super) const PLAYER: char = '*';
pub(super) const GUEST: char = '-';
pub(super) const WIZARD: char = '!';

const GUEST_SEEDS: [usize; 3] = [15, 16, 23];

/// The 32 contestants' symbols, from the lowest seed to the highest.
pub fn tournament_key(serial: Serial) -> String {
    // Spell out the serial, add the alphabet, and keep the first of each letter.
    let characters = serial.as_str().chars();
    let values = characters.clone().filter_map(|character| character.to_digit(36));
    let spelled = values.flat_map(|value| SPELLINGS[value as usize].chars());
    let mut key = Vec::with_capacity(32);
    for letter in spelled.chain('A'..='Z') {
        if !key.contains(&letter) {
            key.push(letter);
        }
    }

    // The serial's digits, read as one number, say where `#` goes.
    let digits = characters.filter_map(|character| character.to_digit(10));
    let number = digits.fold(0, |number, digit| number * 10 + digit);
    key.insert(number as usize % 27, '#');

    key.insert(0, PLAYER);
    key.push(WIZARD);
    for seed in GUEST_SEEDS {
        key.insert(seed, GUEST);
    }
    key.into_iter().collect()
}
