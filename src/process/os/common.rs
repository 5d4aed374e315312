//! The types that are shared by the code for all operating systems.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

/// The pipes to a bot's stdin and stdout. Neither can block the keeper indefinitely.
pub trait Pipes: Send {
    /// Writes as many bytes as fit without blocking, and returns their number. If the bot has closed its stdin, all
    /// bytes count as written.
    fn write(&mut self, bytes: &[u8]) -> usize;

    /// Waits up to `timeout` for output, and reads it into `buffer`. With `until_writable`, the wait also ends when
    /// there is room to write.
    ///
    /// Returns the number of bytes read: `None` if there were none, `Some(0)` at the end of the output. With an empty
    /// `buffer`, this only waits.
    fn read(&mut self, buffer: &mut [u8], until_writable: bool, timeout: Duration) -> Option<usize>;

    fn close_input(&mut self);

    /// Whether the bot is known to have left some of its input unread.
    fn has_unread_input(&self) -> bool {
        false
    }
}

/// The resource limits of a process tree. `None` means no limit.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Caps {
    /// `--memory`: the limit for each single process, in bytes.
    pub memory: Option<u64>,
    /// Whether `memory` counts only memory in use, and not memory that is merely reserved. If so, the watcher enforces
    /// the limit without the kernel's help.
    pub counts_only_use: bool,
    /// `--total-memory`: the limit for all processes together, in bytes.
    pub total_memory: Option<u64>,
    /// `--processes`: the limit on the number of processes and threads.
    pub processes: Option<u64>,
    /// `--scratch`: the limit on the size of the scratch folder, in bytes.
    pub scratch: Option<u64>,
}

impl Caps {
    /// Returns how many bytes each process may reserve before its allocations fail, if that is limited.
    pub fn reserve(&self) -> Option<u64> {
        self.memory.filter(|_| !self.counts_only_use)
    }
}

/// A cap that a process has exceeded, with the cap's value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has these caps"))]
pub enum Overuse {
    Memory(u64),
    TotalMemory(u64),
    Processes(u64),
    Scratch(u64),
}

/// The limits and the sandbox that a new process is put under.
#[derive(Default)]
pub struct Restrictions {
    pub caps: Caps,
    pub sandbox: Option<Access>,
}

/// The access rights of a sandboxed process. All paths are absolute and free of symbolic links.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has a sandbox"))]
pub struct Access {
    /// The files and folders that the process may read and execute.
    pub read: BTreeSet<PathBuf>,
    /// The folders whose entries the process may list.
    pub list: Vec<PathBuf>,
    /// The folders in which the process has full access.
    pub write: Vec<PathBuf>,
    /// The process's `$TMPDIR`. It is one of the `write` folders, or lies inside one.
    pub temporary: PathBuf,
    /// The folder that replaces `/dev/shm`. Only the keeper opens files there, on the process's behalf.
    pub shared_memory: PathBuf,
    /// Whether the process is a build step. Compilers set modes and times on files other than their output, so in a
    /// build such calls do nothing instead of failing.
    pub is_build: bool,
    /// The user to run the process as. If set, that user's permissions restrict the process instead of these lists.
    pub other_user: Option<String>,
}

impl Access {
    pub fn can_read(&self, path: &Path) -> bool {
        path.ancestors().any(|granted| self.read.contains(granted)) || self.can_write(path)
    }

    pub fn can_write(&self, path: &Path) -> bool {
        self.write.iter().any(|folder| path.starts_with(folder))
    }
}

/// A sandboxed process's attempt to open a file, which the sandbox may have denied.
#[derive(Clone)]
pub struct OpenAttempt {
    /// The path as the process gave it, which may be relative.
    pub path: PathBuf,
    pub is_for_writing: bool,
}

/// How long threads have run on a processor, and how long they have waited for a processor while ready to run.
#[derive(Clone, Copy, Debug, Default)]
pub struct CpuTimes {
    pub running: Duration,
    pub waiting: Duration,
}

/// Why a process did not start.
pub enum SpawnError {
    /// The system will not run this program.
    Program(io::Error),
    /// The system refused something that the keeper needs for any program.
    Host { action: &'static str, cause: io::Error },
}

/// How a process ended.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub status: ExitStatus,
    /// Whether any of the process's children were still running when it ended. False if unknown.
    pub left_children: bool,
    /// The peak memory of the largest process in the tree, in bytes, if known.
    pub peak_memory: Option<u64>,
    /// The processor time of all processes in the tree, if known.
    pub processor_time: Option<Duration>,
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        Self { status, left_children: false, peak_memory: None, processor_time: None }
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.status.code() {
            // Negative codes occur only on Windows, where they mean a crash and are usually written in hex.
            Some(code @ ..0) => write!(f, "exit status {code:#010X}{}", crash_name(code.cast_unsigned())),
            Some(code) => write!(f, "exit status {code}"),
            None => self.status.fmt(f),
        }
    }
}

fn crash_name(status: u32) -> &'static str {
    match status {
        0xC000_0005 => " (access violation)",
        0xC000_0094 => " (division by zero)",
        0xC000_00FD => " (stack overflow)",
        0xC000_0135 => " (a DLL was not found)",
        _ => "",
    }
}

/// Calls `check` every millisecond until it returns a value or `timeout` has passed. Used where the system offers no
/// better way to wait.
#[cfg(not(target_os = "linux"))]
pub fn poll_until<T>(timeout: Duration, mut check: impl FnMut() -> Option<T>) -> Option<T> {
    let started = std::time::Instant::now();
    loop {
        let found = check();
        if found.is_some() || started.elapsed() >= timeout {
            return found;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
