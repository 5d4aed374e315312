//! The command-line options that change tic-tac-toe's rules.

use clap::{Args, Command};

use super::Rules;
use crate::game::options::{Configure, GivenOptions};
use crate::util::error::{Error, Result};

/// The options that change tic-tac-toe's rules.
#[derive(Default, Args)]
#[group(skip)]
pub struct RuleOptions {
    /// Tic-tac-toe: rows and columns, 3 to 15 [default: 4]
    #[arg(long, value_name = "N")]
    pub size: Option<usize>,
    /// Tic-tac-toe: how many in a row win [default: the size]
    #[arg(long, value_name = "K")]
    line: Option<usize>,
}

impl Rules {
    /// Returns a copy of these rules with the given options applied. If `--size` changes the size and there is no
    /// `--line`, the winning line is as long as the new size.
    pub(super) fn with_options(&self, options: &RuleOptions) -> Result<Self> {
        let size = options.size.unwrap_or(self.size());
        let line = options.line.unwrap_or(if size == self.size() { self.line() } else { size });
        Self::new(size, line).map_err(|rule| {
            Error::Invalid(format!("{rule} (see --size and --line)")).caused_by_options(rule.options)
        })
    }
}

/// Adds [`RuleOptions`] to a command, and converts between those options and [`Rules`].
pub struct TicTacToeOptions;

impl Configure<Rules> for TicTacToeOptions {
    fn add_options(&self, command: Command) -> Command {
        RuleOptions::augment_args(command)
    }

    fn apply(&self, rules: &Rules, given: &GivenOptions) -> Result<Rules> {
        rules.with_options(&given.read()?)
    }

    fn as_options(&self, rules: &Rules) -> Vec<String> {
        let mut options = Vec::new();
        if rules.size() != Rules::default().size() {
            options.push(format!("--size {}", rules.size()));
        }
        if rules.line() != rules.size() {
            options.push(format!("--line {}", rules.line()));
        }
        options
    }
}
