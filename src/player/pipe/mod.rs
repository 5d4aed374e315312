//! The player at the other end of a pair of pipes.

mod chatter;
mod evidence;
mod link;
mod outbox;
mod player;
mod start;

pub use link::{Awaited, Link, Silence};
pub use player::PipePlayer;
pub use start::Origin;
