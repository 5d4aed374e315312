//! A Canvas gradebook or a Moodle grading worksheet, which comes back with one column filled in.

mod matching;
mod sheet;
mod upload;

pub use matching::Owners;
pub use sheet::{Person, Roster};
