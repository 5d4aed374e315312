//! What makes a finished run exit with 1.

use super::per_game::refuse_unsuited;
use super::values;
use crate::cli::{Verdict, console};
use crate::games::Rules;
use crate::stats::{By, Standing};
use crate::util::error::Result;

/// The options that decide the exit status of a finished run.
#[derive(clap::Args)]
#[command(next_help_heading = "Exit status")]
pub struct Gates {
    /// Exit with 0 even if a bot faults
    #[arg(long)]
    allow_faults: bool,
    /// Mastermind: exit with 1 if a bot's mean is above X
    #[arg(long, value_name = "X", value_parser = values::mean)]
    max_mean: Option<f64>,
    /// Tic-tac-toe: exit with 1 if the mean of a bot that you named is below X
    #[arg(long, value_name = "X", value_parser = values::mean)]
    min_mean: Option<f64>,
    /// What ranks, leads and these gates go by: the mean score, or skill, which has the luck taken out
    #[arg(long, value_name = "WHAT", default_value = "mean", ignore_case = true)]
    pub by: By,
}

impl Gates {
    pub fn check(&self, rules: &Rules) -> Result<()> {
        if self.max_mean.is_some() {
            refuse_unsuited("--max-mean", rules, |game| game.lower_is_better())?;
        }
        if self.min_mean.is_some() {
            refuse_unsuited("--min-mean", rules, |game| !game.lower_is_better())?;
        }
        Ok(())
    }

    /// Only the first `gated` bots are held to a mean. The others are opponents that the keeper supplied.
    pub fn judge(&self, bots: &[Standing], gated: usize) -> Verdict {
        let mut is_well = self.allow_faults || bots.iter().all(|bot| bot.faults.is_empty());
        for bot in bots.iter().filter(|bot| bot.entry < gated) {
            let Some(mean) = bot.result(self.by).map(|mean| mean.value) else { continue };
            let above =
                self.max_mean.filter(|&most| mean > most).map(|most| format!("above --max-mean {most}"));
            let below =
                self.min_mean.filter(|&least| mean < least).map(|least| format!("below --min-mean {least}"));
            if let Some(miss) = above.or(below) {
                console::fail(format!("the {} of {} is {mean}, {miss}", self.by.name(), bot.name));
                is_well = false;
            }
        }
        Verdict::passed_if(is_well)
    }
}
