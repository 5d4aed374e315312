//! From a BOT argument, and the files that it names, to a command that plays.

mod access;
mod archive;
mod builder;
pub mod cache;
mod candidates;
mod choose;
mod company;
mod copy;
mod error;
mod foreign;
mod leftovers;
mod listing;
mod manifest;
mod mend;
mod notebook;
mod prepare;
mod runtime;
mod source;
pub mod spec;
pub mod toolchain;
mod unpacked;
pub mod version;

pub use access::Surroundings;
pub use builder::{BuildEvent, Builder};
pub use choose::Program;
pub use error::BuildError;
pub use listing::own_files;
pub use prepare::Preparation;
