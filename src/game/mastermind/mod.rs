//! Mastermind: find a secret code from the feedback on your guesses.

mod feedback;
mod options;
mod parts;
mod person;
mod play;
mod probes;
mod puzzle;
mod rules;
mod script;
pub(crate) mod secret_keeper;
mod show;
mod starters;
mod strategy;
mod wire;

pub use feedback::Feedback;
pub use play::{Clue, Transcript};
pub(crate) use play::{State, View};
pub use rules::Rules;
pub(crate) use rules::{MAX_COLORS, MAX_PEGS, PALETTE};

pub use super::deduction::Code;
pub use super::deduction::deal::Settings;
pub(crate) use super::deduction::{Guess, MAX_TURNS};
