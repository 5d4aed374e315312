//! The rules of a game of words: its lists, its mode and its turn limit.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::vocabulary::{BUILT_IN, Vocabulary, check_spelling};
use crate::game::deduction::{Code, MAX_TURNS};
use crate::game::{RuleError, broken};
use crate::seed::Stream;

/// The options of a game of words.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Written<'static>")]
#[schemars(rename = "WordsRules", with = "Written<'static>")]
pub struct Rules {
    /// `None` stands for the built-in lists, which are read only when a game needs them.
    own_lists: Option<Arc<Vocabulary>>,
    hard: bool,
    max_turns: u32,
    /// Where the lists came from. This is no part of the rules, and a record does not keep it.
    pub(super) sources: Sources,
}

/// The options that named a game's lists.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub answers: Option<PathBuf>,
    pub guesses: Option<PathBuf>,
    pub length: Option<usize>,
}

/// The options of a game of words.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WordsRules")]
struct Written<'a> {
    /// The letters in a word.
    length: usize,
    max_turns: u32,
    /// Whether each guess must use the letters that earlier guesses had marked.
    hard: bool,
    /// The words that can be the secret, sorted.
    answers: Cow<'a, [Code]>,
    /// Every word that may be guessed, sorted.
    guesses: Cow<'a, [Code]>,
}

impl TryFrom<Written<'_>> for Rules {
    type Error = RuleError;

    fn try_from(Written { length, max_turns, hard, answers, guesses }: Written) -> Result<Self, RuleError> {
        let rules = Self::new(answers.into(), guesses.into(), hard, max_turns)?;
        if rules.length() != length {
            broken!("the length is {length}, but the words have {} letters", rules.length());
        }
        Ok(rules)
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { hard, max_turns, .. } = *self;
        let (answers, guesses) = (self.answers().into(), self.guesses().into());
        Written { length: self.length(), max_turns, hard, answers, guesses }.serialize(serializer)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { own_lists: None, hard: false, max_turns: 6, sources: Sources::default() }
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        (self.hard, self.max_turns, &self.own_lists) == (other.hard, other.max_turns, &other.own_lists)
    }
}

impl Eq for Rules {}

impl Rules {
    /// Creates rules from the words that can be the secret, and the further words that may be guessed.
    pub fn new(
        answers: Vec<Code>,
        guesses: Vec<Code>,
        hard: bool,
        max_turns: u32,
    ) -> Result<Self, RuleError> {
        let lists = Vocabulary::new(answers, guesses)?;
        let own_lists = (lists != *BUILT_IN).then(|| lists.into());
        Self { own_lists, ..Self::default() }.with_mode(hard, max_turns)
    }

    /// Returns rules with the same lists, but this mode and turn limit.
    pub fn with_mode(&self, hard: bool, max_turns: u32) -> Result<Self, RuleError> {
        if !(1..=MAX_TURNS).contains(&max_turns) {
            broken!(["max-turns"] "the number of turns must be 1 to {MAX_TURNS}, not {max_turns}");
        }
        Ok(Self { hard, max_turns, ..self.clone() })
    }

    /// Returns the number of letters in a word.
    pub fn length(&self) -> usize {
        self.lists().length()
    }

    /// Returns the words that can be the secret, sorted.
    pub fn answers(&self) -> &[Code] {
        &self.lists().answers
    }

    /// Returns every word that may be guessed, sorted.
    pub fn guesses(&self) -> &[Code] {
        &self.lists().guesses
    }

    /// Whether each guess must use the letters that earlier guesses had marked.
    pub fn is_hard(&self) -> bool {
        self.hard
    }

    /// Returns the number of guesses that a player may make.
    pub fn max_turns(&self) -> u32 {
        self.max_turns
    }

    /// Parses a word strictly, in lower case. Fails unless the word may be guessed.
    pub fn word(&self, text: &str) -> Result<Code, RuleError> {
        check_spelling(text, self.length())?;
        let word = text.parse()?;
        if !self.allows(&word) {
            broken!("it is not in the list of guesses");
        }
        Ok(word)
    }

    /// Whether the word is in the list of guesses.
    pub(super) fn allows(&self, word: &Code) -> bool {
        self.guesses().binary_search(word).is_ok()
    }

    pub(super) fn draw(&self, stream: &mut Stream) -> Code {
        self.answers()[stream.index(self.answers().len())]
    }

    /// Returns the fingerprint of the lists, unless they are the built-in ones.
    pub(super) fn fingerprint(&self) -> Option<String> {
        self.own_lists.as_deref().map(Vocabulary::fingerprint)
    }

    /// Whether the lists are the built-in ones.
    pub(super) fn is_built_in(&self) -> bool {
        self.own_lists.is_none()
    }

    fn lists(&self) -> &Vocabulary {
        self.own_lists.as_deref().unwrap_or_else(|| &BUILT_IN)
    }
}
