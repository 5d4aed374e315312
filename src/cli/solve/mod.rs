//! `keeper solve`.

mod command;
mod progress;

pub use command::Args;
