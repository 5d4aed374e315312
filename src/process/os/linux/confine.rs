//! Enforces `--sandbox`: Landlock for files and signals, and seccomp for the calls that Landlock does not
//! cover.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::process::os::Access;

/// The first version that can keep signals inside a sandbox.
const LANDLOCK: ABI = ABI::V6;

/// Every kind of socket, io_uring (which opens sockets without that call), and stores that outlive a process.
const REFUSED: &[libc::c_long] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    libc::SYS_io_uring_setup,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
];

/// Calls that act on any process of the same user. They are left only for 0, the caller itself.
const SELF_ONLY: &[libc::c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
];

/// Landlock lets a process change the mode, owner, times and attributes of any file that its user owns.
const METADATA: &[libc::c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // fchmodat2, setxattrat, removexattrat and file_setattr have the same numbers on every architecture.
    452,
    463,
    466,
    469,
];

#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[libc::c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[libc::c_long] = &[];

/// On x86-64 the same calls can be made with this bit set.
const X32: libc::c_long = 0x4000_0000;

pub fn check_sandbox() -> Result<(), String> {
    empty_ruleset()
        .map_err(|_| "it needs Linux 6.12 or later with Landlock enabled, and this kernel is not that")?;
    filters(false).map(drop).map_err(|error| format!("system calls cannot be filtered here: {error}"))
}

/// A sandbox that is ready to be entered without allocating.
pub struct Confinement {
    ruleset: OwnedFd,
    filters: [BpfProgram; 2],
}

impl Confinement {
    pub fn prepare(access: &Access) -> io::Result<Self> {
        let ruleset = Option::<OwnedFd>::from(ruleset(access).map_err(io::Error::other)?)
            .ok_or(io::ErrorKind::Unsupported)?;
        Ok(Self { ruleset, filters: filters(access.is_build).map_err(io::Error::other)? })
    }

    pub fn enter(&self) -> io::Result<()> {
        // Together these keep root from having, or regaining, its privileges.
        let none = CapabilitySet::empty();
        set_no_new_privs(true)?;
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        // SAFETY: the call takes a descriptor, which is open, and flags. It reads no memory.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0) } != 0 {
            return Err(io::Error::last_os_error());
        }
        self.filters
            .iter()
            .try_for_each(|filter| seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error()))
    }
}

fn empty_ruleset() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .handle_access(AccessNet::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()
}

/// Paths that do not exist are passed over.
fn ruleset(access: &Access) -> Result<RulesetCreated, RulesetError> {
    empty_ruleset()?
        .add_rules(path_beneath_rules(&access.read, AccessFs::from_read(LANDLOCK)))?
        .add_rules(path_beneath_rules(&access.list, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&access.write, AccessFs::from_all(LANDLOCK)))
}

fn filters(is_build: bool) -> Result<[BpfProgram; 2], BackendError> {
    let argument = |index, test, value| SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value);
    let other_process = SeccompRule::new(vec![argument(0, SeccompCmpOp::Ne, 0)?])?;
    // A datagram socket can send to any address, even if it was made as one of a pair. SOCK_RAW (3) makes one
    // too.
    let datagrams =
        SeccompRule::new(vec![argument(1, SeccompCmpOp::MaskedEq(0xe), libc::SOCK_DGRAM as u64)?])?;
    let refused = (REFUSED.iter().map(|&call| (call, vec![])))
        .chain(SELF_ONLY.iter().map(|&call| (call, vec![other_process.clone()])))
        .chain([(libc::SYS_socketpair, vec![datagrams])]);
    let metadata = METADATA.iter().chain(OLD_METADATA).map(|&call| (call, vec![]));
    Ok([filter(refused, libc::EPERM)?, filter(metadata, if is_build { 0 } else { libc::EPERM })?])
}

/// Makes the calls return `errno` without taking effect. A call without rules always matches.
fn filter(
    calls: impl Iterator<Item = (libc::c_long, Vec<SeccompRule>)>,
    errno: i32,
) -> Result<BpfProgram, BackendError> {
    let calls: BTreeMap<i64, _> =
        calls.flat_map(|(call, rules)| [(call as _, rules.clone()), ((call | X32) as _, rules)]).collect();
    SeccompFilter::new(
        calls,
        SeccompAction::Allow,
        SeccompAction::Errno(errno as u32),
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()
}
