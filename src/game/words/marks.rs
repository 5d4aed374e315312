//! The marks that the letters of a guess get.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::game::deduction::{Class, Code};
use crate::game::{RuleError, broken};

/// The most letters in a word. The marks of so many letters still fit in a [`Class`].
pub const MAX_LENGTH: usize = 10;

pub const ABSENT: u8 = b'0';
pub const MISPLACED: u8 = b'1';
pub const EXACT: u8 = b'2';

/// A digit for each letter of a guess: 2 for exact, 1 for misplaced and 0 for absent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Marks {
    digits: [u8; MAX_LENGTH],
    len: u8,
}

impl Marks {
    /// Returns the marks that `guess` gets against `secret`. Exact letters are matched first, and the rest from the left.
    pub fn new(secret: &Code, guess: &Code) -> Self {
        let pairs = || guess.as_bytes().iter().zip(secret.as_bytes());
        let mut marks = Self { digits: [ABSENT; MAX_LENGTH], len: pairs().len().min(MAX_LENGTH) as u8 };
        let mut unmatched = [0u8; 128];
        for (letter, hidden) in pairs() {
            unmatched[usize::from(hidden & 127)] += u8::from(letter != hidden);
        }
        for (digit, (letter, hidden)) in marks.digits.iter_mut().zip(pairs()) {
            let left = &mut unmatched[usize::from(letter & 127)];
            let is_misplaced = letter != hidden && *left > 0;
            *left -= u8::from(is_misplaced);
            *digit += 2 * u8::from(letter == hidden) + u8::from(is_misplaced);
        }
        marks
    }

    /// Returns the marks as ASCII digits.
    pub fn as_bytes(&self) -> &[u8] {
        &self.digits[..self.len.into()]
    }

    /// Whether every letter is exact.
    pub fn is_win(&self) -> bool {
        self.as_bytes().iter().all(|&mark| mark == EXACT)
    }

    /// Reads the marks as a number in base 3.
    pub(super) fn class(&self) -> Class {
        self.as_bytes().iter().fold(0, |class, digit| 3 * class + Class::from(digit - ABSENT))
    }

    /// Decodes the class of a word with this many letters.
    pub(super) fn of_class(mut class: Class, length: usize) -> Self {
        let mut digits = [ABSENT; MAX_LENGTH];
        for digit in digits[..length].iter_mut().rev() {
            *digit += (class % 3) as u8;
            class /= 3;
        }
        Self { digits, len: length as u8 }
    }
}

impl FromStr for Marks {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        if !(1..=MAX_LENGTH).contains(&text.len())
            || !text.bytes().all(|digit| (ABSENT..=EXACT).contains(&digit))
        {
            broken!("marks are a digit for each letter: 2 for exact, 1 for misplaced and 0 for absent");
        }
        let mut digits = [ABSENT; MAX_LENGTH];
        digits[..text.len()].copy_from_slice(text.as_bytes());
        Ok(Self { digits, len: text.len() as u8 })
    }
}

impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(str::from_utf8(self.as_bytes()).expect("marks are digits"))
    }
}

impl fmt::Debug for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Marks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Marks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl JsonSchema for Marks {
    fn schema_name() -> Cow<'static, str> {
        "Marks".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": "^[012]{1,10}$"})
    }
}
