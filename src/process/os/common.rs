//! The types that every system's code shares.

use std::collections::BTreeSet;
use std::path::PathBuf;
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

/// What a process is held to, besides being ended with all its children.
#[derive(Default)]
pub struct Restraints {
    pub memory: Option<u64>,
    pub sandbox: Option<Access>,
}

/// All that a sandboxed process may touch.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// Files and folders to read and run.
    pub read: BTreeSet<PathBuf>,
    /// Folders whose names may be listed.
    pub list: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// Compilers set modes and times on their output. That is ignored rather than refused.
    pub is_build: bool,
}

/// How a process ended.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub status: ExitStatus,
    /// Whether processes that it started were still running. False where that is not known.
    pub left_children: bool,
    /// In bytes, where that is known.
    pub peak_memory: Option<u64>,
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.status.code() {
            Some(code) => write!(f, "exit status {code}"),
            None => self.status.fmt(f),
        }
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
