//! Finds the students in a download from Canvas or Moodle, or in a plain folder.

mod canvas;
mod entry;
mod detect;
mod submitted_files;
mod students;

pub use entry::System;
pub use submitted_files::Digests;
pub use students::{Download, Student, assign_keys_and_labels};
