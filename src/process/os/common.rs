//! The types that every system's code shares.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

/// A bot's stdin and stdout, neither of which can block the keeper.
pub trait Pipes {
    /// Takes as many bytes as fit now. If the bot has closed its stdin, they all count as taken.
    fn write(&mut self, bytes: &[u8]) -> usize;

    /// Waits up to `timeout` for output, or with `until_writable` also for room to write.
    /// `Some(0)` is the end of the output. An empty `buffer` only waits.
    fn read(&mut self, buffer: &mut [u8], until_writable: bool, timeout: Duration) -> Option<usize>;

    fn close_input(&mut self);

    /// Whether the bot is known to have left some of its input unread.
    fn has_unread_input(&self) -> bool {
        false
    }
}

/// What a process may use. Absent means no limit.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Caps {
    /// `--memory`: what each of its processes may have, in bytes.
    pub memory: Option<u64>,
    /// Whether `memory` leaves out what is only reserved. The watcher alone then holds a process to it.
    pub counts_only_use: bool,
    /// `--total-memory`: what all its processes together may use.
    pub total_memory: Option<u64>,
    /// `--processes`, threads included.
    pub processes: Option<u64>,
    /// `--scratch`, in bytes.
    pub scratch: Option<u64>,
}

impl Caps {
    /// What each process may reserve before the system refuses it more.
    pub fn reserve(&self) -> Option<u64> {
        self.memory.filter(|_| !self.counts_only_use)
    }
}

/// The cap that a process has gone past, with its value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has these caps"))]
pub enum Overuse {
    Memory(u64),
    TotalMemory(u64),
    Processes(u64),
    Scratch(u64),
}

/// What a process is held to, besides being ended with all its children.
#[derive(Default)]
pub struct Restraints {
    pub caps: Caps,
    pub sandbox: Option<Access>,
}

/// All that a sandboxed process may touch. The paths are absolute and have no links.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has a sandbox"))]
pub struct Access {
    /// Files and folders to read and run.
    pub read: BTreeSet<PathBuf>,
    /// Folders whose names may be listed.
    pub list: Vec<PathBuf>,
    /// Folders in which it may do anything.
    pub write: Vec<PathBuf>,
    /// Its `$TMPDIR`, which is one of those.
    pub temporary: PathBuf,
    /// The folder that stands in for `/dev/shm`. Only the keeper opens it.
    pub shared_memory: PathBuf,
    /// Compilers set modes and times on more than their output. That is ignored rather than refused.
    pub is_build: bool,
    /// The user that it runs as. That user's rights then hold it, and not these lists.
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

/// A file that a sandboxed process asked for, and may have been refused.
#[derive(Clone)]
pub struct Opening {
    /// As it was given.
    pub path: PathBuf,
    pub is_for_writing: bool,
}

/// How long threads have had a processor, and how long they were ready and had none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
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
    /// Whether processes that it started were still running. False where that is not known.
    pub left_children: bool,
    /// Of its largest process, in bytes, where that is known.
    pub peak_memory: Option<u64>,
    /// Of all its processes, where that is known.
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
            // Only Windows has these. They are how a program crashes there, and are known by their hex.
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

/// Where there is no better way, looks for an exit at short intervals.
#[cfg(not(target_os = "linux"))]
pub fn poll_until<T>(timeout: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let started = std::time::Instant::now();
    loop {
        let found = look();
        if found.is_some() || started.elapsed() >= timeout {
            return found;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
