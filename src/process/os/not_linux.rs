//! What stands in for the parts that only Linux has.

use super::common::{Caps, Opening, Overuse, Work};

pub fn check_sandbox() -> Result<(), String> {
    Err("it needs Linux".into())
}

pub fn check_tree_limits() -> Result<(), String> {
    Err("it needs Linux".into())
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
