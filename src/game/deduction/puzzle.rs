//! What a game must say about its codes and its feedback, for the bots, the coach and the solver to play it.

use std::fmt::Display;
use std::sync::Arc;

use serde_json::Value;
use serde_json::value::RawValue;

use super::tree::Tree;
use super::{Class, Clue, Code, Guess, Kernel};
use crate::game::{Game, RuleError};
use crate::seed::Stream;
use crate::util::error::Result;
use crate::util::text::excerpt;

/// The highest turn limit. It is so high that it changes no optimum.
pub const MAX_TURNS: u32 = 1000;

/// Connects a game's own types to the [`Puzzle`] that its rules are.
pub trait Deduction: Puzzle + Game<Setup = Code, Move = Guess> {
    /// A guess with its feedback, as the protocol writes it.
    type Turn: Copy + Into<Clue>;

    /// Returns the turns that a bot is shown.
    fn history(view: &Self::View) -> &[Self::Turn];

    /// Returns a recorded game's secret and its turns.
    fn played(transcript: &Self::Transcript) -> (Code, &[Self::Turn]);

    /// Returns a copy of the rules that does not name their game.
    fn puzzle(&self) -> Arc<dyn Puzzle> {
        Arc::new(self.clone())
    }
}

/// The rules of a game in which one player finds a secret from the feedback on guesses.
pub trait Puzzle: Display + Send + Sync {
    /// Returns the game's name, and the words for its parts.
    fn terms(&self) -> &'static Terms;

    /// Returns the number of guesses that a player may make.
    fn max_turns(&self) -> u32;

    /// Returns the rules as JSON, as in `hello`.
    fn to_json(&self) -> Box<RawValue>;

    /// Reads other rules of the same game.
    fn read_rules(&self, json: Value) -> serde_json::Result<Arc<dyn Puzzle>>;

    /// Returns the number of possible secrets, or `u128::MAX` if there are more than that.
    fn secret_count(&self) -> u128;

    /// Formats the number of possible secrets for a message.
    fn secret_count_in_words(&self) -> String {
        self.secret_count().to_string()
    }

    /// Returns the secret at `index` in the sorted list of all secrets.
    fn nth_secret(&self, index: u32) -> Code;

    /// Draws a secret from `stream`. Every secret is equally likely.
    fn draw(&self, stream: &mut Stream) -> Code;

    /// Whether `code` can be the secret.
    fn is_secret(&self, code: &Code) -> bool;

    /// Whether `code` may be the first guess.
    fn allows(&self, code: &Code) -> bool;

    /// Parses a bot's guess, which must be written exactly. Fails unless it may be the first guess.
    fn read_guess(&self, text: &str) -> Result<Code, RuleError>;

    /// Parses a guess that a person typed. Fails unless it may be the first guess.
    fn parse_guess(&self, text: &str) -> Result<Code, RuleError>;

    /// Parses a secret that a person typed.
    fn parse_secret(&self, text: &str) -> Result<Code, RuleError> {
        self.parse_guess(text)
    }

    /// Fails if the rules forbid `guess` after the `history`, though they allow it as a first guess.
    fn check_after(&self, _history: &[Clue], _guess: &Code) -> Result<(), RuleError> {
        Ok(())
    }

    /// Returns the class of the feedback that `guess` gets if the secret is `secret`.
    fn class(&self, secret: &Code, guess: &Code) -> Class;

    /// Writes a feedback as people and strategy files do, such as `1,0`.
    fn feedback_text(&self, class: Class) -> String;

    /// Returns an object with the keys that a feedback has in the protocol.
    fn feedback_keys(&self, class: Class) -> Value;

    /// Parses a feedback that a person typed.
    fn parse_feedback(&self, text: &str) -> Result<Class, RuleError>;

    /// Counts the secrets that fit the history. The rules must be small enough for [`Job::Count`].
    fn count_fitting(&self, history: &[Clue]) -> usize;

    /// Returns the secret at `index` in the sorted list of those that fit the history. The rules must be small enough
    /// for [`Job::Count`], or for [`Job::FindFirst`] if `index` is 0.
    fn nth_fitting(&self, history: &[Clue], index: usize) -> Option<Code>;

    /// Fails if the rules are too large for a job. `what` names the job in the message.
    fn check_size(&self, job: Job, what: &str) -> Result<()>;

    /// Numbers the codes. The rules must be small enough for [`Job::List`].
    fn kernel(&self) -> Box<dyn Kernel>;

    /// Returns a change of codes that leaves all feedback as it is, and that turns `opening` into one of a few first
    /// guesses. Games with different first guesses can then share cached work.
    fn relabelling(&self, _opening: &Code) -> Option<Relabel> {
        None
    }

    /// Returns an optimal strategy that comes with the keeper, if there is one for these codes. The strategy ignores
    /// the turn limit.
    fn stored_tree(&self) -> Option<Tree> {
        None
    }

    /// Returns the least stored total of a strategy for these codes that always wins within `turns`.
    fn stored_total(&self, turns: u32) -> Option<StoredTotal>;

    /// Returns the first guess with the best score under the turn limit, and that score summed over all secrets, if they
    /// are stored. Unlike a stored total, this allows for strategies that lose a game.
    fn best_opening(&self) -> Option<(Code, u32)>;

    /// Returns the best summed score that is possible after this first guess, if it is stored.
    fn opening_cost(&self, _opening: &Code) -> Option<u32> {
        None
    }
}

impl dyn Puzzle + '_ {
    /// Whether the rules are small enough for a job.
    pub fn can(&self, job: Job) -> bool {
        self.check_size(job, "").is_ok()
    }

    /// Returns the clue that `guess` gives if the secret is `secret`.
    pub fn clue(&self, secret: &Code, guess: Code) -> Clue {
        Clue { guess, class: self.class(secret, &guess) }
    }

    /// Whether `code` gives the clue's feedback, and so is not ruled out by it.
    pub fn fits(&self, code: &Code, clue: &Clue) -> bool {
        self.class(code, &clue.guess) == clue.class
    }

    /// Whether the clue's guess was the secret.
    pub fn is_win(&self, clue: &Clue) -> bool {
        self.fits(&clue.guess, clue)
    }
}

/// Returns the message for a guess that breaks a rule.
pub fn not_allowed(guess: &str, rule: &RuleError) -> String {
    format!("the guess \"{}\" is not allowed: {rule}", excerpt(guess))
}

/// Changes a code into its image under a symmetry of the rules.
pub type Relabel = Box<dyn Fn(&Code) -> Code>;

/// Work that large rules make too slow.
#[derive(Clone, Copy)]
pub enum Job {
    /// Finding the first secret that fits a history.
    FindFirst,
    /// Counting the secrets that fit a history.
    Count,
    /// Listing all codes, and trying each as a guess.
    List,
    /// Searching for an optimal strategy.
    Solve,
}

/// A game's name, and the words for its parts.
pub struct Terms {
    /// The game's name in a strategy file.
    pub name: &'static str,
    /// What a code is called, such as `word`.
    pub code: &'static str,
    /// How a turn is typed, such as `GUESS=MARKS`.
    pub turn_form: &'static str,
    /// Ends a sentence that starts "Feedback is", such as `exact,misplaced`.
    pub feedback_form: &'static str,
}

/// The total of the best known strategy, for rules that take too long to solve after a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoredTotal {
    pub total: u64,
    /// False if a better strategy may yet be found.
    pub is_proven: bool,
    /// The strategy's first guess. If it is stored, the rest of the strategy takes only a moment to find again.
    pub opening: Option<Code>,
}
