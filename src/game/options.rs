//! A game's rules on the command line.

use super::Game;
use crate::util::error::Result;

/// Turns options into rules, and back.
pub trait Configure: Game {
    /// Their names must differ from those of other games.
    type RuleOptions: clap::Args;

    /// These rules, changed as the options say.
    fn with_options(&self, options: &Self::RuleOptions) -> Result<Self>;

    /// The options that turn the default rules into these.
    fn as_options(&self) -> Vec<String>;
}
