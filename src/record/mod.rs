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

mod differences;
mod game;
mod header;
mod line;
pub(crate) mod merge;
mod read;
mod read_header;
mod source;
mod summary;
mod write;

pub(crate) use game::title as game_title;
pub use game::{BotFault, GameRecord};
use header::FORMAT;
pub use header::Header;
pub(crate) use line::Line;
pub use read::Reader;
pub(crate) use read_header::is_record;
pub(crate) use source::Cause;
pub use source::ReadError;
pub(crate) use summary::{Summary, Totals};
pub(crate) use write::{Writer, derived_file, refuse_replacing_other_file};

// The types of the fields that a `Reader` yields.
pub use crate::games::{DealSettings, Rules, Transcript};
pub use crate::plan::{Selection, Shard};
pub use crate::player::Limits;
pub use crate::protocol::{Fault, FaultKind};
