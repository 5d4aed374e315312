//! Decodes an intercepted system call from the caller's registers and memory.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{OFlags, RenameFlags, Timespec, Timestamps};

use crate::process::os::linux::filters::FCHMODAT2;

/// A path argument of a system call.
pub struct PathArgument {
    /// The descriptor that a relative path starts from.
    from: i32,
    /// The path. An empty path means the file that `from` itself refers to.
    pub path: PathBuf,
    pub follows_link: bool,
}

impl PathArgument {
    /// Translates the path that `thread` gave into a path by which the keeper reaches the same file. A relative path,
    /// or one in `/proc/self`, is reached through the thread's folder in `/proc`.
    pub fn seen_from_keeper(&self, thread: u32) -> PathBuf {
        let own = PathBuf::from(format!("/proc/{thread}"));
        if let Ok(inner) = self.path.strip_prefix("/proc/self") {
            return own.join(inner);
        }
        let start =
            if self.from == libc::AT_FDCWD { own.join("cwd") } else { own.join(format!("fd/{}", self.from)) };
        if self.path == Path::new("") { start } else { start.join(&self.path) }
    }
}

/// The change that a call wants to make to a file.
pub enum Change {
    Mode(u32),
    Owner,
    Times(Timestamps),
    Length(u64),
}

/// A system call that the broker handles, with its arguments.
pub enum Call {
    Open(PathArgument, OFlags),
    Unlink(PathArgument),
    Link(PathArgument, PathArgument),
    Rename(PathArgument, PathArgument, RenameFlags),
    Change(PathArgument, Change),
    /// Binds the socket with this descriptor to a path.
    Bind(i32, PathArgument),
    /// Connects the socket with this descriptor to a path.
    Connect(i32, PathArgument),
    /// Sends a signal. A positive target is a thread or a process, a negative target is a process group, and 0 is the
    /// caller's own group.
    Signal(i32),
}

/// The thread that made a call.
pub struct Caller {
    pub thread: u32,
    /// The caller's memory, or `None` if the system does not let the keeper read it.
    memory: Option<File>,
}

impl Caller {
    pub fn new(thread: u32) -> Self {
        Self { thread, memory: File::open(format!("/proc/{thread}/mem")).ok() }
    }

    /// Decodes a call. Returns `None` if its arguments cannot be read, or the broker does not handle such a call.
    pub fn read(&self, libc::seccomp_data { nr, args, .. }: libc::seccomp_data) -> Option<Call> {
        let [first, second, third, fourth, fifth, _] = args;
        let here = libc::AT_FDCWD as u64;
        let at = |from, address| self.path_argument(from, address, 0);
        let flags = |bits: u64| OFlags::from_bits_retain(bits as u32);
        let mode = |bits: u64| Change::Mode(bits as u32);
        Some(match nr.into() {
            libc::SYS_openat => Call::Open(at(first, second)?, flags(third)),
            libc::SYS_unlinkat => Call::Unlink(at(first, second)?),
            libc::SYS_linkat if fifth as i32 == 0 => Call::Link(at(first, second)?, at(third, fourth)?),
            libc::SYS_renameat2 => Call::Rename(
                at(first, second)?,
                at(third, fourth)?,
                RenameFlags::from_bits_retain(fifth as u32),
            ),
            libc::SYS_fchmod => Call::Change(at(first, 0)?, mode(second)),
            libc::SYS_fchmodat => Call::Change(at(first, second)?, mode(third)),
            FCHMODAT2 => Call::Change(self.path_argument(first, second, fourth)?, mode(third)),
            libc::SYS_fchown => Call::Change(at(first, 0)?, Change::Owner),
            libc::SYS_fchownat => Call::Change(self.path_argument(first, second, fifth)?, Change::Owner),
            libc::SYS_utimensat => {
                Call::Change(self.path_argument(first, second, fourth)?, Change::Times(self.times(third)?))
            }
            libc::SYS_truncate => Call::Change(at(here, first)?, Change::Length(second)),
            libc::SYS_bind => Call::Bind(first as i32, self.socket_file(second, third)?),
            libc::SYS_connect => Call::Connect(first as i32, self.socket_file(second, third)?),
            libc::SYS_kill
            | libc::SYS_tkill
            | libc::SYS_tgkill
            | libc::SYS_rt_sigqueueinfo
            | libc::SYS_rt_tgsigqueueinfo => Call::Signal(first as i32),
            #[cfg(target_arch = "x86_64")]
            older => match older {
                libc::SYS_open => Call::Open(at(here, first)?, flags(second)),
                libc::SYS_unlink => Call::Unlink(at(here, first)?),
                libc::SYS_link => Call::Link(at(here, first)?, at(here, second)?),
                libc::SYS_rename => Call::Rename(at(here, first)?, at(here, second)?, RenameFlags::empty()),
                libc::SYS_renameat => {
                    Call::Rename(at(first, second)?, at(third, fourth)?, RenameFlags::empty())
                }
                libc::SYS_chmod => Call::Change(at(here, first)?, mode(second)),
                libc::SYS_chown | libc::SYS_lchown => Call::Change(at(here, first)?, Change::Owner),
                _ => return None,
            },
            #[cfg(not(target_arch = "x86_64"))]
            _ => return None,
        })
    }

    /// Reads a path argument, given its starting descriptor, the address of its text, and the call's `AT_` flags.
    fn path_argument(&self, from: u64, address: u64, flags: u64) -> Option<PathArgument> {
        let path = if address == 0 { PathBuf::new() } else { self.path(address)? };
        let follows_link = flags as i32 & libc::AT_SYMLINK_NOFOLLOW == 0 || path == Path::new("");
        Some(PathArgument { from: from as i32, path, follows_link })
    }

    /// Reads a NUL-terminated path from the caller's memory.
    fn path(&self, address: u64) -> Option<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let count = self.memory.as_ref()?.read_at(&mut bytes, address).ok()?;
        Some(OsStr::from_bytes(&bytes[..memchr::memchr(0, &bytes[..count])?]).into())
    }

    /// Reads a socket address. Returns `None` unless it is a Unix socket with an absolute path.
    fn socket_file(&self, address: u64, length: u64) -> Option<PathArgument> {
        let mut space = [0; size_of::<libc::sockaddr_un>()];
        let bytes = space.get_mut(..length as u32 as usize)?;
        self.memory.as_ref()?.read_exact_at(bytes, address).ok()?;
        let name = bytes.strip_prefix(&(libc::AF_UNIX as libc::sa_family_t).to_ne_bytes())?;
        let path = PathBuf::from(OsStr::from_bytes(name.split(|&byte| byte == 0).next()?));
        path.is_absolute().then_some(PathArgument { from: libc::AT_FDCWD, path, follows_link: true })
    }

    /// Reads the two timestamps of `utimensat`. A null address means the current time for both.
    fn times(&self, address: u64) -> Option<Timestamps> {
        let now = libc::UTIME_NOW.to_ne_bytes();
        let mut numbers = [[0; 8], now, [0; 8], now];
        if address != 0 {
            self.memory.as_ref()?.read_exact_at(numbers.as_flattened_mut(), address).ok()?;
        }
        let time = |at: usize| Timespec {
            tv_sec: i64::from_ne_bytes(numbers[at]),
            tv_nsec: i64::from_ne_bytes(numbers[at + 1]),
        };
        Some(Timestamps { last_access: time(0), last_modification: time(2) })
    }
}
