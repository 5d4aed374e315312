//! Measures a bot's processes together, from any thread.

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
use super::procfs::{self, Member};
use crate::process::os::{Caps, Opening, Overuse, Work};

/// Looking at more threads than this would take longer than it is worth.
const MOST_THREADS: usize = 4096;

/// Says why `--processes` cannot be enforced here, if it cannot.
pub fn check_process_limit() -> Result<(), String> {
    if cgroup::is_available() || procfs::lists_children() {
        return Ok(());
    }
    Err("there is no cgroup to use, and /proc does not list a process's children".into())
}

/// Says why `--total-memory` cannot be enforced here, if it cannot.
pub fn check_total_memory_limit() -> Result<(), String> {
    check_process_limit()?;
    if cgroup::is_available() || procfs::tells_kinds_of_memory() {
        return Ok(());
    }
    Err("there is no cgroup to use, and /proc does not say which memory is a process's own".into())
}

/// A view of a process and all that it has started.
#[derive(Clone)]
pub struct Family(Arc<Shared>);

struct Shared {
    warden: u32,
    /// After that, the warden's id may be another process's.
    is_gone: AtomicBool,
    leash: Arc<UnixStream>,
    cgroup: Option<Arc<Cgroup>>,
    broker: Option<Broker>,
    other_user: Option<OtherUser>,
    peak_memory: AtomicU64,
}

impl Family {
    pub(super) fn new(
        warden: u32,
        leash: Arc<UnixStream>,
        cgroup: Option<Arc<Cgroup>>,
        broker: Option<Broker>,
        other_user: Option<OtherUser>,
    ) -> Self {
        Self(Arc::new(Shared {
            warden,
            is_gone: false.into(),
            leash,
            cgroup,
            broker,
            other_user,
            peak_memory: 0.into(),
        }))
    }

    pub(super) fn forget(&self) {
        self.0.is_gone.store(true, Relaxed);
    }

    /// Has the warden kill them all, and does not wait for that.
    pub fn end(&self) {
        let _ = self.0.leash.shutdown(Shutdown::Write);
    }

    fn members(&self, most_threads: usize) -> Vec<Member> {
        if self.0.is_gone.load(Relaxed) {
            Vec::new()
        } else {
            procfs::descendants(self.0.warden, most_threads)
        }
    }

    /// The broker's is among them, since a bot waits for it.
    fn threads(&self) -> impl Iterator<Item = u32> {
        let own = self.members(MOST_THREADS).into_iter().flat_map(|member| member.threads);
        own.chain(self.0.broker.as_ref().and_then(Broker::thread_id))
    }

    pub fn work_by_thread(&self) -> Vec<(u32, Work)> {
        self.threads().filter_map(|thread| Some((thread, procfs::work(thread)?))).collect()
    }

    pub fn is_any_ready_to_run(&self) -> bool {
        self.threads().filter_map(procfs::stat).any(|stat| stat.is_ready_to_run)
    }

    /// The files that they are running.
    pub fn programs(&self) -> Vec<PathBuf> {
        let program = |member: &Member| fs::read_link(format!("/proc/{}/exe", member.id)).ok();
        self.with_their_rights(|| self.members(MOST_THREADS).iter().filter_map(program).collect())
    }

    fn with_their_rights<T>(&self, read: impl FnOnce() -> T) -> T {
        match &self.0.other_user {
            Some(user) => user.while_reading(read),
            None => read(),
        }
    }

    /// Which of the caps on memory and processes they are past.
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
        // The kernel holds a cgroup to both, and counts more exactly.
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

    fn memory(&self, members: &[Member], cap: u64) -> u64 {
        let sizes: HashMap<u32, [u64; 2]> =
            members.iter().map(|member| (member.id, procfs::memory(member))).collect();
        // Between vfork and exec, a child has its parent's very memory.
        let distinct: Vec<&Member> =
            members.iter().filter(|member| sizes.get(&member.parent) != sizes.get(&member.id)).collect();
        let in_full = |member: &&Member| sizes[&member.id][1];
        let mut total: u64 = distinct.iter().map(in_full).sum();
        // That counts shared pages twice. The exact sum is slow, so it is taken only where it matters.
        if distinct.len() > 1 && total > cap.min(self.0.peak_memory.load(Relaxed)) {
            let share = |member: &&Member| {
                procfs::share_of_memory(member).unwrap_or_else(|| procfs::memory(member)[1])
            };
            total = distinct.iter().map(share).sum();
        }
        self.0.peak_memory.fetch_max(total, Relaxed);
        total
    }

    /// The most that `overuse` has seen, in bytes.
    pub fn peak_memory(&self) -> Option<u64> {
        Some(self.0.peak_memory.load(Relaxed)).filter(|&bytes| bytes > 0)
    }

    /// The files that they hold open and that no folder lists.
    pub fn size_of_nameless_files(&self) -> u64 {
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

    /// The latest files that they asked for and that the sandbox may not have granted, the last one first.
    pub fn doubtful_openings(&self) -> Vec<Opening> {
        self.0.broker.as_ref().map(Broker::doubtful_openings).unwrap_or_default()
    }
}
