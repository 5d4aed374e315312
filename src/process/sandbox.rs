//! What a confined process may touch. `os` enforces it.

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
        Self {
            access: Access::default(),
            hidden: Arc::new(Hidden { secrets, rivals, holders }),
            own: Vec::new(),
            environment,
        }
    }

    /// The same sandbox, for the bot that was entered by these paths.
    pub fn for_owner_of(&self, own: Vec<PathBuf>) -> Self {
        Self { own, ..self.clone() }
    }

    /// The same, but held only by the rights of another user, which needs no more of the kernel than that.
    pub fn run_by(mut self, name: String) -> Self {
        self.access.other_user = Some(name);
        self
    }

    pub(super) fn other_user(&self) -> Option<&str> {
        self.access.other_user.as_deref()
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
        self.access.can_read(path)
    }

    fn hides(&self, path: &Path) -> bool {
        let is_rivals =
            self.hidden.rivals.contains(path) && !self.own.iter().any(|own| own.starts_with(path));
        is_rivals || self.hidden.secrets.contains(path)
    }

    /// Whether no option would let it read the path.
    pub(super) fn is_kept_secret(&self, path: &Path) -> bool {
        let is_rivals =
            self.hidden.rivals.contains(path) || path.parent().is_some_and(|folder| self.hides(folder));
        is_rivals || path.ancestors().any(|holder| self.hidden.secrets.contains(holder))
    }

    /// Gives a command its environment, and returns its rights with those in the scratch folder.
    pub(super) fn enclose(&self, command: &mut Command, scratch: &Scratch) -> Access {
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
        // Another user must own the folder around it too, to get in.
        access.write.push(if self.other_user().is_some() { scratch.root().into() } else { temporary });
        access
    }

    /// Lets it read all of a path but what is hidden there.
    pub fn allow_around_hidden(&mut self, path: PathBuf) {
        self.access.read.extend(self.around_hidden(path));
    }

    /// Rights can only be granted, and hold for all below a folder. So a folder with something hidden in it is
    /// granted entry by entry. Links are left out, because a grant would go to what they lead to.
    pub fn around_hidden(&self, path: PathBuf) -> Vec<PathBuf> {
        if self.hides(&path) {
            return Vec::new();
        }
        if !self.hidden.holders.contains(&path) {
            return vec![path];
        }
        let entries = fs::read_dir(&path).into_iter().flatten().flatten();
        let plain =
            entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir()));
        plain.flat_map(|entry| self.around_hidden(entry.path())).collect()
    }
}
