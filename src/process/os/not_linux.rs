//! What stands in for the parts that only Linux has.

use std::io;
use std::path::PathBuf;

use super::common::{Caps, Exit, Opening, Overuse, Restraints, SpawnError, Work};

impl Restraints {
    /// A process that was to be confined must not start unconfined.
    pub fn refuse_sandbox(&self) -> Result<(), SpawnError> {
        let refusal =
            || SpawnError::Host { action: "confine a process", cause: io::ErrorKind::Unsupported.into() };
        self.sandbox.as_ref().map_or(Ok(()), |_| Err(refusal()))
    }
}

pub fn check_sandbox() -> Result<(), String> {
    Err("it needs Linux".into())
}

pub fn check_process_limit() -> Result<(), String> {
    Err("it needs Linux".into())
}

pub fn check_total_memory_limit() -> Result<(), String> {
    Err("it needs Linux".into())
}

pub fn can_watch_memory() -> bool {
    false
}

pub fn discounts_waiting() -> bool {
    false
}

pub fn hard_limit_behind(_exit: Exit, _caps: &Caps, _says_out_of_memory: bool) -> Option<String> {
    None
}

pub fn tree_warning() -> Option<&'static str> {
    None
}

/// Only a sandbox needs this.
pub fn user_name() -> &'static str {
    "bot"
}

/// A view of a process and all that it has started. These systems show nothing.
#[derive(Clone)]
pub struct Family;

impl Family {
    pub fn work_by_thread(&self) -> Vec<(u32, Work)> {
        Vec::new()
    }

    pub fn is_any_ready_to_run(&self) -> bool {
        false
    }

    pub fn programs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    pub fn overuse(&self, _caps: &Caps) -> Option<Overuse> {
        None
    }

    pub fn was_refused_a_process(&self) -> bool {
        false
    }

    pub fn peak_memory(&self) -> Option<u64> {
        None
    }

    pub fn size_of_nameless_files(&self) -> u64 {
        0
    }

    pub fn doubtful_openings(&self) -> Vec<Opening> {
        Vec::new()
    }

    pub fn end(&self) {}
}
