//! What a game knows about good play, for `keeper explain`, `keeper replay` and the leaderboard.

use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;

use super::options::Configure;
use crate::util::error::Result;

/// The coach's remarks on one game.
pub struct Commentary {
    /// For people. It ends with a newline.
    pub text: String,
    /// For programs: an item for each move.
    pub json: Value,
}

/// The best that any strategy can do over all the games that there are.
#[derive(Clone, Copy, Serialize)]
pub struct Optimum {
    pub total: u64,
    pub mean: f64,
}

/// Analyses positions and games.
pub trait Coach: Configure {
    /// Analyses a position that a person typed, which may itself say something about the rules.
    fn explain(options: Self::RuleOptions, position: &[String]) -> Result<impl Display + Serialize>;

    /// The game must keep to the rules. `names` are its players', in seat order.
    fn comment(&self, transcript: &Self::Transcript, names: &[String]) -> Commentary;

    /// The optimum for these rules, if it is known or quickly found.
    fn optimum(&self) -> Option<Optimum>;
}
