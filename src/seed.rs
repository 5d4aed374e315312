//! Seeded randomness. What a seed yields is the same on every platform and in every release.
//!
//! Only raw ChaCha20 words are used: rand's range and shuffle methods change their values between versions.

use std::fmt;
use std::path::Path;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::util::error::Result;
use crate::util::files::read_text;

const MAX_FILE: u64 = 64 << 10;

/// The text from which all of a run's randomness follows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Seed(String);

impl Seed {
    /// Creates a seed from its text.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// Creates a seed of 128 unpredictable bits, written in hex.
    pub fn random() -> Self {
        Self(format!("{:032x}", rand::random::<u128>()))
    }

    /// Reads a seed from a file, trimming the white space around it. Returns `None` if the file is blank.
    pub(crate) fn read(path: &Path) -> Result<Option<Self>> {
        let text = read_text(path, MAX_FILE)?;
        Ok((!text.trim().is_empty()).then(|| Self::new(text.trim())))
    }

    /// Returns the seed's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns stream number `n` for a purpose such as `"secret"`.
    pub fn stream(&self, purpose: &str, n: u64) -> Stream {
        self.streams(purpose).nth(n)
    }

    pub(crate) fn streams(&self, purpose: &str) -> Streams {
        Streams(Sha256::digest(format!("keeper/1/{purpose}/{}", self.0)).into())
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// All streams of one purpose, so that the seed is hashed once and not for every game.
#[derive(Clone, Copy)]
pub(crate) struct Streams([u8; 32]);

impl Streams {
    pub fn nth(&self, n: u64) -> Stream {
        let mut words = ChaCha20Rng::from_seed(self.0);
        words.set_stream(n);
        Stream(words)
    }
}

/// An endless sequence of 32-bit words.
#[derive(Clone, Debug)]
pub struct Stream(ChaCha20Rng);

impl Stream {
    /// Returns the next word.
    pub fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Returns a uniform number in `0..m`.
    ///
    /// # Panics
    ///
    /// If `m` is zero.
    pub fn below(&mut self, m: u32) -> u32 {
        let highest_fair_word = u32::MAX - m.wrapping_neg() % m;
        loop {
            let word = self.word();
            if word <= highest_fair_word {
                return word % m;
            }
        }
    }

    /// Returns a uniform index into a list of `len` items.
    pub(crate) fn index(&mut self, len: usize) -> usize {
        self.below(len as u32) as usize
    }
}

/// Generates the `seed` value that a bot is sent on each turn of one game.
pub(crate) struct TurnSeeds {
    stream: Stream,
    /// How many words have been taken from the stream.
    drawn: u32,
}

impl TurnSeeds {
    pub const PURPOSE: &str = "bot";

    pub fn new(streams: &Streams, number: u32) -> Self {
        Self { stream: streams.nth(number.into()), drawn: 0 }
    }

    /// Returns the seed for a turn. Turns must be asked for in rising order, but some may be skipped, as the turns of a
    /// dealt opening are.
    pub fn at(&mut self, turn: u32) -> u32 {
        for _ in self.drawn + 1..turn {
            self.stream.word();
        }
        self.drawn = turn;
        self.stream.word() >> 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_never_change() {
        let mut stream = Seed::new("42").stream("secret", 1);
        assert_eq!([(); 4].map(|()| stream.word()), [3222394664, 2700297704, 230607456, 2559988367]);
    }

    #[test]
    fn below_skips_the_unfair_words() {
        // Words from 3,000,000,000 up would favour the low results. This stream starts with such a word.
        assert_eq!(Seed::new("42").stream("secret", 1).below(3_000_000_000), 2700297704);
        assert_eq!(Seed::new("42").stream("secret", 1).below(1 << 31), 3222394664 - (1 << 31));
    }

    #[test]
    fn a_turn_has_its_seed_whichever_turns_came_before() {
        let streams = Seed::new("42").streams(TurnSeeds::PURPOSE);
        let mut seeds = TurnSeeds::new(&streams, 1);
        assert_eq!([1, 2, 3].map(|turn| seeds.at(turn)), [359227149, 1113743906, 134981811]);
        assert_eq!(TurnSeeds::new(&streams, 1).at(3), 134981811);
    }
}
