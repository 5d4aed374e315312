//! The games, and what a game consists of.
//!
//! Each game has a folder of its own, which implements the traits that the files beside it define.

pub mod mastermind;
pub mod tictactoe;

pub(crate) mod builtins;
pub(crate) mod coach;
pub(crate) mod deal;
mod error;
pub(crate) mod luck;
pub(crate) mod options;
pub(crate) mod person;
pub(crate) mod probes;
mod profile;
mod rules;
mod score;
pub(crate) mod selection;
pub(crate) mod show;
pub(crate) mod starters;
pub(crate) mod wire;

pub(crate) use error::Illegal;
pub use error::RuleError;
use error::broken;
pub(crate) use profile::{MAX_SEATS, Profile, Scoring, Seating};
pub(crate) use rules::{Due, Game};
pub use score::{Outcome, Score};

// Programs that use the library know these two by this path.
pub use crate::games::{Rules, Transcript};
