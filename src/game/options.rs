//! An optional part of a game: the command-line options that change its rules.

use std::path::PathBuf;

use clap::{ArgMatches, Command, FromArgMatches};

use super::Game;
use crate::util::error::{Error, Result};

/// Turns command-line options into rules, and rules back into options. By default a game has no options.
pub trait Configure<G: Game> {
    /// Adds the options to a command. Games share an option by giving it the same name and type.
    fn add_options(&self, command: Command) -> Command {
        command
    }

    /// Returns the `rules`, changed as the options say.
    fn apply(&self, rules: &G, _given: &GivenOptions) -> Result<G> {
        Ok(rules.clone())
    }

    /// Returns the options that turn the default rules into these `rules`.
    fn as_options(&self, _rules: &G) -> Vec<String> {
        Vec::new()
    }

    /// Returns the files that the options named. No output may replace them.
    fn files(&self, _rules: &G) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Returns the same rules, but with each of their files known by its bare name, as a student would have it.
    fn without_folders(&self, rules: &G) -> G {
        rules.clone()
    }
}

/// The default for a game whose rules have no options.
pub struct NoOptions;

impl<G: Game> Configure<G> for NoOptions {}

/// The options that the user gave, from which each game reads its own.
#[derive(Default)]
pub struct GivenOptions {
    /// A later layer overrides an earlier layer, as the command line overrides a contest file.
    pub layers: Vec<ArgMatches>,
}

impl GivenOptions {
    /// Reads one game's struct of options. Options that were not given keep their default values.
    pub fn read<O: FromArgMatches + Default>(&self) -> Result<O> {
        let mut options = O::default();
        for layer in &self.layers {
            options.update_from_arg_matches(layer).map_err(|error| Error::Invalid(error.to_string()))?;
        }
        Ok(options)
    }
}
