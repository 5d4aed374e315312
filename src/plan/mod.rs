//! Works out which games a run consists of. The code here does no I/O, and computes each game's slot on demand.

mod schedule;
mod selection;

pub(crate) use schedule::{Schedule, Slot, member_at};
pub use selection::{MAX_GAMES, Selection, Shard};

/// The most bots in a run.
pub const MAX_BOTS: usize = 1000;
/// The most characters in a bot's name.
pub const MAX_NAME: usize = 200;
