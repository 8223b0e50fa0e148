//! A bomb's serial number.

use std::fmt;
use std::str::FromStr;

/// Six upper-case letters and digits, at least one of them a digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Serial([u8; Self::LENGTH]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SerialError {
    #[error("a serial has only the letters A to Z and digits, as in 2V5BQ9, and {0:?} is neither")]
    Character(char),
    #[error("a serial has 6 letters and digits, as in 2V5BQ9, not {0}")]
    Length(usize),
    #[error("a serial needs a digit, as in 2V5BQ9: the tournament key is built from its digits")]
    NoDigit,
}

impl Serial {
    pub const LENGTH: usize = 6;

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    /// Two letters or digits, a digit, two letters, a digit.
    pub fn has_usual_shape(self) -> bool {
        let [_, _, third, fourth, fifth, sixth] = self.0;
        [third, sixth].iter().all(u8::is_ascii_digit)
            && [fourth, fifth].iter().all(u8::is_ascii_alphabetic)
    }

    /// Whether the two differ in more than two places, which is too many for a mishearing.
    pub fn is_far_from(self, other: Self) -> bool {
        let pairs = self.0.into_iter().zip(other.0);
        let differences = pairs.filter(|(ours, theirs)| ours != theirs).count();
        differences > 2
    }

    /// The unmodded game leaves out O and Y, so a typed O is probably a zero.
    pub fn has_modded_letter(self) -> bool {
        self.0.iter().any(|character| b"OY".contains(character))
    }
}

impl FromStr for Serial {
    type Err = SerialError;

    fn from_str(text: &str) -> Result<Self, SerialError> {
        let text = text.trim();
        if let Some(other) = text.chars().find(|character| !character.is_ascii_alphanumeric()) {
            return Err(SerialError::Character(other));
        }
        let mut characters: [u8; Self::LENGTH] =
            text.as_bytes().try_into().map_err(|_| SerialError::Length(text.len()))?;
        if !characters.iter().any(u8::is_ascii_digit) {
            return Err(SerialError::NoDigit);
        }
        characters.make_ascii_uppercase();
        Ok(Self(characters))
    }
}

impl fmt::Display for Serial {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_any_case_and_refuses_the_rest() {
        let read = |text: &str| text.parse::<Serial>().map(|it| it.to_string());
        assert_eq!(read(" 2v5bq9 ").as_deref(), Ok("2V5BQ9"));
        assert_eq!(read("AB1CD"), Err(SerialError::Length(5)));
        assert_eq!(read("ÄB1CD2"), Err(SerialError::Character('Ä')));
        assert_eq!(read("ABCDEF"), Err(SerialError::NoDigit));
    }

    #[test]
    fn knows_the_usual_shape() {
        let serial = |text: &str| text.parse::<Serial>().unwrap();
        assert!(serial("2V5BQ9").has_usual_shape() && !serial("2V5BQ9").has_modded_letter());
        for odd in ["2VSBQ9", "2V58Q9", "2V5B09", "2V5BQG"] {
            assert!(!serial(odd).has_usual_shape(), "{odd}");
        }
        assert!(serial("OV5BQ9").has_modded_letter() && serial("2V5BY9").has_modded_letter());
    }
}
