//! A record's line for one game.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::Score;
use crate::games::Transcript;
use crate::protocol::Fault;
use crate::util::text::{join, printable};

/// One game.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GameRecord {
    /// Counted from 1 for each bot or pairing.
    pub id: u32,
    /// Who played, in seat order.
    pub bots: Arc<[String]>,
    /// What was played.
    #[serde(flatten)]
    pub transcript: Transcript,
    /// In the order of `bots`.
    pub scores: Vec<Score>,
    /// Who forfeited the game, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<BotFault>,
}

/// A fault, and whose it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BotFault {
    /// The bot's name.
    pub bot: String,
    /// What it did.
    #[serde(flatten)]
    pub fault: Fault,
}

impl GameRecord {
    /// Returns the fault of the bot in a seat, if that bot has a fault. Seats are counted from 0.
    pub fn fault_at(&self, seat: usize) -> Option<&Fault> {
        self.faults.iter().find(|entry| self.bots.get(seat) == Some(&entry.bot)).map(|entry| &entry.fault)
    }

    /// Returns the parts that decide whether two games are the same: the transcript, the scores and the kinds of the
    /// faults. Bot names and fault messages are left out.
    pub(crate) fn comparison_key(&self) -> impl PartialEq + std::hash::Hash {
        let kinds = [0, 1].map(|seat| self.fault_at(seat).map(|fault| fault.kind));
        (&self.transcript, &self.scores, kinds)
    }

    /// Names the game for a message, such as `game 3 of alpha` or `game 3 of alpha against beta`.
    pub(crate) fn title(&self) -> String {
        title(self.id, self.bots.iter())
    }
}

/// Does the work of [`GameRecord::title`], for a game of which only the id and the bots are known.
pub fn title<'a>(id: u32, bots: impl Iterator<Item = &'a String>) -> String {
    format!("game {id} of {}", join(bots.map(|name| printable(name)), " against "))
}
