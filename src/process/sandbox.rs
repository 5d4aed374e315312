//! What a confined process may touch. `os` enforces it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempDir;

use super::os::{self, Access};

/// The files and the environment that a process gets under `--sandbox`.
#[derive(Clone)]
pub struct Sandbox {
    access: Access,
    hidden: Arc<Hidden>,
    /// The paths that this process's bot was entered by.
    own: Vec<PathBuf>,
    environment: Vec<(&'static str, OsString)>,
}

/// What the sandboxes of one run keep from their processes.
struct Hidden {
    secrets: HashSet<PathBuf>,
    /// Each is hidden from all but the bots that it holds.
    rivals: HashSet<PathBuf>,
    /// The folders that hold any of those.
    holders: HashSet<PathBuf>,
}

/// A process's own `$TMPDIR`. Dropping it removes the folder.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        os::unlock_folder(self.path());
    }
}

impl Sandbox {
    /// It can read nothing yet. All paths are absolute and have no links.
    pub fn new(
        secrets: HashSet<PathBuf>,
        rivals: HashSet<PathBuf>,
        environment: Vec<(&'static str, OsString)>,
    ) -> Self {
        let holders = secrets
            .iter()
            .chain(&rivals)
            .flat_map(|path| path.ancestors().skip(1))
            .map(PathBuf::from)
            .collect();
        let access = Access { write: vec!["/dev/null".into()], ..Access::default() };
        Self { access, hidden: Arc::new(Hidden { secrets, rivals, holders }), own: Vec::new(), environment }
    }

    /// The same sandbox, for the bot that was entered by these paths.
    pub fn for_owner_of(&self, own: Vec<PathBuf>) -> Self {
        Self { own, ..self.clone() }
    }

    /// Lets it see the names in a folder.
    pub fn allow_listing(&mut self, folder: PathBuf) {
        self.access.list.push(folder);
    }

    pub fn allow_reading(&mut self, path: PathBuf) {
        self.access.read.insert(path);
    }

    pub fn allow_building_in(&mut self, folder: PathBuf) {
        self.access.write.push(folder);
        self.access.is_build = true;
    }

    /// The path must be absolute and have no links.
    pub fn can_read(&self, path: &Path) -> bool {
        path.ancestors().any(|granted| self.access.read.contains(granted))
    }

    fn hides(&self, path: &Path) -> bool {
        let is_rivals =
            self.hidden.rivals.contains(path) && !self.own.iter().any(|own| own.starts_with(path));
        is_rivals || self.hidden.secrets.contains(path)
    }

    /// Gives a command its environment and a new scratch folder.
    pub(super) fn enclose(&self, command: &mut Command) -> io::Result<(Access, Scratch)> {
        let scratch = Scratch(tempfile::Builder::new().prefix("keeper-scratch-").tempdir()?);
        os::unlock_folder(scratch.path());
        command.env_clear().envs(self.environment.iter().cloned());
        command.env("HOME", scratch.path()).env("TMPDIR", scratch.path()).env("LANG", "C.UTF-8");
        let mut access = self.access.clone();
        access.write.push(scratch.path().into());
        Ok((access, scratch))
    }

    /// Rights can only be granted, and hold for all below a folder. So a folder with something hidden in it is
    /// granted entry by entry. Links are left out, because a grant would go to what they lead to.
    pub fn allow_around_hidden(&mut self, path: PathBuf) {
        if self.hides(&path) {
            return;
        }
        if !self.hidden.holders.contains(&path) {
            return self.allow_reading(path);
        }
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir()) {
                self.allow_around_hidden(entry.path());
            }
        }
    }
}
