//! `keeper play`: a person plays at the keyboard, under the same referee as any bot.

mod command;
mod keyboard;
mod person;

pub use command::Args;
