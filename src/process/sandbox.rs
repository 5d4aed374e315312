//! What a confined process may touch. `os` enforces it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use tempfile::TempDir;

use super::os::{self, Access};

/// The files and the environment that a process gets under `--sandbox`.
#[derive(Clone)]
pub struct Sandbox {
    access: Access,
    hidden: Vec<PathBuf>,
    environment: Vec<(&'static str, OsString)>,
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
    /// It can read nothing yet, and never will read what is `hidden`.
    pub fn new(hidden: Vec<PathBuf>, environment: Vec<(&'static str, OsString)>) -> Self {
        Self { access: Access { write: vec!["/dev/null".into()], ..Access::default() }, hidden, environment }
    }

    /// Lets it see the names in a folder.
    pub fn allow_listing(&mut self, folder: PathBuf) {
        self.access.list.push(folder);
    }

    pub fn hides(&self, path: &Path) -> bool {
        self.hidden.iter().any(|hidden| hidden == path)
    }

    pub fn reading(mut self, folder: PathBuf) -> Self {
        self.access.read.push(folder);
        self
    }

    pub fn building_in(mut self, folder: PathBuf) -> Self {
        self.access.write.push(folder);
        self.access.is_build = true;
        self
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
        if !self.hidden.iter().any(|hidden| hidden.starts_with(&path)) {
            self.access.read.push(path);
        } else if !self.hides(&path) {
            for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
                if entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir()) {
                    self.allow_around_hidden(entry.path());
                }
            }
        }
    }
}
