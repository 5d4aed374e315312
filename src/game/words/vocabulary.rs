//! The two lists of words that a game is played with.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use super::marks::MAX_LENGTH;
use crate::game::deduction::Code;
use crate::game::{RuleError, broken};
use crate::util::text::{count, thousands};

/// The most words that a game may have. With more, `hello` could pass 1 MiB.
pub const MAX_WORDS: usize = 40_000;

/// The lists that come with the keeper. `lists/make_lists.py` makes them.
pub static BUILT_IN: LazyLock<Vocabulary> = LazyLock::new(|| {
    let read = |list: &str| list.lines().flat_map(str::parse).collect();
    Vocabulary::new(read(include_str!("lists/answers.txt")), read(include_str!("lists/guesses.txt")))
        .expect("the built-in lists are sound")
});

/// Words of one length, in sorted lists without repeats.
#[derive(Debug, PartialEq, Eq)]
pub struct Vocabulary {
    /// The words that can be the secret.
    pub answers: Vec<Code>,
    /// Every word that may be guessed, including the answers.
    pub guesses: Vec<Code>,
}

impl Vocabulary {
    /// Combines the `answers` with the further words that may be guessed. The lists may be in any order, and overlap.
    pub fn new(mut answers: Vec<Code>, mut guesses: Vec<Code>) -> Result<Self, RuleError> {
        let Some(length) = answers.first().map(|first| first.as_bytes().len()) else {
            broken!("there must be at least one answer");
        };
        guesses.extend(&answers);
        for list in [&mut answers, &mut guesses] {
            list.sort();
            list.dedup();
        }
        if guesses.len() > MAX_WORDS {
            let [limit, words] = [MAX_WORDS, guesses.len()].map(|words| thousands(words as u64));
            broken!(
                "a game has at most {limit} words, answers and guesses together, and these lists have {words}"
            );
        }
        for word in &guesses {
            if let Err(rule) = check_spelling(word.as_str(), length) {
                broken!("\"{word}\" cannot be in the lists: {rule}");
            }
        }
        Ok(Self { answers, guesses })
    }

    /// Returns the number of letters in each word.
    pub fn length(&self) -> usize {
        self.answers[0].as_bytes().len()
    }

    /// Returns 16 hex digits that tell these lists from others.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new();
        for list in [&self.answers, &self.guesses] {
            list.iter().for_each(|word| hash.update([word.as_bytes(), b","].concat()));
            hash.update(b"\n");
        }
        hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Fails unless `text` is `length` letters from a to z, and a word may be that long.
pub fn check_spelling(text: &str, length: usize) -> Result<(), RuleError> {
    if let Some(other) = text.chars().find(|letter| !letter.is_ascii_lowercase()) {
        let hint = match other {
            'A'..='Z' => " (write it in lower case)".into(),
            ',' => " (give one word at a time)".into(),
            // Such a letter may look just like one from a to z.
            _ if !other.is_ascii() => format!(" (it is U+{:04X})", u32::from(other)),
            _ => String::new(),
        };
        broken!("{other:?} is not a letter from a to z{hint}");
    }
    if text.len() != length {
        broken!("it has {}, not {length}", count(text.len() as u64, "letter"));
    }
    if length > MAX_LENGTH {
        broken!("it has {length} letters, and the limit is {MAX_LENGTH}");
    }
    Ok(())
}
