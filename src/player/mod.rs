//! A bot while it plays: its pipes, its clocks and its restarts.

pub mod advice;
mod build;
pub mod builtin;
mod context;
mod entrant;
mod failure;
mod limits;
pub mod logs;
mod notice;
pub mod pipe;
mod times;
mod turns;

pub use build::build;
pub use context::{BotContext, RunSettings};
pub use entrant::Entrant;
pub use failure::{Answer, Failure};
pub use limits::Limits;
pub use notice::{Deaf, Notice, Observer, Topic};
pub use times::MoveTimes;
pub use turns::Player;
