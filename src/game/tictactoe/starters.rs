//! The example bot that `keeper new` writes for each language.

use super::Rules;
use crate::game::starters::{Example, StarterLanguage, Starters, example};

/// Provides the example bots in `bots/tictactoe` as starters.
pub struct TicTacToeStarters;

impl Starters<Rules> for TicTacToeStarters {
    fn starter(&self, language: StarterLanguage) -> Option<Example> {
        Some(match language {
            StarterLanguage::Python => example!("tictactoe", "win_or_block.py"),
            StarterLanguage::Java => example!("tictactoe", "Neighbor.java"),
            StarterLanguage::Javascript => example!("tictactoe", "search.js"),
            StarterLanguage::C => example!("tictactoe", "center.c"),
            StarterLanguage::Rust => example!("tictactoe", "longest_run.rs"),
            StarterLanguage::Sh => example!("tictactoe", "any_cell.sh"),
        })
    }
}
