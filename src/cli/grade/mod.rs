//! `keeper grade`.

mod command;
mod stage;
mod summary;

pub use command::Args;
