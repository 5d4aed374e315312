//! Keeps a command's output from replacing anybody's work.

use std::path::Path;

use crate::grade::is_grading_file;
use crate::record::is_record;
use crate::submission::is_code;
use crate::util::error::{Result, invalid};
use crate::util::files::{Replacement, resolve};

/// Refuses, before any long work, a path that must not or cannot be written.
pub fn check(path: &Path) -> Result<()> {
    Replacement::check(path)?;
    check_record(path)?;
    refuse_if(path, is_record, "a record")?;
    refuse_if(path, is_code, "code or an archive")
}

/// A record may replace an older record, but not one that grades rest on.
pub fn check_record(path: &Path) -> Result<()> {
    refuse_if(path, is_grading_file, "part of a grading")
}

fn refuse_if(path: &Path, is_work: fn(&Path) -> bool, work: &str) -> Result<()> {
    let file = resolve(path);
    if file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && is_work(&file) {
        invalid!("{} is {work}, so it is not replaced; choose another name, or delete it", path.display());
    }
    Ok(())
}
