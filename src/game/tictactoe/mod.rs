//! Tic-tac-toe on any square board: get a line before your opponent does.

mod board;
mod commentary;
mod deal;
mod explain;
mod options;
mod parts;
mod person;
mod play;
mod probes;
mod rules;
mod run_review;
mod show;
mod starters;
mod strategy;
mod wire;

pub use board::Cell;
pub(crate) use board::{Board, Mark};
pub use deal::Settings;
pub use play::Transcript;
pub(crate) use play::{State, View};
pub use rules::Rules;
