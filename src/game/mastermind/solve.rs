//! `keeper solve`: its question, and its answer in words and in JSON.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;

use serde_json::{Value, json};

use super::options::RuleOptions;
use super::strategy::optimal;
use super::strategy::solver::{self, Options};
pub use super::strategy::solver::{Progress, Unsolved};
pub use super::strategy::tree::StrategyFile;
use super::{Code, Rules};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::grid::Grid;
use crate::util::text::count;

/// The options that say what is to be solved.
#[derive(clap::Args)]
pub struct SolveOptions {
    /// Consider only strategies that open with this guess
    #[arg(long, value_name = "CODE")]
    first: Option<String>,
    /// Try only the N most promising guesses in each position: far quicker, but no proof
    #[arg(long, value_name = "N", value_parser = breadth)]
    breadth: Option<usize>,
    #[arg(long, hide = true, value_parser = ["mastermind"])]
    game: Option<String>,
    #[command(flatten)]
    rules: RuleOptions,
}

fn breadth(text: &str) -> Result<usize, &'static str> {
    text.parse().map(NonZeroUsize::get).map_err(|_| "write a number of guesses, 1 or more, such as 4")
}

/// Rules that are small enough for the solver, and perhaps a fixed first guess or a breadth.
pub struct Problem {
    rules: Rules,
    opening: Option<Code>,
    breadth: Option<usize>,
}

impl Problem {
    pub fn new(options: &SolveOptions) -> Result<Self> {
        let rules = Rules::default().with_options(&options.rules)?;
        solver::check_size(&rules)?;
        let opening = options.first.as_deref().map(|code| rules.typed_code(code)).transpose();
        let opening = opening.map_err(|rule| Error::Invalid(format!("--first is not a code: {rule}")))?;
        Ok(Self { rules, opening, breadth: options.breadth })
    }

    pub fn breadth(&self) -> Option<usize> {
        self.breadth
    }

    /// With a breadth, a search that is cancelled gives the best strategy that it has.
    pub fn solve(
        &self,
        jobs: usize,
        cancel: &Cancel,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Solution, Unsolved> {
        let Self { opening, breadth, .. } = *self;
        let options =
            Options { opening, breadth, jobs, cancel: Some(cancel), progress, ..Options::default() };
        let file = solver::solve(&self.rules, &options)?;
        Ok(Solution { file, is_proven: breadth.is_none(), is_opening_fixed: opening.is_some() })
    }

    pub fn why_unsolved(&self) -> String {
        let turns = count(self.rules.max_turns().into(), "turn");
        let opening = self.opening.map(|code| format!(" that opens with {code}")).unwrap_or_default();
        let other_opening = if self.opening.is_some() { ", or try another --first" } else { "" };
        match self.breadth {
            None => format!(
                "no strategy{opening} always wins within {turns}; allow more --max-turns{other_opening}"
            ),
            Some(breadth) => format!(
                "--breadth {breadth} found no strategy{opening} that always wins within {turns}, though there may be \
                 one; allow more --breadth or --max-turns{other_opening}"
            ),
        }
    }

    pub fn unsolved_json(&self) -> Value {
        json!({"rules": self.rules, "total": null, "worst": null, "proven": self.breadth.is_none()})
    }
}

/// The best strategy that was found for a [`Problem`].
pub struct Solution {
    pub file: StrategyFile,
    is_proven: bool,
    is_opening_fixed: bool,
}

impl Solution {
    fn secrets(&self) -> u64 {
        self.file.rules().code_count() as u64
    }

    fn mean(&self) -> f64 {
        self.file.total as f64 / self.secrets() as f64
    }

    /// Why a better strategy may exist, and the best that is known.
    fn caveat(&self) -> Option<String> {
        let reason = match (self.is_proven, self.is_opening_fixed) {
            (true, false) => return None,
            (true, true) => format!("This is the best that opens with {}.", self.file.tree.guess),
            (false, _) => "This is not proved best, as --breadth leaves guesses untried.".to_owned(),
        };
        Some(match optimal::best_known(self.file.rules()) {
            Some(best) => format!("{reason}\nThe {} is a total of {}.", best.name(), best.total),
            None => reason,
        })
    }

    /// The total of the strategy in a file, if that solves the same problem better.
    pub fn better_total_in(&self, path: &Path) -> Option<u64> {
        let other = StrategyFile::read(path).ok()?;
        let rules = self.file.rules();
        let is_rival = other.rules().has_codes_of(rules) && other.worst <= rules.max_turns();
        (is_rival && other.total < self.file.total).then_some(other.total)
    }

    pub fn json(&self) -> Value {
        json!({
            "rules": self.file.rules(),
            "secrets": self.secrets(),
            "total": self.file.total,
            "worst": self.file.worst,
            "mean": self.mean(),
            "first": self.file.tree.guess,
            "proven": self.is_proven,
        })
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let StrategyFile { total, worst, tree, .. } = &self.file;
        writeln!(f, "{}\n", self.file.rules())?;
        writeln!(f, "Total: {total} guesses over {} secrets, a mean of {:.3}", self.secrets(), self.mean())?;
        writeln!(f, "Worst: {worst}\nFirst guess: {}\n", tree.guess)?;
        if let Some(caveat) = self.caveat() {
            writeln!(f, "{caveat}\n")?;
        }

        let counts = self.file.guess_counts();
        let secrets_with = |guesses| counts.iter().filter(|&&count| count == Ok(guesses)).count();
        let mut grid = Grid::default();
        grid.numbers("Guesses", 1..=*worst).numbers("Secrets", (1..=*worst).map(secrets_with));
        writeln!(f, "{grid}")
    }
}
