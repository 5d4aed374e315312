//! The parts of the protocol's lines that every such game has: the guess in a reply, and the secret at the end.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Code;
use crate::util::text::excerpt;

/// The move in a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Guess {
    /// The code or word to try.
    pub guess: Code,
}

impl Guess {
    /// Reads the end of a reply that has no spaces, such as `,"guess":"rroo"}`.
    #[inline]
    pub fn read_compact(keys: &[u8]) -> Option<Self> {
        let symbols = keys.strip_prefix(br#","guess":""#)?.strip_suffix(b"\"}")?;
        Some(Self { guess: Code::from_bytes(symbols)? })
    }
}

/// Returns the message for a reply whose `guess` has another JSON type than a string.
pub fn not_a_string(guess: &Value, example: Guess) -> String {
    format!("the guess {} must be a string, such as \"{}\"", excerpt(guess.to_string()), example.guess)
}

/// What the guesser is told when a game is over.
#[derive(Serialize, JsonSchema)]
pub struct Reveal {
    /// In a guessing game, the secret.
    pub secret: Code,
}

impl Reveal {
    /// Appends the secret to an `end` line.
    #[inline]
    pub fn write(&self, line: &mut Vec<u8>) {
        line.extend_from_slice(br#","secret":""#);
        self.secret.append_to(line);
        line.push(b'"');
    }
}
