//! Reads information about processes from `/proc`. A process that has just exited gives an empty result, not an error.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::fs::OFlags;

use crate::process::os::CpuTimes;

/// The fields of `status` that add up to a process's memory in use, excluding mapped files.
const OWN_MEMORY: &[&str] = &["RssAnon:", "RssShmem:", "VmSwap:"];

/// A process, with the ids of its threads.
pub struct Member {
    pub id: u32,
    pub parent: u32,
    pub threads: Vec<u32>,
}

impl Member {
    /// Reads one of the process's files in `/proc`.
    fn read(&self, file: &str) -> String {
        // Read through the last thread, because the main thread may have exited before the others.
        read(self.threads.last().copied().unwrap_or(self.id), file)
    }
}

fn read(id: u32, file: &str) -> String {
    // Decode lossily, because a process's name need not be UTF-8.
    String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).unwrap_or_default()).into()
}

/// Whether `/proc` lists a thread's children, which is needed to scan a process tree.
pub fn lists_children() -> bool {
    Path::new("/proc/thread-self/children").exists()
}

/// Whether the kernel counts how long a thread waits for a processor. Only then can that time be subtracted from a
/// bot's thinking time.
pub fn counts_waiting() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| has_run(&read(std::process::id(), "schedstat")));
    *ANSWER
}

/// Whether the third number of `schedstat`, the thread's count of time slices, is above zero. A kernel that keeps no
/// statistics gives zeros, or has no such file.
fn has_run(schedstat: &str) -> bool {
    schedstat.split_whitespace().nth(2).is_some_and(|turns| turns != "0")
}

/// Whether the kernel reports a process's own memory separately from its mapped files. gVisor reports neither that nor
/// which pages are shared, so there the sizes of several processes cannot be added up.
pub fn tells_kinds_of_memory() -> bool {
    bytes(&read(std::process::id(), "status"), OWN_MEMORY).is_some()
}

/// Lists the descendants of the process `root`, parents first. Stops early once they have more than `most_threads`
/// threads in all.
pub fn descendants(root: u32, most_threads: usize) -> Vec<Member> {
    let children = |id: u32, thread: u32| -> Vec<(u32, u32)> {
        let list = read(id, &format!("task/{thread}/children"));
        list.split_whitespace().filter_map(|child| Some((child.parse().ok()?, id))).collect()
    };
    let mut waiting = children(root, root);
    let mut members = Vec::new();
    let mut seen = HashSet::new();
    while let Some((id, parent)) = waiting.pop().filter(|_| seen.len() <= most_threads) {
        // gVisor lists each thread of a child as a child.
        if seen.contains(&id) {
            continue;
        }
        let tasks = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
        let threads: Vec<u32> = tasks.filter_map(|task| task.file_name().to_str()?.parse().ok()).collect();
        waiting.extend(threads.iter().flat_map(|&thread| children(id, thread)));
        seen.extend(threads.iter().copied());
        members.push(Member { id, parent, threads });
    }
    members
}

/// Returns how long a thread has run, and how long it has waited for a processor.
pub fn cpu_times(thread: u32) -> Option<CpuTimes> {
    let line = read(thread, "schedstat");
    let mut times =
        line.split(' ').map_while(|nanoseconds| nanoseconds.parse().ok()).map(Duration::from_nanos);
    Some(CpuTimes { running: times.next()?, waiting: times.next()? })
}

/// The fields of a thread's `stat` file that the keeper uses.
pub struct Stat {
    pub is_ready_to_run: bool,
    pub parent: u32,
    pub group: u32,
}

pub fn stat(id: u32) -> Option<Stat> {
    let line = read(id, &format!("task/{id}/stat"));
    let mut fields = line.rsplit_once(") ")?.1.split(' ');
    Some(Stat {
        is_ready_to_run: fields.next()? == "R",
        parent: fields.next()?.parse().ok()?,
        group: fields.next()?.parse().ok()?,
    })
}

/// Returns the id of the process that a thread belongs to.
pub fn process_of(thread: u32) -> Option<u32> {
    number(&read(thread, "status"), "Tgid:")?.try_into().ok()
}

