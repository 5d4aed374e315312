//! Sets the kernel's resource limits (rlimits) for a new process. Every program gets the same limits, whatever the soft
//! limits of the keeper's shell are.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::ptr::null_mut;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, capabilities};

use super::procfs;
use crate::process::os::{Caps, Exit};
use crate::util::text;

/// The stack size that a program gets, unless its memory limit is tight.
const STACK: u64 = 64 << 20;
/// The smallest stack size that a program gets. Most systems give this much, so programs may rely on it.
const LEAST_STACK: u64 = 8 << 20;
/// The C library reserves a whole stack for each thread, so stacks are sized for this many to fit in the memory limit.
const STACKS_IN_RESERVE: u64 = 32;
const DESCRIPTORS: u64 = 4096;

/// The resources whose soft limit is raised to the hard limit.
const UNLIMITED: [Resource; 5] =
    [Resource::As, Resource::Cpu, Resource::Data, Resource::Fsize, Resource::Nproc];

/// Fails with the reason if `--memory` cannot be enforced on this system.
pub fn check_memory_limit(bytes: u64) -> Result<(), String> {
    let may_raise_it =
        capabilities(None).is_ok_and(|sets| sets.effective.contains(CapabilitySet::SYS_RESOURCE));
    match getrlimit(Resource::Data).maximum {
        Some(most) if most < bytes && !may_raise_it => {
            Err(format!("the hard limit here (ulimit -Hd) is only {}", text::size(most)))
        }
        _ if procfs::lists_children() || kernel_limits_reserving() => Ok(()),
        _ => Err("this kernel ignores RLIMIT_DATA, and /proc does not list a process's children".into()),
    }
}

/// Whether the kernel enforces `RLIMIT_DATA`, as tested in a child process. gVisor accepts the limit but ignores it.
fn kernel_limits_reserving() -> bool {
    let reserve_too_much = || {
        set_both(Resource::Data, 1 << 12)?;
        let (rights, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new mapping at no fixed address changes no memory that is in use.
        let was_refused = unsafe { libc::mmap(null_mut(), 1 << 20, rights, kind, -1, 0) } == libc::MAP_FAILED;
        Err(io::Error::from_raw_os_error(if was_refused { libc::ENOMEM } else { libc::ENOTSUP }))
    };
    // SAFETY: the closure neither allocates nor takes a lock. It always fails, so no program is run.
    let tried = unsafe { Command::new("/").pre_exec(reserve_too_much).spawn() };
    tried.is_err_and(|error| error.kind() == io::ErrorKind::OutOfMemory)
}

fn stack_for(caps: &Caps) -> u64 {
    caps.reserve().map_or(STACK, |bytes| (bytes / STACKS_IN_RESERVE).clamp(LEAST_STACK, STACK))
}

/// Sets the limits of the calling process. Does not allocate.
pub fn apply(caps: &Caps) -> io::Result<()> {
    for resource in UNLIMITED {
        set_soft(resource, None)?;
    }
    set_soft(Resource::Stack, Some(stack_for(caps)))?;
    set_soft(Resource::Nofile, Some(DESCRIPTORS))?;
    // Not RLIMIT_AS, which also counts unwritable address space. Runtimes reserve gigabytes of that.
    if let Some(bytes) = caps.reserve() {
        set_both(Resource::Data, bytes)?;
    }
    // Limit the file size, since a single file could fill the disk between two of the watcher's checks. Allow twice the
    // cap, so that the watcher can still see the cap being exceeded.
    if let Some(bytes) = caps.scratch.filter(|&bytes| hard_below(Resource::Fsize, 2 * bytes).is_none()) {
        set_both(Resource::Fsize, 2 * bytes)?;
    }
    Ok(())
}

/// Sets a soft limit to `wanted`, or to the hard limit if that is lower. `None` means unlimited.
fn set_soft(resource: Resource, wanted: Option<u64>) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    Ok(setrlimit(resource, Rlimit { current: wanted.into_iter().chain(maximum).min(), maximum })?)
}

fn set_both(resource: Resource, limit: u64) -> io::Result<()> {
    Ok(setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?)
}

/// Returns the keeper's hard limit on a resource, if that limit is below `needed`.
fn hard_below(resource: Resource, needed: u64) -> Option<u64> {
    getrlimit(resource).maximum.filter(|&most| most < needed)
}

/// Describes the hard limit, inherited from the keeper's shell, that may have ended a process. Returns `None` if no
/// such limit fits the way in which the process ended.
pub fn hard_limit_behind(exit: Exit, caps: &Caps, says_out_of_memory: bool) -> Option<String> {
    // If a signal ends a shell's child, the shell exits with 128 plus the signal's number.
    let signal = exit.status.signal().or(exit.status.code().map(|code| code - 128));
    let size = |option: char, resource, needed| {
        hard_below(resource, needed)
            .map(|most| format!("`ulimit -H{option}` allows only {}", text::size(most)))
    };
    let limit_on_memory = || size('v', Resource::As, u64::MAX).or(size('d', Resource::Data, u64::MAX));
    match signal {
        _ if says_out_of_memory => limit_on_memory().filter(|_| caps.reserve().is_none()),
        Some(libc::SIGSEGV) => size('s', Resource::Stack, stack_for(caps)),
        Some(libc::SIGXFSZ) => size('f', Resource::Fsize, caps.scratch.unwrap_or(u64::MAX)),
        Some(libc::SIGKILL | libc::SIGXCPU) => {
            // Round, because the time that the kernel reports differs by a few ticks from the time that it limits.
            let used = exit.processor_time?.as_secs_f64().round() as u64;
            hard_below(Resource::Cpu, used + 1).map(|most| format!("`ulimit -Ht` allows only {most}s"))
        }
        _ => None,
    }
}
