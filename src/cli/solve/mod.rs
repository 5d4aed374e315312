//! `keeper solve`: searches for the best Mastermind strategy.

mod command;
mod progress;

pub use command::Args;
