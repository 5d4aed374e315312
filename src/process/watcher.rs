//! Holds a process to the caps that need looking at: its memory in use, its processes and its scratch folder.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Instant;

use super::os::{self, Caps, Family, Overuse};
use super::scratch;
use crate::util::cancel::TICK;
use crate::util::lock;

/// After a look, this many times as long goes by before the next that is not the last.
const REST_AFTER_LOOK: u32 = 10;

/// Looks at a process several times a second, and ends it if it is past a cap.
pub struct Watcher {
    shared: Arc<Shared>,
    was_asked: AtomicBool,
    /// Dropping it ends the thread.
    _keep_going: Sender<()>,
}

struct Shared {
    family: Family,
    caps: Caps,
    scratch: Option<PathBuf>,
    overuse: OnceLock<Overuse>,
    rests_until: Mutex<Instant>,
}

impl Watcher {
    /// `None` if the caps need no watching.
    pub fn start(family: Family, caps: Caps, scratch: Option<PathBuf>) -> io::Result<Option<Self>> {
        let memory = caps.memory.filter(|_| os::can_watch_memory());
        if memory.or(caps.total_memory).or(caps.processes).or(caps.scratch).is_none() {
            return Ok(None);
        }
        let shared = Arc::new(Shared {
            family,
            caps,
            scratch,
            overuse: OnceLock::new(),
            rests_until: Instant::now().into(),
        });
        let (keep_going, is_dropped) = mpsc::channel();
        let own_share = shared.clone();
        thread::Builder::new().spawn(move || {
            while is_dropped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                own_share.look_if_rested();
            }
        })?;
        Ok(Some(Self { shared, was_asked: false.into(), _keep_going: keep_going }))
    }

    /// The cap that it is past, by a new look unless the last was just now. The first question always gets a new
    /// look, so that what a bot takes to start is never missed.
    pub fn overuse(&self) -> Option<Overuse> {
        if self.was_asked.swap(true, Relaxed) {
            self.shared.look_if_rested()
        } else {
            self.shared.look()
        }
        self.shared.overuse.get().copied()
    }

    /// The cap that it has ended by, if any. A process that is refused another may end by itself.
    pub fn last_look(&self) -> Option<Overuse> {
        let Shared { family, caps, overuse, .. } = &*self.shared;
        self.shared.look();
        overuse
            .get()
            .copied()
            .or(caps.processes.filter(|_| family.was_refused_a_process()).map(Overuse::Processes))
    }
}

impl Shared {
    fn look_if_rested(&self) {
        let mut rests_until = lock(&self.rests_until);
        let started = Instant::now();
        if started >= *rests_until {
            self.look();
            *rests_until = Instant::now() + (REST_AFTER_LOOK * started.elapsed()).min(4 * TICK);
        }
    }

    fn look(&self) {
        if let Some(overuse) = self.family.overuse(&self.caps).or_else(|| self.scratch_overuse()) {
            self.overuse.get_or_init(|| overuse);
            self.family.end();
        }
    }

    fn scratch_overuse(&self) -> Option<Overuse> {
        let (most, folder) = self.caps.scratch.zip(self.scratch.as_ref())?;
        let room = most.checked_sub(self.family.size_of_nameless_files());
        room.is_none_or(|room| scratch::holds_more_than(folder, room)).then_some(Overuse::Scratch(most))
    }
}