pub fn descriptor_flags(thread: u32, descriptor: i32) -> Option<OFlags> {
    let about = read(thread, &format!("fdinfo/{descriptor}"));
    let octal = about.lines().find_map(|line| line.strip_prefix("flags:"))?;
    u32::from_str_radix(octal.trim(), 8).ok().map(OFlags::from_bits_retain)
}

/// Whether the process `id` is a descendant of the process `root`.
pub fn is_below(root: u32, id: u32) -> bool {
    let parents = std::iter::successors(stat(id), |own| stat(own.parent));
    parents.take(4096).any(|own| own.parent == root)
}

/// The size of a process, in bytes.
#[derive(PartialEq)]
pub struct Memory {
    /// Only compared, to recognise two processes that share an address space.
    virtual_size: u64,
    /// The memory in use. Shared pages count in full, and mapped files do not count.
    pub in_use: u64,
}

pub fn memory(member: &Member) -> Memory {
    let status = member.read("status");
    Memory {
        virtual_size: bytes(&status, &["VmSize:"]).unwrap_or(0),
        in_use: bytes(&status, OWN_MEMORY).unwrap_or(0),
    }
}

/// Whether a process uses more than `most` bytes of private memory. With `include_peak`, an earlier peak counts too.
pub fn has_more_private_memory(member: &Member, most: u64, include_peak: bool) -> bool {
    private_memory(&member.read("status"), most, include_peak, || member.read("smaps")) > most
}

/// Computes a process's private memory in use from its `status` file, in bytes. A result below `most` may be an
/// overestimate.
fn private_memory(status: &str, most: u64, include_peak: bool, smaps: impl FnOnce() -> String) -> u64 {
    let size = |keys: &[&str]| bytes(status, keys).unwrap_or(0);
    let resident = size(&["VmRSS:"]);
    match bytes(status, &["RssAnon:", "VmSwap:"]) {
        // Use the kernel's peak of resident memory, so that a spike between two checks is not missed.
        Some(now) if include_peak => {
            now.max(size(&["VmHWM:"]).saturating_sub(size(&["RssFile:", "RssShmem:"])))
        }
        Some(now) => now,
        None if resident <= most => resident,
        // On gVisor, only `smaps` separates private memory from mapped files, and it is slow to read.
        None => smaps().lines().filter_map(|line| bytes(line, &["Anonymous:"])).sum(),
    }
}

/// Returns a process's memory in use, with each shared page divided among the processes that share it. This is slow,
/// because the kernel walks all of the process's pages.
pub fn share_of_memory(member: &Member) -> Option<u64> {
    bytes(&read(member.id, "smaps_rollup"), &["Pss_Anon:", "Pss_Shmem:", "SwapPss:"])
}

/// Adds up fields that are given in KiB, and returns the sum in bytes. Returns `None` if any field is missing.
fn bytes(text: &str, keys: &[&str]) -> Option<u64> {
    keys.iter().map(|key| Some(1024 * number(text, key)?)).sum()
}

/// Returns the number that follows `key` on the first line that starts with `key`.
pub fn number(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_is_known_only_where_the_kernel_counts_it() {
        assert!(has_run("0 52000 1\n"));
        assert!(!has_run("0 0 0\n") && !has_run(""));
    }

    #[test]
    fn private_memory_leaves_out_files_on_linux_and_gvisor() {
        let linux = "VmHWM:\t900 kB\nVmRSS:\t500 kB\nRssAnon:\t100 kB\nRssFile:\t350 kB\nRssShmem:\t50 kB\n\
                     VmSwap:\t20 kB\n";
        assert_eq!(private_memory(linux, 0, false, String::new), 120 << 10);
        assert_eq!(private_memory(linux, 0, true, String::new), 500 << 10);

        let gvisor = "VmSize:\t11100 kB\nVmRSS:\t4360 kB\nVmData:\t360 kB\n";
        let smaps = || "Rss:  4000 kB\nAnonymous:  8 kB\nRss:  360 kB\nAnonymous:  352 kB\n".into();
        assert_eq!(private_memory(gvisor, 1 << 20, true, smaps), 360 << 10);
        assert_eq!(bytes(gvisor, OWN_MEMORY), None);
    }
}
