//! What a report holds besides the standings. All of it is fit for the report's readers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::faults::FaultRow;
use crate::arena::review::BotReview;
use crate::seed::Seed;
use crate::stats::GateResult;

/// Each part is empty if there is none, or if the readers may not see it.
#[derive(Default)]
pub struct Details {
    pub seed: Option<Seed>,
    /// In the order of the leaderboard.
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
