//! Checks output paths, so that a command does not overwrite a record, a bot's code or a grading's files.

use std::path::Path;

use crate::grade::is_grading_file;
use crate::record::is_record;
use crate::submission::is_code;
use crate::util::error::{Result, invalid};
use crate::util::files::{Replacement, resolve};

/// Fails if `path` cannot be written, or holds a record, code or part of a grading. Commands call this before they
/// start any long work.
pub fn check(path: &Path) -> Result<()> {
    Replacement::check(path)?;
    check_record(path)?;
    refuse_if(path, is_record, "a record")?;
    refuse_if(path, is_code, "code or an archive")
}

/// Checks the output path for a record. A record may replace an older record, but not a file that belongs to a grading.
pub fn check_record(path: &Path) -> Result<()> {
    refuse_if(path, is_grading_file, "part of a grading")
}

/// Fails if `path` is a non-empty file for which `is_protected` is true. `description` names that kind of file in the
/// error.
fn refuse_if(path: &Path, is_protected: fn(&Path) -> bool, description: &str) -> Result<()> {
    let file = resolve(path);
    if file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && is_protected(&file) {
        invalid!(
            "{} is {description}, so it is not replaced; choose another name, or delete it",
            path.display()
        );
    }
    Ok(())
}
