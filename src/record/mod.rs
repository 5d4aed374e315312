//! The record of a run: a header, a line for each game, and a summary.
//!
//! ```no_run
//! let mut record = keeper::record::Reader::open("week3.jsonl")?;
//! println!("seed {}", record.header().seed);
//! for game in &mut record {
//!     let game = game?;
//!     println!("{} scored {} in game {}", game.bots[0], game.scores[0], game.id);
//! }
//! # Ok::<(), keeper::record::ReadError>(())
//! ```

mod header;
pub(crate) mod merge;
mod read;
mod source;
mod summary;
mod write;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use header::Header;
pub use read::Reader;
pub(crate) use source::Cause;
pub use source::ReadError;
pub(crate) use summary::{Summary, Totals};
pub(crate) use write::{Writer, lock_file};

use crate::game::{Score, Transcript};
pub use crate::plan::{Selection, Shard};
pub use crate::player::Limits;
use crate::protocol::Fault;

/// The `format` number of the records that this release writes.
pub const FORMAT: u32 = 1;

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
#[schemars(rename = "RecordLine")]
pub(crate) enum Line<'a> {
    Run(&'a Header),
    Game(&'a GameRecord),
    Summary(&'a Summary),
}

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
    /// The fault of the bot in a seat, counted from 0.
    pub fn fault_at(&self, seat: usize) -> Option<&Fault> {
        self.faults.iter().find(|entry| self.bots.get(seat) == Some(&entry.bot)).map(|entry| &entry.fault)
    }

    /// All that comparisons look at: neither names nor messages.
    pub(crate) fn essence(&self) -> impl PartialEq + std::hash::Hash {
        let kinds = [0, 1].map(|seat| self.fault_at(seat).map(|fault| fault.kind));
        (&self.transcript, &self.scores, kinds)
    }

    /// `game 3 of alpha`, `game 3 of alpha against beta`.
    pub(crate) fn title(&self) -> String {
        title(self.id, self.bots.iter())
    }
}

fn title<'a>(id: u32, bots: impl Iterator<Item = &'a String>) -> String {
    use crate::util::text::{join, printable};
    format!("game {id} of {}", join(bots.map(|name| printable(name)), " against "))
}
