//! Mastermind's built-in bots, the exact solver and the coach.

mod builtins;
pub mod coach;
mod encoding;
mod estimate;
mod fitting;
mod greedy;
mod lanes;
pub mod luck;
mod measure;
pub mod optimal;
mod relabel;
pub mod run_review;
pub mod size;
pub mod solver;
mod space;
mod stepwise;
mod symmetry;
mod totals;
pub mod tree;
