//! The games, and what a game consists of.
//!
//! Each game has a folder of its own. The files beside those folders define the traits that it implements: the core
//! that the referee needs (`rules`, `deal` and `wire`), and the optional `parts`, each of which has a plain default.
//! The folder `deduction` is no game: it holds what Mastermind and words have in common.

pub mod external;
pub mod mastermind;
pub mod tictactoe;
pub mod words;

pub(crate) mod builtins;
pub(crate) mod coach;
pub(crate) mod deal;
pub(crate) mod deduction;
mod error;
#[cfg(test)]
mod example;
pub(crate) mod luck;
pub(crate) mod options;
mod parts;
pub(crate) mod person;
pub(crate) mod probes;
mod profile;
mod rules;
mod score;
pub(crate) mod show;
pub(crate) mod starters;
pub(crate) mod wire;

pub use deal::NoSettings;
pub use error::RuleError;
use error::broken;
pub(crate) use error::{Illegal, MoveError};
pub(crate) use parts::Parts;
pub(crate) use profile::{MAX_SEATS, Profile, Scoring, Seating};
pub(crate) use rules::{Due, Game};
pub use score::{Outcome, Score};
