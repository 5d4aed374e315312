//! The games' side of `keeper solve`: the options, the call to the solver, and the result as text and as JSON.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::plan::Plan;
use super::puzzle::Job;
use super::solver::{self, Options};
pub use super::solver::{Progress, Unsolved};
use super::space::Space;
use super::{Code, Puzzle, optimal, strategy_file};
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
}

fn parse_breadth(text: &str) -> Result<usize, &'static str> {
    text.parse().map(NonZeroUsize::get).map_err(|_| "write a number of guesses, 1 or more, such as 4")
}

/// What the solver is asked to do: rules that are small enough to solve, with an optional first guess and breadth.
pub struct SolveRequest {
    puzzle: Arc<dyn Puzzle>,
    opening: Option<Code>,
    breadth: Option<usize>,
}

impl SolveRequest {
    pub fn new(puzzle: Arc<dyn Puzzle>, options: &SolveOptions) -> Result<Self> {
        puzzle.check_size(Job::Solve, "keeper solve")?;
        let opening = options.first.as_deref().map(|code| puzzle.parse_guess(code)).transpose();
        let code = puzzle.terms().code;
        let opening = opening.map_err(|rule| Error::Invalid(format!("--first is not a {code}: {rule}")))?;
        Ok(Self { puzzle, opening, breadth: options.breadth })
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
        let plan = solver::solve(&Space::new(self.puzzle.clone()), &options)?;
        Ok(Solution { plan, is_proven: breadth.is_none(), is_opening_fixed: opening.is_some() })
    }

    /// Returns the message for a search that found no strategy, with the options to try next.
    pub fn why_unsolved(&self) -> String {
        let turns = count(self.puzzle.max_turns().into(), "turn");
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
        json!({"rules": self.puzzle.to_json(), "total": null, "worst": null, "proven": self.breadth.is_none()})
    }
}

/// The best strategy that was found for a [`SolveRequest`].
pub struct Solution {
    plan: Plan,
    is_proven: bool,
    is_opening_fixed: bool,
}

impl Solution {
    fn secret_count(&self) -> u64 {
        self.plan.puzzle.secret_count() as u64
    }

    fn mean(&self) -> f64 {
        self.plan.total() as f64 / self.secret_count() as f64
    }

    /// Returns a note on why a better strategy may exist, with the best known total if there is one. Returns `None` if
    /// this strategy is proved best over all first guesses.
    fn caveat(&self) -> Option<String> {
        let reason = match (self.is_proven, self.is_opening_fixed) {
            (true, false) => return None,
            (true, true) => format!("This is the best that opens with {}.", self.plan.tree.guess),
            (false, _) => "This is not proved best, as --breadth leaves guesses untried.".to_owned(),
        };
        Some(match optimal::best_known(&self.plan.puzzle) {
            Some(best) => format!("{reason}\nThe {} is a total of {}.", best.name(), best.total),
            None => reason,
        })
    }

    /// Returns the total of the strategy in the file at `path`, if that strategy beats this solution. To count, the
    /// file must have the same codes, keep within the turn limit, and have a lower total.
    pub fn better_total_in(&self, path: &Path) -> Option<u64> {
        let other = strategy_file::read(path, &*self.plan.puzzle).ok()?;
        (other.worst() <= self.plan.puzzle.max_turns() && other.total() < self.plan.total())
            .then(|| other.total())
    }

    /// Returns the contents of the strategy file.
    pub fn file(&self) -> impl Serialize {
        strategy_file::contents(&self.plan)
    }

    /// Returns the `--json` output for this solution.
    pub fn json(&self) -> Value {
        json!({
            "rules": self.plan.puzzle.to_json(),
            "secrets": self.secret_count(),
            "total": self.plan.total(),
            "worst": self.plan.worst(),
            "mean": self.mean(),
            "first": self.plan.tree.guess,
            "proven": self.is_proven,
        })
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Plan { puzzle, tree, found_by_turn } = &self.plan;
        let (total, worst) = (self.plan.total(), self.plan.worst());
        writeln!(f, "{puzzle}\n")?;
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

        let mut grid = Grid::default();
        grid.numbers("Guesses", 1..=worst).numbers("Secrets", found_by_turn);
        writeln!(f, "{grid}")
    }
}
