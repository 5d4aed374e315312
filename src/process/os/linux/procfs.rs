//! What `/proc` says about processes. One that has just ended has nothing to say.

use std::fs;
use std::time::Duration;

use crate::process::os::Work;

/// A process, with the ids of its threads.
pub struct Member {
    pub id: u32,
    pub parent: u32,
    pub threads: Vec<u32>,
}

fn read(id: u32, file: &str) -> String {
    // A process's name may be any bytes.
    String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).unwrap_or_default()).into()
}

/// All processes below `root`, parents first. It stops once it has more than `most_threads`.
pub fn descendants(root: u32, most_threads: usize) -> Vec<Member> {
    let children = |id: u32, thread: u32| -> Vec<(u32, u32)> {
        let list = read(id, &format!("task/{thread}/children"));
        list.split_whitespace().filter_map(|child| Some((child.parse().ok()?, id))).collect()
    };
    let mut waiting = children(root, root);
    let mut members = Vec::new();
    let mut thread_count = 0;
    while let Some((id, parent)) = waiting.pop().filter(|_| thread_count <= most_threads) {
        let tasks = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
        let threads: Vec<u32> = tasks.filter_map(|task| task.file_name().to_str()?.parse().ok()).collect();
        waiting.extend(threads.iter().flat_map(|&thread| children(id, thread)));
        thread_count += threads.len();
        members.push(Member { id, parent, threads });
    }
    members
}

pub fn work(thread: u32) -> Option<Work> {
    let line = read(thread, "schedstat");
    let mut times =
        line.split(' ').map_while(|nanoseconds| nanoseconds.parse().ok()).map(Duration::from_nanos);
    Some(Work { running: times.next()?, waiting: times.next()? })
}

/// The fields of `stat` that follow the name.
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

/// The process that a thread belongs to.
pub fn process_of(thread: u32) -> Option<u32> {
    number(&read(thread, "status"), "Tgid:")?.try_into().ok()
}

pub fn is_below(root: u32, id: u32) -> bool {
    let parents = std::iter::successors(stat(id), |own| stat(own.parent));
    parents.take(4096).any(|own| own.parent == root)
}

/// A process's size and memory in use, in bytes. Pages that it shares count in full, and mapped files not at all.
pub fn memory(member: &Member) -> [u64; 2] {
    // The first thread may have ended before the others.
    let status = read(member.threads.last().copied().unwrap_or(member.id), "status");
    [
        bytes(&status, &["VmSize:"]).unwrap_or(0),
        bytes(&status, &["RssAnon:", "RssShmem:", "VmSwap:"]).unwrap_or(0),
    ]
}

/// The same memory, with each page split among the processes that share it. This walks all its pages.
pub fn share_of_memory(member: &Member) -> Option<u64> {
    bytes(&read(member.id, "smaps_rollup"), &["Pss_Anon:", "Pss_Shmem:", "SwapPss:"])
}

fn bytes(text: &str, keys: &[&str]) -> Option<u64> {
    keys.iter().map(|key| Some(1024 * number(text, key)?)).sum()
}

/// The number after the key at the start of a line.
pub fn number(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}
