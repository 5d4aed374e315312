//! `keeper solve`: searches for the best strategy in a guessing game.

mod command;
mod progress;

pub use command::Args;
