//! A person plays, as one more kind of player before the same referee.

mod command;
mod keyboard;
mod person;

pub use command::Args;
