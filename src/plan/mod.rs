//! Which games a run consists of. Everything here is pure, and computed on demand.

mod schedule;
mod selection;

pub(crate) use schedule::{Schedule, Slot, member_at};
pub use selection::{MAX_GAMES, Selection, Shard};

pub const MAX_BOTS: usize = 1000;
/// The most characters in a bot's name.
pub const MAX_NAME: usize = 200;
