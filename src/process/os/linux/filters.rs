//! Builds the sandbox's seccomp filters, which deny some system calls and send others to the broker.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use landlock::ABI;
use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

/// The first version of Landlock that can allow moving a file between folders.
const MOVES_FILES: ABI = ABI::V2;
/// The first version of Landlock that restricts truncating a file.
const GUARDS_TRUNCATION: ABI = ABI::V3;
/// The first version of Landlock that blocks signals to processes outside the sandbox.
const GUARDS_SIGNALS: ABI = ABI::V6;

// The C library may be too old to define these calls. Their numbers are the same on every architecture.
pub const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

/// The mask that removes the flags from a socket's type.
const SOCKET_KIND: u64 = 0xf;
const F_SETOWN_EX: u64 = 15;
const FIOSETOWN: u64 = 0x8901;
const SIOCSPGRP: u64 = 0x8902;

/// Calls that are always denied: io_uring, which can open sockets unseen by any filter; shared memory, queues,
/// semaphores and keys, which outlive a process; and changes of priority.
const REFUSED: &[c_long] = &[
    libc::SYS_io_uring_setup,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
];

/// Calls that can act on any process of the same user. The filter allows only process id 0, which means the caller.
const SELF_ONLY: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
];

/// Calls that change a file's mode, owner or times. Landlock allows these on any file that the user owns, so they go to
/// the broker.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
];

/// Calls that change extended attributes, which Landlock does not restrict either. The filter reports them as
/// unsupported, which programs that copy files tolerate.
const ATTRIBUTES: &[c_long] = &[
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SETXATTRAT,
    REMOVEXATTRAT,
    FILE_SETATTR,
];

/// Calls that Landlock checks. The broker only adds what Landlock cannot grant, such as a process's own part of
/// `/proc`.
const FILES: &[c_long] = &[libc::SYS_openat, libc::SYS_linkat, libc::SYS_unlinkat];

/// Calls that the broker performs itself, and only for paths in the process's own folders.
const SOCKETS: &[c_long] = &[libc::SYS_bind, libc::SYS_connect];

const SIGNALS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

/// The legacy variants of these calls, which x86-64 still has.
#[cfg(target_arch = "x86_64")]
mod old {
    pub const METADATA: &[libc::c_long] = &[
        libc::SYS_chmod,
        libc::SYS_chown,
        libc::SYS_lchown,
        libc::SYS_utime,
        libc::SYS_utimes,
        libc::SYS_futimesat,
    ];
    pub const FILES: &[libc::c_long] = &[libc::SYS_open, libc::SYS_link, libc::SYS_unlink];
    pub const RENAME: &[libc::c_long] = &[libc::SYS_rename, libc::SYS_renameat];
    pub const OPEN: Option<libc::c_long> = Some(libc::SYS_open);
}

#[cfg(not(target_arch = "x86_64"))]
mod old {
    pub const METADATA: &[libc::c_long] = &[];
    pub const FILES: &[libc::c_long] = &[];
    pub const RENAME: &[libc::c_long] = &[];
    pub const OPEN: Option<libc::c_long> = None;
}

/// Maps each system call to the rules under which it matches. A call with no rules always matches.
type Calls = BTreeMap<c_long, Vec<SeccompRule>>;

/// The seccomp programs of one sandbox.
pub struct Filters {
    always: Vec<BpfProgram>,
    brokered: BpfProgram,
    /// Fallback filters that block the calls which only a broker could make safe. A process can have only one seccomp
    /// listener, so there is no broker if the keeper itself runs under one.
    without_broker: Vec<BpfProgram>,
}

impl Filters {
    pub fn new(level: ABI, is_build: bool) -> Result<Self, BackendError> {
        let metadata = [METADATA, old::METADATA].concat();
        let mut unchecked_by_landlock = Vec::new();
        let mut reported_missing = Vec::new();
        if level < GUARDS_TRUNCATION {
            unchecked_by_landlock.push(libc::SYS_truncate);
            // `openat2` passes its flags in memory, where a filter cannot see them.
            reported_missing.push(libc::SYS_openat2);
        }
        if level < GUARDS_SIGNALS {
            unchecked_by_landlock.extend(SIGNALS);
            reported_missing.push(libc::SYS_pidfd_send_signal);
        }
        let mut brokered = [&metadata, &unchecked_by_landlock, SOCKETS, FILES, old::FILES].concat();
        if level < MOVES_FILES {
            brokered.extend(old::RENAME.iter().chain(&[libc::SYS_renameat2]));
        }
        let mut always = vec![
            refuse_x32(),
            failing(refused(level)?, libc::EPERM)?,
            failing(all(ATTRIBUTES), libc::ENOTSUP)?,
        ];
        let mut without_broker = vec![
            failing(all(&metadata), if is_build { 0 } else { libc::EPERM })?,
            failing(all(SOCKETS), libc::EPERM)?,
        ];
        if level < GUARDS_SIGNALS {
            always.push(failing(all(&reported_missing), libc::ENOSYS)?);
            without_broker.push(failing(all(&unchecked_by_landlock), libc::EPERM)?);
        }
        Ok(Self { always, brokered: notifying(all(&brokered))?, without_broker })
    }

