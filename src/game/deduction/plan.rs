//! A decision tree that is known to find every secret with legal guesses.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::puzzle::not_allowed;
use super::tree::Tree;
use super::{Class, Clue, Code, Deduction, Guess, Puzzle, clues};
use crate::game::builtins::Strategy;

/// A whole strategy for some rules, and what it scores.
#[derive(Clone)]
pub struct Plan {
    pub puzzle: Arc<dyn Puzzle>,
    pub tree: Tree,
    /// For each turn from the first, the number of secrets that are found in it.
    pub found_by_turn: Vec<u64>,
}

impl Plan {
    /// Plays a tree against every secret. Fails if the tree misses a secret, or makes an illegal guess.
    pub fn new(puzzle: Arc<dyn Puzzle>, tree: Tree) -> Result<Self, String> {
        check_guesses(&*puzzle, &tree)?;
        let secrets: Vec<Code> =
            (0..puzzle.secret_count() as u32).map(|index| puzzle.nth_secret(index)).collect();
        let mut found_by_turn = Vec::new();
        play(&*puzzle, &tree, &secrets, &mut Vec::new(), &mut found_by_turn)?;
        Ok(Self { puzzle, tree, found_by_turn })
    }

    /// Returns the sum of the guesses over all secrets.
    pub fn total(&self) -> u64 {
        self.found_by_turn.iter().zip(1..).map(|(found, turn)| found * turn).sum()
    }

    /// Returns the most guesses that any secret takes.
    pub fn worst(&self) -> u32 {
        self.found_by_turn.len() as u32
    }

    /// Follows the tree. If the history has left the tree, plays the lowest code that fits.
    fn next_guess(&self, history: &[Clue]) -> Option<Code> {
        let planned = history.iter().try_fold(&self.tree, |tree, clue| {
            tree.next.get(&self.puzzle.feedback_text(clue.class)).filter(|_| clue.guess == tree.guess)
        });
        planned.map(|tree| tree.guess).or_else(|| self.puzzle.nth_fitting(history, 0))
    }
}

impl<D: Deduction> Strategy<D> for Plan {
    fn choose(&self, view: &D::View, _seed: u32) -> Option<Guess> {
        Some(Guess { guess: self.next_guess(&clues(D::history(view)))? })
    }
}

/// Fails on the first guess in the tree that the rules never allow.
fn check_guesses(puzzle: &dyn Puzzle, tree: &Tree) -> Result<(), String> {
    let guess = tree.guess.as_str();
    puzzle.read_guess(guess).map_err(|rule| not_allowed(guess, &rule))?;
    tree.next.values().try_for_each(|next| check_guesses(puzzle, next))
}

/// Plays the tree against the `secrets`, which fit the `history`, and counts in which turn each is found.
fn play(
    puzzle: &dyn Puzzle,
    tree: &Tree,
    secrets: &[Code],
    history: &mut Vec<Clue>,
    found_by_turn: &mut Vec<u64>,
) -> Result<(), String> {
    puzzle.check_after(history, &tree.guess).map_err(|rule| not_allowed(tree.guess.as_str(), &rule))?;
    found_by_turn.resize(found_by_turn.len().max(history.len() + 1), 0);
    let mut parts: BTreeMap<Class, Vec<Code>> = BTreeMap::new();
    for secret in secrets {
        if *secret == tree.guess {
            found_by_turn[history.len()] += 1;
        } else {
            parts.entry(puzzle.class(secret, &tree.guess)).or_default().push(*secret);
        }
    }
    for (class, part) in parts {
        let next = tree.next.get(&puzzle.feedback_text(class));
        let next = next.ok_or_else(|| format!("it never finds the secret {}", part[0]))?;
        history.push(Clue { guess: tree.guess, class });
        play(puzzle, next, &part, history, found_by_turn)?;
        history.pop();
    }
    Ok(())
}
