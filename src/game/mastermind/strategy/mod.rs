//! Mastermind's built-in bots, the exact solver and the coach.
//!
//! These modules share a few terms. The *candidates* of a position are the codes that could still be the secret. A
//! *class* is a feedback, encoded as a small number. A guess splits the candidates into *parts*, one for each class
//! that it can get.

pub mod builtins;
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
