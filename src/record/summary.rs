//! A record's last line: each bot's totals.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GameRecord, Header};
use crate::game::{Outcome, Score};
use crate::games::Rules;

/// The totals of a finished run, in the order that the bots were named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub bots: Vec<Totals>,
}

/// One bot's part of the summary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    pub faults: u64,
    /// The sum of its scores.
    pub total: Score,
}

impl Summary {
    pub fn new(header: &Header) -> Self {
        Self {
            bots: header.bots.iter().map(|name| Totals { name: name.clone(), ..Totals::default() }).collect(),
        }
    }

    /// Adds a game to the totals. `seated` yields the header's index of each of the game's bots, in seat order.
    pub fn add(&mut self, rules: &Rules, seated: impl Iterator<Item = usize>, game: &GameRecord) {
        for (seat, (bot, &score)) in seated.zip(&game.scores).enumerate() {
            let totals = &mut self.bots[bot];
            totals.games += 1;
            totals.wins += u64::from(rules.outcome(score) == Outcome::Win);
            totals.faults += u64::from(game.fault_at(seat).is_some());
            totals.total += score;
        }
    }
}
