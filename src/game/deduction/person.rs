//! What every guessing game offers a person in `keeper play`.

use std::sync::Arc;

use super::coach::review;
use super::deal::parse_secret;
use super::{Clue, Code, Puzzle, commentary};
use crate::seed::Seed;
use crate::util::error::Result;

/// The options of `keeper play` for a game with a secret.
#[derive(Default, clap::Args)]
#[group(skip)]
pub struct PlayOptions {
    /// Mastermind and words: fix the secret
    #[arg(long, value_name = "CODE")]
    secret: Option<String>,
}

impl PlayOptions {
    /// Returns the secret that was given, or else that of the seed's first game.
    pub fn secret(&self, puzzle: &dyn Puzzle, seed: &Seed) -> Result<Code> {
        match &self.secret {
            Some(text) => parse_secret(puzzle, text),
            None => Ok(puzzle.draw(&mut seed.stream("secret", 1))),
        }
    }
}

/// Returns the coach's remarks on a person's guesses, unless they made none.
pub fn review_for_person(puzzle: &Arc<dyn Puzzle>, history: &[Clue]) -> Option<String> {
    (!history.is_empty()).then(|| commentary::turns(&review(puzzle, history, false)))
}
