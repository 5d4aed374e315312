//! Stubs for the features that only Linux has. The real versions are documented in the `linux` module.

use std::io;
use std::path::PathBuf;

use super::common::{Caps, CpuTimes, Exit, OpenAttempt, Overuse, Restrictions, SpawnError};

impl Restrictions {
    /// Fails if a sandbox was requested, because the process must not start without it.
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

/// Returns a placeholder. Only the sandbox needs a user name.
pub fn user_name() -> &'static str {
    "bot"
}

/// A handle to a process tree. These systems cannot inspect a tree, so every method returns an empty result.
#[derive(Clone)]
pub struct TreeHandle;

impl TreeHandle {
    pub fn times_by_thread(&self) -> Vec<(u32, CpuTimes)> {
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

    pub fn size_of_unlinked_files(&self) -> u64 {
        0
    }

    pub fn suspect_opens(&self) -> Vec<OpenAttempt> {
        Vec::new()
    }

    pub fn end(&self) {}
}
