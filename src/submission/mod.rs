//! Turns a BOT argument, and the files that it names, into a command that plays.
//!
//! `spec` parses the argument, and `entries` lists the files at which the bot might start. `prepare` builds each entry
//! point with a `toolchain`, and `choose` finds out which entry point is the bot.

mod access;
pub mod archive;
mod bot;
mod bot_files;
mod builder;
pub mod cache;
mod choose;
pub mod copy;
mod entries;
mod error;
mod file_finder;
mod folders;
mod foreign;
mod function_bots;
mod functions;
mod ipython;
mod letter_case;
pub mod listing;
pub mod manifest;
mod mend;
mod named_game;
mod names;
mod not_found;
mod notebook;
mod notebook_bots;
mod prepare;
mod program;
mod revision;
mod runtime;
pub mod source;
pub mod spec;
mod surroundings;
pub mod toolchain;
mod unpacked;
pub mod version;

pub use access::referee_files;
pub use builder::{BuildEvent, Builder, EntryChoice};
pub use choose::{Greeter, Preparation};
pub use error::BuildError;
pub use file_finder::is_code;
pub use folders::declares_a_bot;
pub use foreign::missing_tool_in;
pub use named_game::named_game;
pub use not_found::{Search, tells_of_something_missing};
pub use program::Program;
pub use surroundings::Surroundings;
