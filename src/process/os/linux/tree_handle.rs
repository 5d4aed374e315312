//! Measures all of a bot's processes together. Any thread can do so through a [`TreeHandle`].

use std::collections::HashMap;
use std::fs;
use std::net::Shutdown;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::broker::Broker;
use super::cgroup::{self, Cgroup};
use super::other_user::OtherUser;
use super::procfs::{self, Member, Memory};
use crate::process::os::{Caps, CpuTimes, OpenAttempt, Overuse};

/// A scan of the tree stops after this many threads, because a longer scan would be too slow.
const MOST_THREADS: usize = 4096;

/// Fails with the reason if `--processes` cannot be enforced on this system.
pub fn check_process_limit() -> Result<(), String> {
    if cgroup::is_available() || procfs::lists_children() {
        return Ok(());
    }
    Err("there is no cgroup to use, and /proc does not list a process's children".into())
}

/// Fails with the reason if `--total-memory` cannot be enforced on this system.
pub fn check_total_memory_limit() -> Result<(), String> {
    check_process_limit()?;
    if cgroup::is_available() || procfs::tells_kinds_of_memory() {
        return Ok(());
    }
    Err("there is no cgroup to use, and /proc does not say which memory is a process's own".into())
}

/// A shared handle for measuring and killing a process tree.
#[derive(Clone)]
pub struct TreeHandle(Arc<Shared>);

struct Shared {
    warden: u32,
    /// Set when the warden is reaped. From then on, its id may belong to another process.
    is_gone: AtomicBool,
    control_socket: Arc<UnixStream>,
    cgroup: Option<Arc<Cgroup>>,
    broker: Option<Broker>,
    other_user: Option<OtherUser>,
    peak_memory: AtomicU64,
}

impl TreeHandle {
    pub(super) fn new(
        warden: u32,
        control_socket: Arc<UnixStream>,
        cgroup: Option<Arc<Cgroup>>,
        broker: Option<Broker>,
        other_user: Option<OtherUser>,
    ) -> Self {
        Self(Arc::new(Shared {
            warden,
            is_gone: false.into(),
            control_socket,
            cgroup,
            broker,
            other_user,
            peak_memory: 0.into(),
        }))
    }

    /// Stops all further scans of the tree. Call this before reaping the warden.
    pub(super) fn forget(&self) {
        self.0.is_gone.store(true, Relaxed);
    }

    /// Tells the warden to kill the tree, and returns without waiting.
    pub fn end(&self) {
        let _ = self.0.control_socket.shutdown(Shutdown::Write);
    }

    fn members(&self, most_threads: usize) -> Vec<Member> {
        if self.0.is_gone.load(Relaxed) {
            Vec::new()
        } else {
            procfs::descendants(self.0.warden, most_threads)
        }
    }

    /// Returns the ids of all threads in the tree. The broker's thread is included, because the bot waits for it.
    fn threads(&self) -> impl Iterator<Item = u32> {
        let own = self.members(MOST_THREADS).into_iter().flat_map(|member| member.threads);
        own.chain(self.0.broker.as_ref().and_then(Broker::thread_id))
    }

    pub fn times_by_thread(&self) -> Vec<(u32, CpuTimes)> {
        self.threads().filter_map(|thread| Some((thread, procfs::cpu_times(thread)?))).collect()
    }

    pub fn is_any_ready_to_run(&self) -> bool {
        self.threads().filter_map(procfs::stat).any(|stat| stat.is_ready_to_run)
    }

    /// Returns the executable of each process in the tree.
    pub fn programs(&self) -> Vec<PathBuf> {
        let program = |member: &Member| fs::read_link(format!("/proc/{}/exe", member.id)).ok();
        self.with_their_rights(|| self.members(MOST_THREADS).iter().filter_map(program).collect())
    }

    /// Calls `read` with the file permissions of the user that the tree runs as.
    fn with_their_rights<T>(&self, read: impl FnOnce() -> T) -> T {
        match &self.0.other_user {
            Some(user) => user.while_reading(read),
            None => read(),
        }
    }

