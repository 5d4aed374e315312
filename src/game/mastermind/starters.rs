//! The example bot that `keeper new` writes for each language.

use super::Rules;
use crate::game::starters::{Example, StarterLanguage, Starters, example};

/// Provides the example bots in `bots/mastermind` as starters.
pub struct MastermindStarters;

impl Starters<Rules> for MastermindStarters {
    fn starter(&self, language: StarterLanguage) -> Option<Example> {
        Some(match language {
            StarterLanguage::Python => example!("mastermind", "first_fit.py"),
            StarterLanguage::Java => example!("mastermind", "Eliminator.java"),
            StarterLanguage::Javascript => example!("mastermind", "random_fit.js"),
            StarterLanguage::C => example!("mastermind", "minimax.c"),
            StarterLanguage::Rust => example!("mastermind", "most_parts.rs"),
            StarterLanguage::Sh => example!("mastermind", "next_fit.sh"),
        })
    }
}
