//! Keeps a report, a strategy or a file of usage from replacing anybody's work.

use std::path::Path;

use crate::grade::is_gradings_own;
use crate::record::is_record;
use crate::submission::is_code;
use crate::util::error::{Result, invalid};
use crate::util::files::{Replacement, resolve};

/// Refuses, before any long work, a path that must not or cannot be written.
pub fn check(path: &Path) -> Result<()> {
    Replacement::check(path)?;
    if let Some(work) = work_in(&resolve(path)) {
        invalid!("{} is {work}, so it is not replaced; choose another name, or delete it", path.display());
    }
    Ok(())
}

fn work_in(file: &Path) -> Option<&'static str> {
    if !file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        None
    } else if is_gradings_own(file) {
        Some("part of a grading")
    } else if is_record(file) {
        Some("a record")
    } else {
        is_code(file).then_some("code or an archive")
    }
}