    /// Returns the cap on memory or processes that the tree exceeds, if any.
    pub fn overuse(&self, caps: &Caps) -> Option<Overuse> {
        self.with_their_rights(|| self.measure_overuse(caps))
    }

    fn measure_overuse(&self, caps: &Caps) -> Option<Overuse> {
        let members = self.members(caps.processes.map_or(usize::MAX, |most| most as usize));
        let memory = caps.total_memory.map(|most| self.memory(&members, most));
        if let Some(most) = caps.memory
            && members
                .iter()
                .any(|member| procfs::has_more_private_memory(member, most, caps.counts_only_use))
        {
            return Some(Overuse::Memory(most));
        }
        // With a cgroup, the kernel enforces both remaining caps, and counts more exactly.
        if let Some(cgroup) = &self.0.cgroup {
            return caps.total_memory.filter(|_| cgroup.ran_out_of_memory()).map(Overuse::TotalMemory);
        }
        let threads = members.iter().map(|member| member.threads.len() as u64).sum::<u64>();
        let too_many = caps.processes.filter(|&most| threads > most).map(Overuse::Processes);
        too_many.or(caps.total_memory.filter(|&most| memory > Some(most)).map(Overuse::TotalMemory))
    }

    pub fn was_refused_a_process(&self) -> bool {
        self.0.cgroup.as_ref().is_some_and(|cgroup| cgroup.refused_a_process())
    }

    /// Returns the memory that the processes use together, in bytes, and updates the peak. The result may be too high
    /// if it is below both `cap` and the peak so far.
    fn memory(&self, members: &[Member], cap: u64) -> u64 {
        let sizes: HashMap<u32, Memory> =
            members.iter().map(|member| (member.id, procfs::memory(member))).collect();
        // Between vfork and exec, a child shares its parent's memory, so skip a child with identical sizes.
        let distinct: Vec<&Member> =
            members.iter().filter(|member| sizes.get(&member.parent) != sizes.get(&member.id)).collect();
        let in_full = |member: &&Member| sizes[&member.id].in_use;
        let mut total: u64 = distinct.iter().map(in_full).sum();
        // This sum counts shared pages more than once. The exact sum is slow, so compute it only if the cap or the peak
        // may have been exceeded.
        if distinct.len() > 1 && total > cap.min(self.0.peak_memory.load(Relaxed)) {
            let share = |member: &&Member| {
                procfs::share_of_memory(member).unwrap_or_else(|| procfs::memory(member).in_use)
            };
            total = distinct.iter().map(share).sum();
        }
        self.0.peak_memory.fetch_max(total, Relaxed);
        total
    }

    /// Returns the highest total memory that `overuse` has measured, in bytes.
    pub fn peak_memory(&self) -> Option<u64> {
        Some(self.0.peak_memory.load(Relaxed)).filter(|&bytes| bytes > 0)
    }

    /// Returns the disk space of the files that the processes hold open but that are in no folder, such as deleted
    /// files.
    pub fn size_of_unlinked_files(&self) -> u64 {
        let descriptors =
            |member: Member| fs::read_dir(format!("/proc/{}/fd", member.id)).into_iter().flatten().flatten();
        let files = self
            .members(MOST_THREADS)
            .into_iter()
            .flat_map(descriptors)
            .filter_map(|entry| entry.path().metadata().ok());
        let nameless = files.filter(|file| file.is_file() && file.nlink() == 0);
        let sizes: HashMap<_, _> =
            nameless.map(|file| ((file.dev(), file.ino()), file.blocks() * 512)).collect();
        sizes.values().sum()
    }

    /// Returns the most recent attempts to open a file that the sandbox may have denied, newest first.
    pub fn suspect_opens(&self) -> Vec<OpenAttempt> {
        self.0.broker.as_ref().map(Broker::suspect_opens).unwrap_or_default()
    }
}
