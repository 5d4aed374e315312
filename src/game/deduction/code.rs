//! A secret or a guess, as text.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::game::{RuleError, broken};

/// The length of the longest code.
pub const MAX_SYMBOLS: usize = 32;

/// A secret or a guess: 1 to 32 ASCII letters or digits.
///
/// A game's rules decide which codes they allow.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
// Without this alignment, a code inside a `Result` is copied in odd pieces, which stalls the processor on every turn.
#[repr(align(8))]
pub struct Code {
    symbols: [u8; MAX_SYMBOLS],
    len: u8,
}

impl Code {
    /// Returns the code with these symbols, or `None` unless they are 1 to 32 ASCII letters or digits.
    #[inline]
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let fits = (1..=MAX_SYMBOLS).contains(&bytes.len()) && bytes.iter().all(u8::is_ascii_alphanumeric);
        fits.then(|| Self::from_fn(bytes.len(), |place| bytes[place]))
    }

    /// Builds a code by calling `symbol` for each place from the left. `symbol` must return a letter or a digit.
    pub(crate) fn from_fn(len: usize, mut symbol: impl FnMut(usize) -> u8) -> Self {
        let mut symbols = [0; MAX_SYMBOLS];
        for (place, byte) in symbols[..len].iter_mut().enumerate() {
            *byte = symbol(place);
        }
        Self { symbols, len: len as u8 }
    }

    /// Returns the code as bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.symbols[..self.len.into()]
    }

    /// Returns the code as text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).expect("a code is ASCII")
    }

    /// Appends the code to `line`. Copying all 32 bytes and then truncating is quicker than a copy of variable length.
    #[inline]
    pub(crate) fn append_to(&self, line: &mut Vec<u8>) {
        let end = line.len() + usize::from(self.len);
        line.extend_from_slice(&self.symbols);
        line.truncate(end);
    }
}

impl FromStr for Code {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        match Self::from_bytes(text.as_bytes()) {
            Some(code) => Ok(code),
            None => broken!("a code is 1 to {MAX_SYMBOLS} letters or digits"),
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
