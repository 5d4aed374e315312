//! From a BOT argument, and the files that it names, to a command that plays.

mod access;
pub mod archive;
pub mod bot_files;
mod builder;
pub mod cache;
mod choose;
mod company;
pub mod copy;
mod entries;
mod error;
mod folders;
mod foreign;
pub mod listing;
pub mod manifest;
mod mend;
mod named_game;
mod notebook;
mod prepare;
mod program;
mod runtime;
pub mod source;
pub mod spec;
pub mod toolchain;
mod unpacked;
pub mod version;

pub use access::Surroundings;
pub use builder::{BuildEvent, Builder, EntryChoice};
pub use choose::{Greeter, Preparation};
pub use error::BuildError;
pub use folders::declares_a_bot;
pub use foreign::missing_tool_in;
pub use named_game::named_game;
pub use program::Program;
