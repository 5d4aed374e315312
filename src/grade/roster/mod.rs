//! The roster: a Canvas gradebook or a Moodle grading worksheet, which Keeper writes back with the grades filled in.

mod matching;
mod sheet;
mod upload;

pub use matching::Owners;
pub use sheet::{Person, Roster};
