//! Mastermind's built-in bots, the exact solver and the coach.

mod builtins;
pub mod coach;
mod encoding;
mod fitting;
mod greedy;
mod lanes;
mod measure;
pub mod optimal;
mod size;
pub mod solver;
mod space;
mod symmetry;
pub mod tree;
