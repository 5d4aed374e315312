use super::Rules;
use crate::game::options::Configure;
use crate::util::error::{Error, Result};

/// The options that change tic-tac-toe's rules.
#[derive(clap::Args)]
#[group(skip)]
pub struct RuleOptions {
    /// Tic-tac-toe: rows and columns, 3 to 15 [default: 4]
    #[arg(long, value_name = "N")]
    pub size: Option<usize>,
    /// Tic-tac-toe: how many in a row win [default: the size]
    #[arg(long, value_name = "K")]
    line: Option<usize>,
}

impl Configure for Rules {
    type RuleOptions = RuleOptions;

    fn with_options(&self, options: &RuleOptions) -> Result<Self> {
        let size = options.size.unwrap_or(self.size());
        let line = options.line.unwrap_or(if size == self.size() { self.line() } else { size });
        Self::new(size, line)
            .map_err(|rule| Error::Invalid(format!("{rule} (see --size and --line)")).blaming(rule.options))
    }

    fn as_options(&self) -> Vec<String> {
        let mut options = Vec::new();
        if self.size() != Self::default().size() {
            options.push(format!("--size {}", self.size()));
        }
        if self.line() != self.size() {
            options.push(format!("--line {}", self.line()));
        }
        options
    }
}
