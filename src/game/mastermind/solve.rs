//! `keeper solve`: its question, and its answer in words and in JSON.

use std::fmt;

use serde_json::{Value, json};

use super::options::RuleOptions;
pub use super::strategy::solver::Progress;
use super::strategy::solver::{self, Options};
pub use super::strategy::tree::StrategyFile;
use super::{Code, Rules};
use crate::game::Game;
use crate::game::options::Configure;
use crate::util::error::{Error, Result};
use crate::util::grid::Grid;
use crate::util::text::{count, thousands};

/// The options that say what is to be solved.
#[derive(clap::Args)]
pub struct SolveOptions {
    /// Consider only strategies that open with this guess
    #[arg(long, value_name = "CODE")]
    first: Option<String>,
    #[arg(long, hide = true, value_parser = [Rules::PROFILE.name])]
    game: Option<String>,
    #[command(flatten)]
    rules: RuleOptions,
}

/// Rules that are small enough for the solver, and perhaps a fixed first guess.
pub struct Problem {
    rules: Rules,
    opening: Option<Code>,
}

impl Problem {
    pub fn new(options: &SolveOptions) -> Result<Self> {
        let rules = Rules::default().with_options(&options.rules)?;
        solver::check_size(&rules)?;
        let opening = options.first.as_deref().map(|code| rules.typed_code(code)).transpose();
        let opening = opening.map_err(|rule| Error::Invalid(format!("--first is not a code: {rule}")))?;
        Ok(Self { rules, opening })
    }

    /// A warning, if the search may take very long.
    pub fn caution(&self) -> Option<String> {
        // Where feedback tells little, as with two colours or with every colour in every code, games are long
        // and small rules are already hard.
        let colors = self.rules.colors().len();
        let tells_little = colors == 2 || !self.rules.repeats() && colors <= self.rules.pegs() + 1;
        let codes = self.rules.code_count() as u64;
        if codes <= if tells_little { 2000 } else { 6000 } {
            return None;
        }
        Some(format!("with {} codes the search may take hours or more; Ctrl-C stops it", thousands(codes)))
    }

    /// `None` if no strategy always wins in time.
    pub fn solve(&self, jobs: usize, progress: &(dyn Fn(Progress) + Sync)) -> Option<Solution> {
        let options = Options { opening: self.opening, jobs, progress, ..Options::default() };
        solver::solve(&self.rules, &options).ok().map(Solution)
    }

    pub fn why_unsolved(&self) -> String {
        let turns = count(self.rules.max_turns().into(), "turn");
        format!("no strategy always wins within {turns}; allow more --max-turns")
    }

    pub fn unsolved_json(&self) -> Value {
        json!({"rules": self.rules, "total": null, "worst": null})
    }
}

/// The best strategy for a [`Problem`].
pub struct Solution(pub StrategyFile);

impl Solution {
    fn secrets(&self) -> u64 {
        self.0.rules().code_count() as u64
    }

    fn mean(&self) -> f64 {
        self.0.total as f64 / self.secrets() as f64
    }

    pub fn json(&self) -> Value {
        json!({
            "rules": self.0.rules(),
            "secrets": self.secrets(),
            "total": self.0.total,
            "worst": self.0.worst,
            "mean": self.mean(),
            "first": self.0.tree.guess,
        })
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let StrategyFile { total, worst, tree, .. } = &self.0;
        writeln!(f, "{}\n", self.0.rules())?;
        writeln!(f, "Total: {total} guesses over {} secrets, a mean of {:.3}", self.secrets(), self.mean())?;
        writeln!(f, "Worst: {worst}\nFirst guess: {}\n", tree.guess)?;

        let counts = self.0.guess_counts();
        let secrets_with = |guesses| counts.iter().filter(|&&count| count == Ok(guesses)).count();
        let mut grid = Grid::default();
        grid.numbers("Guesses", 1..=*worst).numbers("Secrets", (1..=*worst).map(secrets_with));
        writeln!(f, "{grid}")
    }
}
