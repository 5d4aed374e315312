//! Enforces `--total-memory` and `--processes` with cgroups, on systems where the keeper may create them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::procfs;
use crate::process::os::Caps;

const PREFIX: &str = "keeper-bot-";

/// The cgroup under which the bots' cgroups are created, or `None` if cgroups cannot be used.
static PARENT: LazyLock<Option<PathBuf>> = LazyLock::new(|| prepare_parent().ok());

pub fn is_available() -> bool {
    PARENT.is_some()
}

/// Prepares the keeper's own cgroup (version 2) for child cgroups with limits, and returns its path. Also removes the
/// cgroups that dead keepers left there.
fn prepare_parent() -> io::Result<PathBuf> {
    let memberships = fs::read_to_string("/proc/self/cgroup")?;
    let own =
        memberships.lines().find_map(|line| line.strip_prefix("0::/")).ok_or(io::ErrorKind::NotFound)?;
    let parent = Path::new("/sys/fs/cgroup").join(own);
    let has_both = |file: &str| {
        let controllers = fs::read_to_string(parent.join(file)).unwrap_or_default();
        ["memory", "pids"].iter().all(|needed| controllers.split_whitespace().any(|name| name == *needed))
    };
    if !has_both("cgroup.subtree_control") {
        // A cgroup cannot have both processes and children with limits, so the keeper moves itself into a child. It
        // must not move other processes, so it gives up if there are any.
        let is_alone =
            fs::read_to_string(parent.join("cgroup.procs"))?.trim() == std::process::id().to_string();
        if !is_alone || !has_both("cgroup.controllers") {
            return Err(io::ErrorKind::Unsupported.into());
        }
        fs::create_dir_all(parent.join("keeper"))?;
        fs::write(parent.join("keeper/cgroup.procs"), "0")?;
        fs::write(parent.join("cgroup.subtree_control"), "+memory +pids")?;
    }
    for entry in fs::read_dir(&parent)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let maker = name.strip_prefix(PREFIX).and_then(|rest| rest.split('-').next());
        if maker.is_some_and(|id| !Path::new("/proc").join(id).exists()) {
            let _ = fs::remove_dir(entry.path());
        }
    }
    Cgroup::make(&parent).map(|_| parent)
}

/// The cgroup of one running instance of a bot. Dropping this value kills its processes and removes the cgroup.
pub struct Cgroup {
    folder: PathBuf,
    members: File,
}

impl Cgroup {
    /// Creates a cgroup that enforces the caps. Returns `None` if the caps need no cgroup, or cgroups are unavailable.
    pub fn with(caps: &Caps) -> io::Result<Option<Self>> {
        if caps.total_memory.is_none() && caps.processes.is_none() {
            return Ok(None);
        }
        let Some(parent) = &*PARENT else { return Ok(None) };
        let cgroup = Self::make(parent)?;
        let set = |file: &str, value: u64| fs::write(cgroup.folder.join(file), value.to_string());
        if let Some(bytes) = caps.total_memory {
            set("memory.max", bytes)?;
            set("memory.oom.group", 1)?;
            // This file is missing if the kernel does not account for swap.
            let _ = set("memory.swap.max", 0);
        }
        if let Some(count) = caps.processes {
            set("pids.max", count)?;
        }
        Ok(Some(cgroup))
    }

    fn make(parent: &Path) -> io::Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let folder =
            parent.join(format!("{PREFIX}{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&folder)?;
        let members = File::options().write(true).open(folder.join("cgroup.procs"));
        Ok(Self { members: members.inspect_err(|_| drop(fs::remove_dir(&folder)))?, folder })
    }

    /// Moves the calling process into the cgroup. Does not allocate.
    pub fn enter(&self) -> io::Result<()> {
        (&self.members).write_all(b"0")
    }

    pub fn ran_out_of_memory(&self) -> bool {
        self.has_counted("memory.events", "oom ")
    }

    pub fn refused_a_process(&self) -> bool {
        self.has_counted("pids.events", "max ")
    }

    /// Whether the counter `event` in one of the cgroup's event files is above zero.
    fn has_counted(&self, file: &str, event: &str) -> bool {
        procfs::number(&fs::read_to_string(self.folder.join(file)).unwrap_or_default(), event) > Some(0)
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        let _ = fs::write(self.folder.join("cgroup.kill"), "1");
        let _ = fs::remove_dir(&self.folder);
    }
}
