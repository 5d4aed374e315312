//! The exact search for the strategy with the fewest guesses over all secrets.
//!
//! The *cost* of a set of candidates is that total. A guess costs one for each candidate, plus the costs of
//! the parts that it leaves. The search is branch and bound: a guess is dropped only once a true lower bound
//! on its cost reaches the best cost found, so the optimum is never lost.
//!
//! With a *breadth*, only so many guesses are tried in each position. A cost is then that of the best strategy made
//! of those, and proves nothing.

mod analyst;
mod bounds;
mod cache;
mod full_tree;
mod gauge;
mod narrow;
mod node;
mod openings;
mod options;
mod passes;
mod search;
mod shape;
mod shared;
mod split;
mod trial;

pub(super) use analyst::Analyst;
pub use full_tree::{MAX_CODES, check_size, solve};
pub use options::{Options, Progress, Unsolved, WORK_PER_SECOND, slowdown};
pub(super) use shared::Solver;
