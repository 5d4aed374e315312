//! The options for gates. A gate is a threshold, such as `--max-mean 5`, that a bot must meet for the command to exit
//! with 0.

use super::per_game::{GameSource, refuse_if_inapplicable};
use super::values;
use crate::cli::{Verdict, console};
use crate::games::Rules;
use crate::stats::{By, Gate, GateOptions, GateResult, Standings};
use crate::util::error::Result;

/// The options that decide the exit status of a finished run.
#[derive(clap::Args)]
#[command(next_help_heading = "Exit status")]
pub struct Gates {
    /// Exit with 0 even if a bot faults
    #[arg(long)]
    allow_faults: bool,
    /// Where a lower score is better: exit with 1 if a bot's mean is above X
    #[arg(long, value_name = "X", value_parser = values::mean)]
    max_mean: Option<f64>,
    /// Where a higher score is better: exit with 1 if the mean of a bot that you named is below X
    #[arg(long, value_name = "X", value_parser = values::mean)]
    min_mean: Option<f64>,
    /// Exit with 1 if a bot that you named lost more than N games
    #[arg(long, value_name = "N")]
    max_losses: Option<u64>,
    /// What ranks, leads and gates go by [default: ranks and leads by skill where there is one, gates by the mean]
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    pub by: Option<By>,
}

impl Gates {
    /// Refuses a gate that does not fit the game's scoring, such as `--max-mean` where a higher score is better.
    pub fn check(&self, rules: &Rules, game_source: GameSource) -> Result<()> {
        if self.max_mean.is_some() {
            refuse_if_inapplicable("--max-mean", rules, game_source, |game| game.lower_is_better())?;
        }
        if self.min_mean.is_some() {
            refuse_if_inapplicable("--min-mean", rules, game_source, |game| !game.lower_is_better())?;
        }
        Ok(())
    }

    /// Returns the gates that were given, in the form that the `stats` module takes.
    pub fn given(&self) -> GateOptions {
        let gates = [
            self.max_mean.map(Gate::MaxMean),
            self.min_mean.map(Gate::MinMean),
            self.max_losses.map(Gate::MaxLosses),
        ];
        GateOptions {
            gates: gates.into_iter().flatten().collect(),
            by: self.by.unwrap_or(By::Mean),
            allows_faults: self.allow_faults,
        }
    }

    /// Returns the verdict on a finished run, and prints each failed gate. The run fails if one of the first `named`
    /// bots fails a gate, or if any bot faulted without `--allow-faults`.
    pub fn judge(&self, standings: &Standings, named: usize) -> Verdict {
        let has_passed = Self::announce(&standings.check_gates(&self.given(), named));
        let is_clean = self.allow_faults || standings.bots.iter().all(|bot| bot.faults.is_empty());
        Verdict::passed_if(has_passed && is_clean)
    }

    /// Prints each failed gate, and returns whether all the gates passed.
    pub fn announce(results: &[GateResult]) -> bool {
        results.iter().filter(|result| !result.passed).for_each(console::fail);
        results.iter().all(|result| result.passed)
    }
}
