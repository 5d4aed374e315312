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
mod handed_in;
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
pub use archive::is_archive;
pub use builder::{BuildEvent, Builder, is_for_want_of_a_tool};
pub use choose::{Greeter, Program};
pub use error::BuildError;
pub use handed_in::{HandedIn, unpacked_class};
pub use listing::{is_litter, name_of, own_files};
pub use prepare::Preparation;
