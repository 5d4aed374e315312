//! The player at the other end of a pair of pipes.

mod causes;
mod chatter;
mod evidence;
mod link;
mod missing_files;
mod not_a_bot;
mod outbox;
mod player;
mod start;

pub use evidence::{Clock, MissedTurn};
pub use link::{Awaited, EXIT_TIME, Link, Silence};
pub use player::PipePlayer;
pub use start::Origin;
