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

mod game;
mod header;
mod line;
pub(crate) mod merge;
mod read;
mod source;
mod summary;
mod write;

pub use game::{BotFault, GameRecord};
pub use header::{FORMAT, Header};
pub(crate) use line::Line;
pub use read::Reader;
pub(crate) use read::is_record;
pub(crate) use source::Cause;
pub use source::ReadError;
pub(crate) use summary::{Summary, Totals};
pub(crate) use write::{Writer, derived_file, refuse_replacing_other_file};

pub use crate::game::selection::{Selection, Shard};
pub use crate::player::Limits;
