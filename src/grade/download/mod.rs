//! Finds the students in a download from Canvas or Moodle, or in a plain folder.

mod canvas;
mod detect;
mod entry;
mod students;
mod submitted_files;

pub use entry::System;
pub use students::{Download, Student, assign_keys_and_labels};
pub use submitted_files::Digests;
