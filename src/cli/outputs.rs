//! Keeps a command's output from replacing anybody's work.

use std::path::Path;

use crate::grade::is_gradings_own;
use crate::record::is_record;
use crate::submission::is_code;
use crate::util::error::{Result, invalid};
use crate::util::files::{Replacement, resolve};

/// Refuses, before any long work, a path that must not or cannot be written.
pub fn check(path: &Path) -> Result<()> {
    Replacement::check(path)?;
    refuse(path, work_in(&resolve(path)))
}

/// A record may replace an older record, but not one that grades rest on.
pub fn check_record(path: &Path) -> Result<()> {
    refuse(path, work_in(&resolve(path)).filter(|work| *work == Work::Grading))
}

#[derive(PartialEq)]
enum Work {
    Grading,
    Record,
    Code,
}

fn refuse(path: &Path, work: Option<Work>) -> Result<()> {
    let work = match work {
        None => return Ok(()),
        Some(Work::Grading) => "part of a grading",
        Some(Work::Record) => "a record",
        Some(Work::Code) => "code or an archive",
    };
    invalid!("{} is {work}, so it is not replaced; choose another name, or delete it", path.display())
}

fn work_in(file: &Path) -> Option<Work> {
    if !file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        None
    } else if is_gradings_own(file) {
        Some(Work::Grading)
    } else if is_record(file) {
        Some(Work::Record)
    } else {
        is_code(file).then_some(Work::Code)
    }
}
