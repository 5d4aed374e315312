//! The example bot that `keeper new` writes for each language.

use super::Rules;
use crate::game::starters::{Example, StarterLanguage, Starters, example};

/// Provides the example bots in `bots/words` as starters.
pub struct WordsStarters;

impl Starters<Rules> for WordsStarters {
    fn starter(&self, language: StarterLanguage) -> Option<Example> {
        Some(match language {
            StarterLanguage::Python => example!("words", "first_fit.py"),
            StarterLanguage::Java => example!("words", "Eliminator.java"),
            StarterLanguage::Javascript => example!("words", "random_fit.js"),
            StarterLanguage::C => example!("words", "minimax.c"),
            StarterLanguage::Rust => example!("words", "most_parts.rs"),
            StarterLanguage::Sh => example!("words", "next_fit.sh"),
        })
    }
}
