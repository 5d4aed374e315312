//! A strategy written out as a decision tree.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Code;

/// A guess, and what to do after each feedback but the win.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tree {
    /// The code or word to try.
    pub guess: Code,
    /// By feedback, written `exact,misplaced` in Mastermind, and as the marks in words.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub next: BTreeMap<String, Tree>,
}

impl Tree {
    /// Returns a tree of one guess.
    pub fn leaf(guess: Code) -> Self {
        Self { guess, next: BTreeMap::new() }
    }

    /// Returns the tree with each of its guesses changed.
    pub fn map(&self, change: &dyn Fn(&Code) -> Code) -> Self {
        let next = self.next.iter().map(|(feedback, next)| (feedback.clone(), next.map(change)));
        Self { guess: change(&self.guess), next: next.collect() }
    }
}
