//! The kernel's limits on one process. A program gets the same ones whatever `ulimit` says in the keeper's shell.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::ptr::null_mut;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, capabilities};

use super::procfs;
use crate::process::os::{Caps, Exit};
use crate::util::text;

const STACK: u64 = 64 << 20;
/// What most systems give a program, and so what its threads may count on.
const LEAST_STACK: u64 = 8 << 20;
/// The C library reserves a whole stack for each thread. A limit on reserving has room for this many stacks.
const STACKS_IN_RESERVE: u64 = 32;
const DESCRIPTORS: u64 = 4096;

/// A program gets as much of these as the hard limits allow.
const UNLIMITED: [Resource; 5] =
    [Resource::As, Resource::Cpu, Resource::Data, Resource::Fsize, Resource::Nproc];

/// Says why `--memory` cannot be enforced here, if it cannot.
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

/// Tries the limit in a child. gVisor accepts it, and then holds no mapping to it.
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

/// Sets the limits of the calling process. It does not allocate.
pub fn apply(caps: &Caps) -> io::Result<()> {
    for resource in UNLIMITED {
        set_soft(resource, None)?;
    }
    set_soft(Resource::Stack, Some(stack_for(caps)))?;
    set_soft(Resource::Nofile, Some(DESCRIPTORS))?;
    // RLIMIT_AS would also count address space that cannot be written, of which runtimes take gigabytes.
    if let Some(bytes) = caps.reserve() {
        set_both(Resource::Data, bytes)?;
    }
    // One file could fill the disk between two looks. There is room for it to be seen past the limit.
    if let Some(bytes) = caps.scratch.filter(|&bytes| hard_below(Resource::Fsize, 2 * bytes).is_none()) {
        set_both(Resource::Fsize, 2 * bytes)?;
    }
    Ok(())
}

/// `None` is no limit. The hard limit stays, and the soft one cannot be above it.
fn set_soft(resource: Resource, wanted: Option<u64>) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    Ok(setrlimit(resource, Rlimit { current: wanted.into_iter().chain(maximum).min(), maximum })?)
}

fn set_both(resource: Resource, limit: u64) -> io::Result<()> {
    Ok(setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?)
}

fn hard_below(resource: Resource, due: u64) -> Option<u64> {
    getrlimit(resource).maximum.filter(|&most| most < due)
}

/// Names the hard limit of the keeper's own that may have ended a process, if there is such a limit.
pub fn hard_limit_behind(exit: Exit, caps: &Caps, says_out_of_memory: bool) -> Option<String> {
    // A shell passes on the signal that ended its child as 128 and the signal's number.
    let signal = exit.status.signal().or(exit.status.code().map(|code| code - 128));
    let size = |option: char, resource, due| {
        hard_below(resource, due).map(|most| format!("`ulimit -H{option}` allows only {}", text::size(most)))
    };
    let limit_on_memory = || size('v', Resource::As, u64::MAX).or(size('d', Resource::Data, u64::MAX));
    match signal {
        _ if says_out_of_memory => limit_on_memory().filter(|_| caps.reserve().is_none()),
        Some(libc::SIGSEGV) => size('s', Resource::Stack, stack_for(caps)),
        Some(libc::SIGXFSZ) => size('f', Resource::Fsize, caps.scratch.unwrap_or(u64::MAX)),
        Some(libc::SIGKILL | libc::SIGXCPU) => {
            // The kernel's two counts of processor time differ by a few ticks.
            let used = exit.processor_time?.as_secs_f64().round() as u64;
            hard_below(Resource::Cpu, used + 1).map(|most| format!("`ulimit -Ht` allows only {most}s"))
        }
        _ => None,
    }
}
