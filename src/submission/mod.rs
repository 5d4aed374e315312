//! From a BOT argument, and the files that it names, to a command that plays.

mod access;
mod builder;
mod cache;
mod compile;
mod entry;
mod error;
pub mod language;
mod prepare;
pub mod spec;

pub use access::sandbox_for;
pub use builder::{Builder, Program};
pub use error::BuildError;
