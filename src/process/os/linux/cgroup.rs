//! Has the kernel hold a bot to its memory and its number of processes, where the keeper may make cgroups.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::procfs;
use crate::process::os::Caps;

const PREFIX: &str = "keeper-bot-";

static HOME: LazyLock<Option<PathBuf>> = LazyLock::new(|| claim_home().ok());

pub fn is_available() -> bool {
    HOME.is_some()
}

/// The keeper's own cgroup (version 2), made ready to have limited ones below it.
fn claim_home() -> io::Result<PathBuf> {
    let memberships = fs::read_to_string("/proc/self/cgroup")?;
    let own =
        memberships.lines().find_map(|line| line.strip_prefix("0::/")).ok_or(io::ErrorKind::NotFound)?;
    let home = Path::new("/sys/fs/cgroup").join(own);
    let has_both = |file: &str| {
        let controllers = fs::read_to_string(home.join(file)).unwrap_or_default();
        ["memory", "pids"].iter().all(|needed| controllers.split_whitespace().any(|name| name == *needed))
    };
    if !has_both("cgroup.subtree_control") {
        // A cgroup cannot have both processes and limited children, and only the keeper is the keeper's to move.
        let is_alone =
            fs::read_to_string(home.join("cgroup.procs"))?.trim() == std::process::id().to_string();
        if !is_alone || !has_both("cgroup.controllers") {
            return Err(io::ErrorKind::Unsupported.into());
        }
        fs::create_dir_all(home.join("keeper"))?;
        fs::write(home.join("keeper/cgroup.procs"), "0")?;
        fs::write(home.join("cgroup.subtree_control"), "+memory +pids")?;
    }
    for entry in fs::read_dir(&home)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let maker = name.strip_prefix(PREFIX).and_then(|rest| rest.split('-').next());
        if maker.is_some_and(|id| !Path::new("/proc").join(id).exists()) {
            let _ = fs::remove_dir(entry.path());
        }
    }
    Cgroup::make(&home).map(|_| home)
}

/// The cgroup of one running copy of a bot. Dropping it removes it.
pub struct Cgroup {
    folder: PathBuf,
    members: File,
}

impl Cgroup {
    /// `None` if the caps need none, or there is none to be had.
    pub fn with(caps: &Caps) -> io::Result<Option<Self>> {
        if caps.total_memory.is_none() && caps.processes.is_none() {
            return Ok(None);
        }
        let Some(home) = &*HOME else { return Ok(None) };
        let cgroup = Self::make(home)?;
        let set = |file: &str, value: u64| fs::write(cgroup.folder.join(file), value.to_string());
        if let Some(bytes) = caps.total_memory {
            set("memory.max", bytes)?;
            set("memory.oom.group", 1)?;
            // A kernel that does not count swap has no such file.
            let _ = set("memory.swap.max", 0);
        }
        if let Some(count) = caps.processes {
            set("pids.max", count)?;
        }
        Ok(Some(cgroup))
    }

    fn make(home: &Path) -> io::Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let folder =
            home.join(format!("{PREFIX}{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&folder)?;
        let members = File::options().write(true).open(folder.join("cgroup.procs"));
        Ok(Self { members: members.inspect_err(|_| drop(fs::remove_dir(&folder)))?, folder })
    }

    /// Moves the calling process in. It does not allocate.
    pub fn enter(&self) -> io::Result<()> {
        (&self.members).write_all(b"0")
    }

    pub fn ran_out_of_memory(&self) -> bool {
        self.has_counted("memory.events", "oom ")
    }

    pub fn refused_a_process(&self) -> bool {
        self.has_counted("pids.events", "max ")
    }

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
