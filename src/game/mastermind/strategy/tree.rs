//! A strategy written out as a decision tree, and the file format that stores it.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::size::check_size;
use super::{fitting, space};
use crate::game::builtins::Strategy;
use crate::game::mastermind::{Clue, Code, Guess, Rules, View};
use crate::util::files;

const FORMAT: u32 = 1;
const MAX_FILE: u64 = 64 << 20;

/// A guess, and what to do after each feedback but the win.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tree {
    /// The code to try.
    pub guess: Code,
    /// By feedback, written `exact,misplaced`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub next: BTreeMap<String, Tree>,
}

impl Tree {
    /// Returns the subtree that follows a clue. `None` if the clue is for another guess, or if its feedback has no
    /// subtree.
    fn after(&self, clue: &Clue) -> Option<&Self> {
        self.next.get(&clue.feedback().to_string()).filter(|_| clue.guess == self.guess)
    }

    /// Returns how many guesses the tree takes to find a secret, or `None` if it never finds it.
    fn guesses_for(&self, secret: &Code) -> Option<u32> {
        let clue = Clue::new(self.guess, secret.feedback(&self.guess));
        if clue.is_win() {
            return Some(1);
        }
        let later_guesses = self.after(&clue)?.guesses_for(secret)?;
        Some(1 + later_guesses)
    }

    /// Returns the error message for the first guess in the tree that the rules forbid.
    fn illegal_guess(&self, rules: &Rules) -> Option<String> {
        if let Err(problem) = rules.legal_guess(self.guess.as_str()) {
            return Some(problem);
        }
        self.next.values().find_map(|next| next.illegal_guess(rules))
    }

    /// Translates the tree from the symbols of one set of rules to those of another of the same size.
    pub fn respelled(&self, from: &Rules, to: &Rules) -> Self {
        let next = self.next.iter().map(|(feedback, next)| (feedback.clone(), next.respelled(from, to)));
        Self { guess: to.code_from_digits(&from.digits(&self.guess)), next: next.collect() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Strategy,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum GameName {
    Mastermind,
}

/// What `keeper solve --out` writes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StrategyFile {
    r#type: Kind,
    format: u32,
    game: GameName,
    rules: Rules,
    /// The sum of the guesses over all secrets.
    #[serde(default)]
    pub total: u64,
    /// The most guesses that any secret takes.
    #[serde(default)]
    pub worst: u32,
    /// The first guess, and all that follows.
    pub tree: Tree,
}

impl StrategyFile {
    /// Wraps a tree, and computes `total` and `worst` by playing every secret. Fails if the tree misses a secret.
    pub fn new(rules: &Rules, tree: Tree) -> Result<Self, String> {
        let mut file = Self {
            r#type: Kind::Strategy,
            format: FORMAT,
            game: GameName::Mastermind,
            rules: rules.clone(),
            total: 0,
            worst: 0,
            tree,
        };
        for guesses in file.guess_counts() {
            let guesses = guesses.map_err(|secret| format!("it never finds the secret {secret}"))?;
            file.total += u64::from(guesses);
            file.worst = file.worst.max(guesses);
        }
        Ok(file)
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        Self::parse(&files::read_text(path, MAX_FILE).map_err(|error| error.to_string())?)
    }

    /// Parses and checks a strategy file. `total` and `worst` are computed again, and not taken from the file.
    pub fn parse(json: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        if let Ok(Version { format }) = serde_json::from_str(json)
            && format > FORMAT
        {
            return Err(format!(
                "it has format {format}, and this keeper reads format {FORMAT}; upgrade the keeper"
            ));
        }
        let Self { rules, tree, .. } = serde_json::from_str(json)
            .map_err(|error| format!("{error}; `keeper solve --out FILE` writes one"))?;
        check_size(&rules, "a strategy file", space::MAX_CODES).map_err(|error| error.to_string())?;
        if let Some(problem) = tree.illegal_guess(&rules) {
            return Err(problem);
        }
        Self::new(&rules, tree)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Returns the number of guesses for each secret. A secret that the tree never finds gives `Err(secret)`.
    pub fn guess_counts(&self) -> Vec<Result<u32, Code>> {
        let secrets = (0..self.rules.code_count() as u32).map(|index| self.rules.nth_code(index));
        secrets.map(|secret| self.tree.guesses_for(&secret).ok_or(secret)).collect()
    }
}

impl Strategy<Rules> for StrategyFile {
    /// Follows the tree. If the history has left the tree, plays the lowest code that fits.
    fn choose(&self, View { history }: &View, _seed: u32) -> Option<Guess> {
        let guess = match history.iter().try_fold(&self.tree, Tree::after) {
            Some(planned) => planned.guess,
            None => fitting::first(&self.rules, history)?,
        };
        Some(Guess { guess })
    }
}
