//! Mastermind's codes, and the feedback that a guess gets.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::game::{RuleError, broken};

pub const MAX_PEGS: usize = 32;

/// A secret or a guess: 1 to 32 ASCII letters or digits.
///
/// [`Rules::code`](super::Rules::code) checks whether a particular game allows a code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
// Without this alignment, a code inside a `Result` is copied in odd pieces, which stalls the processor on every turn.
#[repr(align(8))]
pub struct Code {
    pegs: [u8; MAX_PEGS],
    len: u8,
}

/// The keeper's answer to a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Feedback {
    /// Pegs of the right colour in the right place.
    pub exact: u8,
    /// Pegs of the right colour in the wrong place.
    pub misplaced: u8,
}

impl Code {
    /// Returns the code with these symbols, or `None` unless they are 1 to 32 ASCII letters or digits.
    #[inline]
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let fits = (1..=MAX_PEGS).contains(&bytes.len()) && bytes.iter().all(u8::is_ascii_alphanumeric);
        fits.then(|| Self::from_fn(bytes.len(), |peg| bytes[peg]))
    }

    /// Builds a code by calling `symbol` for each peg from the left. `symbol` must return a letter or a digit.
    pub(super) fn from_fn(len: usize, mut symbol: impl FnMut(usize) -> u8) -> Self {
        let mut pegs = [0; MAX_PEGS];
        for (index, peg) in pegs[..len].iter_mut().enumerate() {
            *peg = symbol(index);
        }
        Self { pegs, len: len as u8 }
    }

    /// Returns the code as bytes, one for each peg.
    pub fn as_bytes(&self) -> &[u8] {
        &self.pegs[..self.len.into()]
    }

    /// Returns the code as text, one character for each peg.
    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).expect("a code is ASCII")
    }

    /// Appends the code to `line`. Copying all 32 bytes and then truncating is quicker than a copy of variable length.
    #[inline]
    pub(crate) fn append_to(&self, line: &mut Vec<u8>) {
        let end = line.len() + usize::from(self.len);
        line.extend_from_slice(&self.pegs);
        line.truncate(end);
    }

    /// Returns the feedback that `guess` gets if this code is the secret. Swapping the two codes gives the same
    /// feedback.
    pub fn feedback(&self, guess: &Code) -> Feedback {
        let mut unmatched = [0u8; 128];
        for &symbol in self.as_bytes() {
            unmatched[usize::from(symbol & 127)] += 1;
        }
        let mut exact = 0;
        let mut matched = 0;
        for (&symbol, &hidden) in guess.as_bytes().iter().zip(&self.pegs) {
            let left = &mut unmatched[usize::from(symbol & 127)];
            exact += u8::from(symbol == hidden);
            matched += u8::from(*left > 0);
            *left = left.saturating_sub(1);
        }
        Feedback { exact, misplaced: matched - exact }
    }
}

impl FromStr for Code {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        match Self::from_bytes(text.as_bytes()) {
            Some(code) => Ok(code),
            None => broken!("a code is 1 to {MAX_PEGS} letters or digits"),
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Display for Feedback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.exact, self.misplaced)
    }
}

impl FromStr for Feedback {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (exact, misplaced) = text.split_once(',').unwrap_or_default();
        match (exact.trim().parse(), misplaced.trim().parse()) {
            (Ok(exact), Ok(misplaced)) => Ok(Self { exact, misplaced }),
            _ => broken!("feedback is two numbers, exact and misplaced, such as 1,2"),
        }
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl JsonSchema for Code {
    fn schema_name() -> Cow<'static, str> {
        "Code".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": "^[A-Za-z0-9]{1,32}$"})
    }
}
