//! Enforces the caps that have to be polled: memory in use, number of processes, and size of the scratch folder.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Instant;

use super::os::{self, Caps, Overuse, TreeHandle};
use super::scratch;
use crate::util::cancel::TICK;
use crate::util::lock;

/// The pause after a check, as a multiple of the time that the check took. The final check does not wait for it.
const PAUSE_FACTOR: u32 = 10;

/// A thread that checks a process tree several times a second, and kills the tree if it exceeds a cap.
pub struct Watcher {
    shared: Arc<Shared>,
    /// Whether `overuse` has been called before.
    was_asked: AtomicBool,
    /// The thread exits when this sender is dropped.
    _keep_going: Sender<()>,
}

struct Shared {
    tree_handle: TreeHandle,
    caps: Caps,
    scratch: Option<PathBuf>,
    /// The first cap that was found to be exceeded.
    overuse: OnceLock<Overuse>,
    next_check_at: Mutex<Instant>,
}

impl Watcher {
    /// Starts the watcher's thread. Returns `None` if none of the caps has to be polled.
    pub fn start(tree_handle: TreeHandle, caps: Caps, scratch: Option<PathBuf>) -> io::Result<Option<Self>> {
        let memory = caps.memory.filter(|_| os::can_watch_memory());
        if memory.or(caps.total_memory).or(caps.processes).or(caps.scratch).is_none() {
            return Ok(None);
        }
        let shared = Arc::new(Shared {
            tree_handle,
            caps,
            scratch,
            overuse: OnceLock::new(),
            next_check_at: Instant::now().into(),
        });
        let (keep_going, is_dropped) = mpsc::channel();
        let for_thread = shared.clone();
        thread::Builder::new().spawn(move || {
            while is_dropped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                for_thread.check_if_due();
            }
        })?;
        Ok(Some(Self { shared, was_asked: false.into(), _keep_going: keep_going }))
    }

    /// Returns the cap that the process has exceeded, if any.
    ///
    /// Checks again first, unless the last check was very recent. The first call always checks, so that what a bot uses
    /// while starting up is never missed.
    pub fn overuse(&self) -> Option<Overuse> {
        if self.was_asked.swap(true, Relaxed) {
            self.shared.check_if_due()
        } else {
            self.shared.check()
        }
        self.shared.overuse.get().copied()
    }

    /// Checks once more after the process has failed, and returns the cap that caused the failure, if any. This
    /// includes a process that exited by itself because the kernel refused it a new process.
    pub fn final_check(&self) -> Option<Overuse> {
        let Shared { tree_handle, caps, overuse, .. } = &*self.shared;
        self.shared.check();
        let refused_process = caps.processes.filter(|_| tree_handle.was_refused_a_process());
        overuse.get().copied().or(refused_process.map(Overuse::Processes))
    }
}

impl Shared {
    fn check_if_due(&self) {
        let mut next_check_at = lock(&self.next_check_at);
        let started = Instant::now();
        if started >= *next_check_at {
            self.check();
            *next_check_at = Instant::now() + (PAUSE_FACTOR * started.elapsed()).min(4 * TICK);
        }
    }

    /// Measures the process tree, and kills it if it exceeds a cap.
    fn check(&self) {
        if let Some(overuse) = self.tree_handle.overuse(&self.caps).or_else(|| self.scratch_overuse()) {
            self.overuse.get_or_init(|| overuse);
            self.tree_handle.end();
        }
    }

    /// Checks the size of the scratch folder. Files that are deleted but still open count too.
    fn scratch_overuse(&self) -> Option<Overuse> {
        let (most, folder) = self.caps.scratch.zip(self.scratch.as_ref())?;
        let room = most.checked_sub(self.tree_handle.size_of_unlinked_files());
        room.is_none_or(|room| scratch::holds_more_than(folder, room)).then_some(Overuse::Scratch(most))
    }
}
