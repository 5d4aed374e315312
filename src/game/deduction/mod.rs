//! Finding a secret from feedback, for any such game: the deal, the built-in bots, skill, the coach and the solver.
//!
//! A game describes itself twice. As a [`Puzzle`] it deals in codes and text. As a [`Kernel`] it numbers its codes, and
//! computes feedback with vector instructions. Both are trait objects, so this module is compiled only once.
//!
//! These modules share a few terms. A *code* is anything that may be guessed, and some or all codes can be the secret.
//! The *candidates* of a position are the codes that could still be the secret. A *class* is a feedback, encoded as a
//! small number. A guess splits the candidates into *parts*, one for each class that it can get.

pub(crate) mod builtins;
mod clue;
mod coach;
mod code;
mod commentary;
pub(crate) mod deal;
mod estimate;
pub(crate) mod explain;
mod greedy;
pub(crate) mod kernel;
pub(crate) mod lanes;
mod luck;
mod measure;
mod optimal;
mod part_sizes;
pub(crate) mod person;
mod plan;
pub(crate) mod puzzle;
mod run_review;
pub(crate) mod solve;
pub(crate) mod solver;
pub(crate) mod space;
pub(crate) mod strategy_file;
pub(crate) mod totals;
pub(crate) mod tree;
pub(crate) mod wire;

pub(crate) use clue::{Class, Clue, clues};
pub use code::Code;
pub(crate) use code::MAX_SYMBOLS;
pub(crate) use kernel::Kernel;
pub(crate) use puzzle::{Deduction, MAX_TURNS, Puzzle};
pub(crate) use wire::Guess;

#[cfg(test)]
pub(crate) mod reference;
