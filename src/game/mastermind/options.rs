//! The command-line options that change Mastermind's rules.

use clap::{Args, Command};

use super::{PALETTE, Rules};
use crate::game::options::{Configure, GivenOptions};
use crate::util::error::{Error, Result};

/// The options that change Mastermind's rules.
#[derive(Default, Args)]
#[group(skip)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// Mastermind: pegs in a code, 1 to 32 [default: 4]
    #[arg(long, value_name = "N")]
    pegs: Option<usize>,
    /// Mastermind: the first N colors of roygbivwkpcmtsaldefhjnquxz, 2 to 26 [default: 7]
    #[arg(long, value_name = "N", alias = "colours", conflicts_with = "symbols")]
    colors: Option<usize>,
    /// Mastermind: 2 to 36 letters or digits to use as the colors
    #[arg(long, value_name = "TEXT")]
    symbols: Option<String>,
    /// Mastermind: no code repeats a color (Bulls and Cows)
    #[arg(long)]
    no_repeats: bool,
    /// Mastermind: guesses allowed, 1 to 1000 [default: 10]
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,
}

impl Rules {
    /// Returns a copy of these rules with the given options applied.
    fn with_options(&self, options: &RuleOptions) -> Result<Self> {
        let colors = match options.colors {
            Some(count) if (2..=PALETTE.len()).contains(&count) => &PALETTE[..count],
            Some(count) => {
                let problem =
                    format!("--colors must be 2 to {}, not {count}; --symbols takes more", PALETTE.len());
                return Err(Error::Invalid(problem).caused_by_options(&["colors"]));
            }
            None => options.symbols.as_deref().unwrap_or(self.colors()),
        };
        let pegs = options.pegs.unwrap_or(self.pegs());
        let repeats = self.repeats() && !options.no_repeats;
        let turns = options.max_turns.unwrap_or(self.max_turns());
        Self::new(pegs, colors, repeats, turns).map_err(|rule| {
            Error::Invalid(format!("{rule} (see --pegs, --colors, --symbols and --max-turns)"))
                .caused_by_options(rule.options)
        })
    }
}

/// Adds [`RuleOptions`] to a command, and converts between those options and [`Rules`].
pub struct MastermindOptions;

impl Configure<Rules> for MastermindOptions {
    fn add_options(&self, command: Command) -> Command {
        RuleOptions::augment_args(command)
    }

    fn apply(&self, rules: &Rules, given: &GivenOptions) -> Result<Rules> {
        rules.with_options(&given.read()?)
    }

    fn as_options(&self, rules: &Rules) -> Vec<String> {
        let default = Rules::default();
        let mut options = Vec::new();
        if rules.pegs() != default.pegs() {
            options.push(format!("--pegs {}", rules.pegs()));
        }
        if !PALETTE.starts_with(rules.colors()) {
            options.push(format!("--symbols {}", rules.colors()));
        } else if rules.colors() != default.colors() {
            options.push(format!("--colors {}", rules.colors().len()));
        }
        if !rules.repeats() {
            options.push("--no-repeats".into());
        }
        if rules.max_turns() != default.max_turns() {
            options.push(format!("--max-turns {}", rules.max_turns()));
        }
        options
    }
}
