//! Finds the students in a download from Canvas or Moodle, or in a plain folder.

mod canvas;
mod entry;
mod form;
mod handed_in;
mod students;

pub use entry::System;
pub use handed_in::Digests;
pub use students::{Download, Student, tell_apart};