    /// Installs the filters in the calling process. Returns the listener on which brokered calls arrive, or `None` if
    /// no listener can be created. Does not allocate.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        let apply =
            |filter: &BpfProgram| seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error());
        self.always.iter().try_for_each(apply)?;
        let program = libc::sock_fprog {
            len: self.brokered.len() as u16,
            filter: self.brokered.as_ptr().cast_mut().cast(),
        };
        // SAFETY: `program` points to instructions in the kernel's layout, which outlive the call and are only read.
        let listener = unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                libc::SECCOMP_FILTER_FLAG_NEW_LISTENER,
                &raw const program,
            )
        };
        if listener < 0 {
            return self.without_broker.iter().try_for_each(apply).map(|()| None);
        }
        // SAFETY: the call has just opened this descriptor, and nothing else owns it.
        Ok(Some(unsafe { OwnedFd::from_raw_fd(listener as RawFd) }))
    }
}

/// Whether Landlock checks this call, so that the broker can let it continue without reading its arguments.
pub fn is_judged_by_landlock(call: c_long) -> bool {
    [FILES, old::FILES, old::RENAME, &[libc::SYS_renameat2]].iter().any(|calls| calls.contains(&call))
}

/// Matches each of the calls, whatever its arguments.
fn all(calls: &[c_long]) -> Calls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// Returns the calls that fail with `EPERM` under this version of Landlock.
fn refused(level: ABI) -> Result<Calls, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let when = |argument, test, value| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?])
    };
    let mut calls = all(REFUSED);
    for &call in SELF_ONLY {
        calls.insert(call, vec![when(0, Ne, 0)?]);
    }
    // Allow only Unix stream sockets, which can reach nothing until they are bound or connected.
    let mut other_sockets = vec![when(0, Ne, libc::AF_UNIX as u64)?];
    for kind in (0..=SOCKET_KIND).filter(|&kind| kind != libc::SOCK_STREAM as u64) {
        other_sockets.push(when(1, MaskedEq(SOCKET_KIND), kind)?);
    }
    calls.insert(libc::SYS_socket, other_sockets);
    // A datagram socket can send to any address, even if it comes from `socketpair`. The mask also matches SOCK_RAW
    // (3), which creates a datagram socket too.
    calls.insert(libc::SYS_socketpair, vec![when(1, MaskedEq(0xe), libc::SOCK_DGRAM as u64)?]);
    if level < GUARDS_TRUNCATION {
        // O_TRUNC empties a file even if it is opened read-only, or with access mode 3 (neither read nor write).
        let truncating = |argument| {
            let mask = (libc::O_TRUNC | libc::O_ACCMODE) as u64;
            [libc::O_RDONLY, libc::O_ACCMODE]
                .into_iter()
                .map(|mode| when(argument, MaskedEq(mask), (libc::O_TRUNC | mode) as u64))
                .collect::<Result<Vec<_>, _>>()
        };
        calls.insert(libc::SYS_openat, truncating(2)?);
        if let Some(open) = old::OPEN {
            calls.insert(open, truncating(1)?);
        }
    }
    if level < GUARDS_SIGNALS {
        // These requests make a descriptor signal an arbitrary process when it becomes ready.
        calls.insert(libc::SYS_fcntl, vec![when(1, Eq, libc::F_SETOWN as u64)?, when(1, Eq, F_SETOWN_EX)?]);
        calls.insert(libc::SYS_ioctl, vec![when(1, Eq, FIOSETOWN)?, when(1, Eq, SIOCSPGRP)?]);
    }
    Ok(calls)
}

/// Compiles a filter that makes the calls return `errno` without taking effect.
fn failing(calls: Calls, errno: i32) -> Result<BpfProgram, BackendError> {
    compile(calls, SeccompAction::Errno(errno as u32))
}

/// Compiles a filter that sends the calls to the broker. `seccompiler` has no such action, so this compiles the trace
/// action and then patches the program.
fn notifying(calls: Calls) -> Result<BpfProgram, BackendError> {
    let mut program = compile(calls, SeccompAction::Trace(0))?;
    for instruction in program.iter_mut().filter(|it| it.code == RETURN && it.k == libc::SECCOMP_RET_TRACE) {
        instruction.k = libc::SECCOMP_RET_USER_NOTIF;
    }
    Ok(program)
}

fn compile(calls: Calls, action: SeccompAction) -> Result<BpfProgram, BackendError> {
    let calls = calls.into_iter().map(|(call, rules)| (call as _, rules)).collect();
    SeccompFilter::new(calls, SeccompAction::Allow, action, std::env::consts::ARCH.try_into()?)?.try_into()
}

const RETURN: u16 = (libc::BPF_RET | libc::BPF_K) as u16;

/// Builds a filter that denies the x32 ABI. On x86-64, x32 offers the same calls under other numbers, which all have
/// bit 30 set.
fn refuse_x32() -> BpfProgram {
    let instruction = |code, k| sock_filter { code, jt: 0, jf: 0, k };
    vec![
        instruction((libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16, 0),
        sock_filter {
            jf: 1,
            ..instruction((libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K) as u16, 0x4000_0000)
        },
        instruction(RETURN, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        instruction(RETURN, libc::SECCOMP_RET_ALLOW),
    ]
}
