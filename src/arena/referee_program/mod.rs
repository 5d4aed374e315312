//! Runs the program that `--referee` names: builds it, starts its processes, and exchanges lines with them.

mod conversation;
mod link;
mod program;

pub use link::{ProcessLink, connect};
pub use program::RefereeProgram;
