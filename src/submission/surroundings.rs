//! What each bot's build and sandbox must know about the rest of the run.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::cache::Key;
use crate::process::Sandbox;

/// The paths of a run's bots and of its confidential files, worked out once and shared by all the bots.
///
/// The constructor and the sandbox rules are in `access.rs`, because they depend on the toolchains, which depend on
/// this type.
pub struct Surroundings {
    /// The start of every build's cache key. Covers the keeper's executable, since another version may build
    /// differently.
    pub build_key: Key,
    /// The files and folders that the run's BOT arguments name, with links resolved.
    pub(super) entrants: HashSet<PathBuf>,
    /// The files and folders that no bot may read, with links resolved.
    pub(super) confidential: Vec<PathBuf>,
    /// The rules that all the bots' sandboxes share. `None` if bots run unconfined.
    pub(super) base_sandbox: Option<Sandbox>,
    /// The user account that runs students' bots. Set only in a run without `--sandbox`.
    pub(super) student_user: Option<String>,
    /// Caches the readable paths in each folder that holds bots, since a thousand bots may share a folder.
    pub(super) readable_by_folder: Mutex<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl Surroundings {
    /// Whether one of the run's BOT arguments names this path.
    pub fn is_entrant(&self, path: &Path) -> bool {
        self.entrants.contains(path)
    }

    /// Whether the path is, or is inside, something that no bot may read.
    pub fn is_confidential(&self, path: &Path) -> bool {
        self.confidential.iter().any(|secret| path.starts_with(secret))
    }
}
