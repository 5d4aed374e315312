//! The exact search for the strategy with the fewest guesses over all secrets.
//!
//! The *cost* of a set of candidates is the least number of guesses that finds them, summed over the set. A guess costs
//! one for each candidate, plus the costs of the parts that it leaves. The search is branch and bound: a guess is
//! dropped only once a true lower bound on its cost reaches the best cost found, so the optimum is never lost.
//!
//! A *narrow* search has a *breadth*, and tries only that many guesses in each position. Its costs are those of the
//! best strategy made of the tried guesses, and are not proved optimal.
//!
//! Two sets, or two guesses, are *symmetric* if they differ only in the names of the colours and the order of the pegs.

mod bounds;
mod cache;
mod canonical;
mod full_tree;
mod guess_queue;
mod narrow;
mod node;
mod openings;
mod options;
mod passes;
mod position_solver;
mod progress;
mod search;
mod shared;
mod split;

pub use full_tree::{MAX_CODES, check_size, solve};
pub use options::{Options, Progress, Unsolved, WORK_PER_SECOND, slowdown};
pub(super) use position_solver::PositionSolver;
pub(super) use shared::Solver;
