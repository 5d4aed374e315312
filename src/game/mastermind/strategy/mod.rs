//! What is particular to Mastermind in playing it well: its vector kernel, its symmetry, its stored results, and the ways
//! to play boards whose codes are too many to list.

pub mod builtins;
mod canonical;
pub mod fitting;
pub mod kernel;
mod pegs;
pub mod relabel;
pub mod size;
mod stepwise;
pub mod stored;
mod symmetry;
