//! Mastermind's side of `keeper solve`: the options, the call to the solver, and the result as text and as JSON.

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
    #[arg(long, value_name = "N", value_parser = parse_breadth)]
    breadth: Option<usize>,
    #[arg(long, hide = true, value_parser = ["mastermind"])]
    game: Option<String>,
    #[command(flatten)]
    rules: RuleOptions,
}

fn parse_breadth(text: &str) -> Result<usize, &'static str> {
    text.parse().map(NonZeroUsize::get).map_err(|_| "write a number of guesses, 1 or more, such as 4")
}

/// What the solver is asked to do: rules that are small enough to solve, with an optional first guess and breadth.
pub struct SolveRequest {
    rules: Rules,
    opening: Option<Code>,
    breadth: Option<usize>,
}

impl SolveRequest {
    pub fn new(options: &SolveOptions) -> Result<Self> {
        let rules = Rules::default().with_options(&options.rules)?;
        solver::check_size(&rules)?;
        let opening = options.first.as_deref().map(|code| rules.parse_typed_code(code)).transpose();
        let opening = opening.map_err(|rule| Error::Invalid(format!("--first is not a code: {rule}")))?;
        Ok(Self { rules, opening, breadth: options.breadth })
    }

    pub fn breadth(&self) -> Option<usize> {
        self.breadth
    }

    /// Runs the solver on `jobs` threads. If a search with a breadth is cancelled, the result is the best strategy
    /// found so far.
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

    /// Returns the message for a search that found no strategy, with the options to try next.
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

    /// Returns the `--json` output for a search that found no strategy.
    pub fn unsolved_json(&self) -> Value {
        json!({"rules": self.rules, "total": null, "worst": null, "proven": self.breadth.is_none()})
    }
}

/// The best strategy that was found for a [`SolveRequest`].
pub struct Solution {
    pub file: StrategyFile,
    is_proven: bool,
    is_opening_fixed: bool,
}

impl Solution {
    fn secret_count(&self) -> u64 {
        self.file.rules().code_count() as u64
    }

    fn mean(&self) -> f64 {
        self.file.total as f64 / self.secret_count() as f64
    }

    /// Returns a note on why a better strategy may exist, with the best known total if there is one. Returns `None` if
    /// this strategy is proved best over all first guesses.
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

    /// Returns the total of the strategy in the file at `path`, if that strategy beats this solution. To count, the
    /// file must have the same codes, keep within the turn limit, and have a lower total.
    pub fn better_total_in(&self, path: &Path) -> Option<u64> {
        let other = StrategyFile::read(path).ok()?;
        let rules = self.file.rules();
        let is_comparable = other.rules().has_same_codes_as(rules) && other.worst <= rules.max_turns();
        (is_comparable && other.total < self.file.total).then_some(other.total)
    }

    /// Returns the `--json` output for this solution.
    pub fn json(&self) -> Value {
        json!({
            "rules": self.file.rules(),
            "secrets": self.secret_count(),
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
        writeln!(
            f,
            "Total: {total} guesses over {} secrets, a mean of {:.3}",
            self.secret_count(),
            self.mean()
        )?;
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
