//! Mastermind: find a secret code from the feedback on your guesses.

mod code;
mod commentary;
mod deal;
mod explain;
mod options;
mod parts;
mod person;
mod play;
mod probes;
mod rules;
mod script;
pub(crate) mod secret_keeper;
mod show;
pub(crate) mod solve;
mod starters;
mod strategy;
mod wire;

pub(crate) use code::MAX_PEGS;
pub use code::{Code, Feedback};
pub use deal::Settings;
pub use play::{Clue, Transcript};
pub(crate) use play::{Guess, State, View};
pub use rules::Rules;
pub(crate) use rules::{MAX_COLORS, MAX_TURNS, PALETTE};
