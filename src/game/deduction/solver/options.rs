//! The solver's options, progress reports and errors.

use crate::game::deduction::Code;
use crate::game::deduction::space::Space;
use crate::util::cancel::Cancel;

/// Roughly how much work the solver does in a second. Budgets count work and not time, so that they give the same
/// answer on every machine.
pub const WORK_PER_SECOND: u64 = 600_000_000;

/// Why the solver has no strategy to give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unsolved {
    /// No strategy always wins within the turn limit, or a narrow search found none.
    NoStrategy,
    /// The search would take more work than it was allowed.
    OutOfWork,
    /// The search was cancelled.
    Stopped,
}

/// How far the search has got through the possible first guesses.
#[derive(Clone, Copy)]
pub struct Progress {
    /// The first guess that is being tried.
    pub guess: Code,
    /// A rough estimate of the fraction of the search that is done. The estimate restarts at each breadth, and when the
    /// turn limit requires a second search.
    pub done: f64,
    /// The lowest total found so far.
    pub best: Option<u32>,
    /// The breadth of the search that is under way, which widens step by step.
    pub breadth: Option<usize>,
}

/// How to run a search.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// If given, only strategies with this first guess are considered.
    pub opening: Option<Code>,
    /// If given, only this many of the most promising guesses are tried in each position.
    pub breadth: Option<usize>,
    /// Whether a strategy may lose games, each of which counts as one guess more than the turn limit. The coach needs
    /// that, to judge a guess by the score. A whole strategy must always win.
    pub may_lose: bool,
    /// The number of threads to search with.
    pub jobs: usize,
    /// The work budget, after which the search gives up; see [`WORK_PER_SECOND`].
    pub work: u64,
    /// Lets the caller cancel the search.
    pub cancel: Option<&'a Cancel>,
    /// Called with each progress report.
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            opening: None,
            breadth: None,
            may_lose: false,
            cancel: None,
            jobs: 1,
            work: u64::MAX,
            progress: &|_| {},
        }
    }
}

/// Returns how many times longer than usual a unit of work takes. Counting classes one by one takes longer the more
/// there are, and the tables for many secrets do not fit in the processor's caches.
pub fn slowdown(space: &Space) -> u64 {
    let for_classes =
        space.shape.few_classes.as_ref().map_or(space.class_bytes(), |classes| (classes.len() + 1) / 24);
    (for_classes.max(1) * (1 + space.shape.secrets.len() / 12_000)) as u64
}
