//! Describes what a sandboxed process may access. The `os` module enforces it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::Scratch;
use super::os::{self, Access};

/// The files and the environment that a process gets under `--sandbox`.
#[derive(Clone)]
pub struct Sandbox {
    access: Access,
    hidden: Arc<Hidden>,
    /// The paths that were given for this process's own bot when it entered the run.
    own: Vec<PathBuf>,
    environment: Vec<(&'static str, OsString)>,
}

/// The paths that are hidden from sandboxed processes. All sandboxes of a run share this.
struct Hidden {
    /// The paths that are hidden from every bot.
    secrets: HashSet<PathBuf>,
    /// The files and folders of the run's bots. Each is hidden from every bot that is not inside it.
    rivals: HashSet<PathBuf>,
    /// Every folder that contains a secret or a rival's path, at any depth.
    ancestors_of_hidden: HashSet<PathBuf>,
}

impl Sandbox {
    /// Creates a sandbox that can read nothing yet. All paths must be absolute and free of symbolic links.
    pub fn new(
        secrets: HashSet<PathBuf>,
        rivals: HashSet<PathBuf>,
        environment: Vec<(&'static str, OsString)>,
    ) -> Self {
        let ancestors_of_hidden = secrets
            .iter()
            .chain(&rivals)
            .flat_map(|path| path.ancestors().skip(1))
            .map(PathBuf::from)
            .collect();
        Self {
            access: Access::default(),
            hidden: Arc::new(Hidden { secrets, rivals, ancestors_of_hidden }),
            own: Vec::new(),
            environment,
        }
    }

    /// Returns a copy of this sandbox for the bot whose own files and folders are `own`.
    pub fn for_owner_of(&self, own: Vec<PathBuf>) -> Self {
        Self { own, ..self.clone() }
    }

    /// Makes the process run as the user `name`. Only that user's permissions then restrict it, so the kernel needs no
    /// sandboxing features.
    pub fn run_by(mut self, name: String) -> Self {
        self.access.other_user = Some(name);
        self
    }

    pub(super) fn other_user(&self) -> Option<&str> {
        self.access.other_user.as_deref()
    }

    /// Lets the process list the names in a folder.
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

    /// Whether the process may read `path`, which must be absolute and free of symbolic links.
    pub fn can_read(&self, path: &Path) -> bool {
        self.access.can_read(path)
    }

    fn hides(&self, path: &Path) -> bool {
        let is_rivals =
            self.hidden.rivals.contains(path) && !self.own.iter().any(|own| own.starts_with(path));
        is_rivals || self.hidden.secrets.contains(path)
    }

    /// Whether `path` is a secret or a rival's, so that not even `--allow-read` would make it readable.
    pub(super) fn is_kept_secret(&self, path: &Path) -> bool {
        let is_rivals =
            self.hidden.rivals.contains(path) || path.parent().is_some_and(|folder| self.hides(folder));
        is_rivals || path.ancestors().any(|ancestor| self.hidden.secrets.contains(ancestor))
    }

    /// Replaces the command's environment with the sandbox's. Returns the process's access rights, extended with the
    /// scratch folder.
    pub(super) fn apply_to(&self, command: &mut Command, scratch: &Scratch) -> Access {
        let temporary = scratch.temporary();
        command.env_clear().envs(self.environment.iter().cloned());
        command.env("HOME", &temporary).env("TMPDIR", &temporary).env("LANG", "C.UTF-8");
        let user = self.other_user().unwrap_or(os::user_name());
        command.env("USER", user).env("LOGNAME", user);
        let mut access = Access {
            temporary: temporary.clone(),
            shared_memory: scratch.shared_memory(),
            ..self.access.clone()
        };
        // Another user must also own the parent of `$TMPDIR`, or could not enter it.
        access.write.push(if self.other_user().is_some() { scratch.root().into() } else { temporary });
        access
    }

    /// Lets the process read everything under `path` except the hidden paths.
    pub fn allow_except_hidden(&mut self, path: PathBuf) {
        self.access.read.extend(self.paths_except_hidden(path));
    }

    /// Returns paths that together cover everything under `path` except the hidden paths.
    ///
    /// A right to a folder covers all that is below it, and cannot have exceptions. So a folder that contains something
    /// hidden is replaced by its other entries. Symbolic links are skipped, because a right to a link would apply to
    /// its target.
    pub fn paths_except_hidden(&self, path: PathBuf) -> Vec<PathBuf> {
        if self.hides(&path) {
            return Vec::new();
        }
        if !self.hidden.ancestors_of_hidden.contains(&path) {
            return vec![path];
        }
        let entries = fs::read_dir(&path).into_iter().flatten().flatten();
        let plain =
            entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir()));
        plain.flat_map(|entry| self.paths_except_hidden(entry.path())).collect()
    }
}
