//! The system calls that a sandboxed process is refused, and those that are put to the keeper's broker.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use landlock::ABI;
use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

/// Before these versions, Landlock refuses every move between folders; lets any file be truncated; and lets
/// signals out.
const MOVES_FILES: ABI = ABI::V2;
const GUARDS_TRUNCATION: ABI = ABI::V3;
const GUARDS_SIGNALS: ABI = ABI::V6;

// These are newer than the C library may be, and have the same numbers on every architecture.
pub const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

/// The bits of a socket's type that are no flags.
const SOCKET_KIND: u64 = 0xf;
const F_SETOWN_EX: u64 = 15;
const FIOSETOWN: u64 = 0x8901;
const SIOCSPGRP: u64 = 0x8902;

/// io_uring (which opens sockets where no filter sees it), and stores that outlive a process.
const REFUSED: &[c_long] = &[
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
const SELF_ONLY: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
];

/// Landlock lets a process change the mode, owner and times of any file that its user owns.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
];

/// And its extended attributes. Programs that copy files take it in their stride if there are none.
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

/// Landlock judges these. The broker only adds what it cannot grant, such as a process's own part of `/proc`.
const FILES: &[c_long] = &[libc::SYS_openat, libc::SYS_linkat, libc::SYS_unlinkat];

/// The broker does these itself, and only for a path that is the process's own.
const SOCKETS: &[c_long] = &[libc::SYS_bind, libc::SYS_connect];

const SIGNALS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

/// The older forms of calls, which x86-64 has too.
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

/// Calls, each with the conditions under which it matches. One without any always does.
type Calls = BTreeMap<c_long, Vec<SeccompRule>>;

/// The seccomp programs of one sandbox.
pub struct Filters {
    always: Vec<BpfProgram>,
    brokered: BpfProgram,
    /// A process can have only one broker. Where the keeper is itself below one, these refuse what it would judge.
    without_broker: Vec<BpfProgram>,
}

impl Filters {
    pub fn new(level: ABI, is_build: bool) -> Result<Self, BackendError> {
        let metadata = [METADATA, old::METADATA].concat();
        let mut unguarded = Vec::new();
        let mut absent = Vec::new();
        if level < GUARDS_TRUNCATION {
            unguarded.push(libc::SYS_truncate);
            // Its flags are in memory, where no filter can see them.
            absent.push(libc::SYS_openat2);
        }
        if level < GUARDS_SIGNALS {
            unguarded.extend(SIGNALS);
            absent.push(libc::SYS_pidfd_send_signal);
        }
        let mut brokered = [&metadata, &unguarded, SOCKETS, FILES, old::FILES].concat();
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
            always.push(failing(all(&absent), libc::ENOSYS)?);
            without_broker.push(failing(all(&unguarded), libc::EPERM)?);
        }
        Ok(Self { always, brokered: notifying(all(&brokered))?, without_broker })
    }

    /// Returns the descriptor on which the brokered calls arrive, if there can be one. It does not allocate.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        let apply =
            |filter: &BpfProgram| seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error());
        self.always.iter().try_for_each(apply)?;
        let program = libc::sock_fprog {
            len: self.brokered.len() as u16,
            filter: self.brokered.as_ptr().cast_mut().cast(),
        };
        // SAFETY: `program` points to instructions that outlive the call, in the kernel's layout; it only reads them.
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
        // SAFETY: the call has just opened it, and nothing else owns it.
        Ok(Some(unsafe { OwnedFd::from_raw_fd(listener as RawFd) }))
    }
}

/// Whether a brokered call is safe to let go on without a look at its arguments.
pub fn is_judged_by_landlock(call: c_long) -> bool {
    [FILES, old::FILES, old::RENAME, &[libc::SYS_renameat2]].iter().any(|calls| calls.contains(&call))
}

fn all(calls: &[c_long]) -> Calls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn refused(level: ABI) -> Result<Calls, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let when = |argument, test, value| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?])
    };
    let mut calls = all(REFUSED);
    for &call in SELF_ONLY {
        calls.insert(call, vec![when(0, Ne, 0)?]);
    }
    // Only a local stream is left, which reaches nothing before it is bound or connected.
    let mut other_sockets = vec![when(0, Ne, libc::AF_UNIX as u64)?];
    for kind in (0..=SOCKET_KIND).filter(|&kind| kind != libc::SOCK_STREAM as u64) {
        other_sockets.push(when(1, MaskedEq(SOCKET_KIND), kind)?);
    }
    calls.insert(libc::SYS_socket, other_sockets);
    // A datagram socket can send to any address, even if it was made as one of a pair. SOCK_RAW (3) makes one too.
    calls.insert(libc::SYS_socketpair, vec![when(1, MaskedEq(0xe), libc::SOCK_DGRAM as u64)?]);
    if level < GUARDS_TRUNCATION {
        // O_TRUNC empties a file even if it is opened only to read, or with the mode 3, for neither.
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
        // A descriptor can be told to signal any process when it becomes ready.
        calls.insert(libc::SYS_fcntl, vec![when(1, Eq, libc::F_SETOWN as u64)?, when(1, Eq, F_SETOWN_EX)?]);
        calls.insert(libc::SYS_ioctl, vec![when(1, Eq, FIOSETOWN)?, when(1, Eq, SIOCSPGRP)?]);
    }
    Ok(calls)
}

/// Makes the calls return `errno` without taking effect.
fn failing(calls: Calls, errno: i32) -> Result<BpfProgram, BackendError> {
    compile(calls, SeccompAction::Errno(errno as u32))
}

/// The library has no action for asking a broker, so it compiles another one, which is then replaced.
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

/// On x86-64 the same calls can be made under other numbers, which all have one high bit set.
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
