//! The parts of a report other than the standings. Everything here is already filtered for the report's readers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::faults::FaultRow;
use crate::arena::review::BotReview;
use crate::seed::Seed;
use crate::stats::GateResult;

/// The seed, faults, reviews and gates of a report. A field is empty if there is nothing to show, or if the readers may
/// not see it.
#[derive(Default)]
pub struct Details {
    pub seed: Option<Seed>,
    /// The bots' faults, in leaderboard order.
    pub faults: Vec<FaultRow>,
    pub reviews: Vec<Review>,
    pub gates: Vec<GateResult>,
}

/// What the coach says about one bot.
#[derive(Clone, Serialize, Deserialize)]
pub struct Review {
    pub name: String,
    pub text: String,
    pub json: Value,
}

impl From<&BotReview> for Review {
    fn from(BotReview { name, commentary, .. }: &BotReview) -> Self {
        Self { name: name.clone(), text: commentary.text.clone(), json: commentary.json.clone() }
    }
}
