//! `keeper grade`.

mod command;
mod held;
mod stage;
mod summary;

pub use command::Args;
