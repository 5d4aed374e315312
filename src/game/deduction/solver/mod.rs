//! The exact search for the strategy with the fewest guesses over all secrets.
//!
//! The *cost* of a set of candidates is the least number of guesses that finds them, summed over the set. A guess costs
//! one for each candidate, plus the costs of the parts that it leaves. The search is branch and bound: a guess is
//! dropped only once a true lower bound on its cost reaches the best cost found, so the optimum is never lost.
//!
//! A *narrow* search has a *breadth*, and tries only that many guesses in each position. Its costs are those of the
//! best strategy made of the tried guesses, and are not proved optimal.
//!
//! Two sets, or two guesses, are *symmetric* if a change of codes that keeps all feedback turns one into the other. A
//! game saves work either by such a symmetry, or by telling which guesses are worth trying (see `table`).

mod bounds;
mod cache;
mod full_tree;
mod guess_queue;
mod narrow;
mod node;
mod openings;
mod options;
mod pairs;
mod passes;
mod position_solver;
mod progress;
mod scan;
mod search;
mod shared;
mod split;
mod table;

pub use full_tree::solve;
pub use options::{Options, Progress, Unsolved, WORK_PER_SECOND, slowdown};
pub(super) use position_solver::PositionSolver;
pub(super) use shared::Solver;

#[cfg(test)]
mod tests;
