//! Pipes and files on Linux and macOS.

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, FdFlags, fcntl_setfd, ioctl_fionbio, ioctl_fionread};
use rustix::process::{Resource, Rlimit, geteuid, getrlimit, setrlimit};
use rustix::pty;

use super::Pipes;

pub const BACKSLASH_IS_SEPARATOR: bool = false;
pub const PYTHONS: &[&str] = &["python3", "python"];
pub const DEFAULT_VARIABLES: &[(&str, &str)] = &[];

/// Only Windows has such.
pub fn may_be_a_stub(_program: &Path) -> bool {
    false
}

/// A reply that comes within this time is waited for without sleeping: waking an idle core takes longer.
const SPIN: Duration = Duration::from_micros(150);
/// On a busy machine, giving up the core can mean a whole time slice for some other program. A sleeper is woken
/// at once, so after such a wait the keeper goes back to sleeping for a good while.
const HELD_UP: Duration = Duration::from_millis(1);
const NAPS_AFTER_HOLD_UP: u32 = 500;

struct PolledPipes {
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    may_spin: bool,
    /// The quick replies that are still to be slept for, before staying awake is tried again.
    naps_left: u32,
}

pub fn pipes(stdin: ChildStdin, stdout: ChildStdout, may_spin: bool) -> io::Result<Box<dyn Pipes>> {
    ioctl_fionbio(&stdin, true)?;
    ioctl_fionbio(&stdout, true)?;
    Ok(Box::new(PolledPipes { stdin: Some(stdin), stdout, may_spin, naps_left: 1 }))
}

/// A new terminal: the end from which its output is read, and the one that a program prints to.
pub fn terminal() -> io::Result<Option<(ChildStdout, Stdio)>> {
    let screen = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY)?;
    fcntl_setfd(&screen, FdFlags::CLOEXEC)?;
    pty::grantpt(&screen)?;
    pty::unlockpt(&screen)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let programs_end = rustix::fs::open(pty::ptsname(&screen, Vec::new())?, flags, Mode::empty())?;
    Ok(Some((screen.into(), programs_end.into())))
}

impl PolledPipes {
    /// A bot on this core has often answered already, as the write woke it. If not, and there is no spare core, the
    /// keeper yields just once, which lets the bot answer and saves setting a timer.
    fn read_awake(&self, buffer: &mut [u8], started: Instant) -> Option<usize> {
        let mut count = read_now(self.stdout.as_fd(), buffer);
        while count.is_none() {
            std::thread::yield_now();
            count = read_now(self.stdout.as_fd(), buffer);
            if !self.may_spin || started.elapsed() >= SPIN {
                break;
            }
        }
        count
    }

    fn sleep_then_read(&self, buffer: &mut [u8], until_writable: bool, timeout: Duration) -> Option<usize> {
        let output = || PollFd::new(&self.stdout, PollFlags::IN);
        match self.stdin.as_ref().filter(|_| until_writable).map(|stdin| PollFd::new(stdin, PollFlags::OUT)) {
            Some(input) if buffer.is_empty() => wait_for(&mut [input], timeout),
            Some(input) => wait_for(&mut [output(), input], timeout),
            None => wait_for(&mut [output()], timeout),
        };
        read_now(self.stdout.as_fd(), buffer)
    }
}

impl Pipes for PolledPipes {
    fn write(&mut self, bytes: &[u8]) -> usize {
        match self.stdin.as_ref().map(|stdin| rustix::io::write(stdin, bytes)) {
            Some(Ok(count)) => count,
            Some(Err(Errno::AGAIN | Errno::INTR)) => 0,
            Some(Err(_)) | None => bytes.len(),
        }
    }

    fn read(&mut self, buffer: &mut [u8], until_writable: bool, timeout: Duration) -> Option<usize> {
        let started = Instant::now();
        let is_eager = self.naps_left == 0 && !until_writable;
        let count = if is_eager { self.read_awake(buffer, started) } else { None };
        let count = count.or_else(|| self.sleep_then_read(buffer, until_writable, timeout));
        self.naps_left = match started.elapsed() {
            waited if waited < SPIN => self.naps_left.saturating_sub(1),
            waited if waited > HELD_UP && is_eager => NAPS_AFTER_HOLD_UP,
            _ => self.naps_left.max(1),
        };
        count
    }

    fn close_input(&mut self) {
        self.stdin = None;
    }

    fn has_unread_input(&self) -> bool {
        self.stdin.as_ref().is_some_and(|stdin| ioctl_fionread(stdin).is_ok_and(|unread| unread > 0))
    }
}

/// Whether any became ready. A signal ends the wait early, and every caller looks again.
pub(super) fn wait_for(events: &mut [PollFd], timeout: Duration) -> bool {
    poll(events, Timespec::try_from(timeout).ok().as_ref()).is_ok_and(|ready| ready > 0)
}

fn read_now(pipe: BorrowedFd, buffer: &mut [u8]) -> Option<usize> {
    if buffer.is_empty() {
        return None;
    }
    match rustix::io::read(pipe, buffer) {
        Err(Errno::AGAIN | Errno::INTR) => None,
        result => Some(result.unwrap_or(0)),
    }
}

/// A process's stderr, which one thread can wait on while another reads it.
pub struct ErrorPipe(ChildStderr);

impl ErrorPipe {
    pub fn new(stderr: ChildStderr) -> io::Result<Self> {
        ioctl_fionbio(&stderr, true)?;
        Ok(Self(stderr))
    }

    pub fn wait(&self, timeout: Duration) {
        wait_for(&mut [PollFd::new(&self.0, PollFlags::IN)], timeout);
    }

    /// `Some(0)` is the end of the output.
    pub fn read_now(&self, buffer: &mut [u8]) -> Option<usize> {
        read_now(self.0.as_fd(), buffer)
    }
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Gives the owner every right to everything in a folder, whatever modes its maker chose.
pub fn unlock_folder(folder: &Path) {
    let mut waiting = vec![folder.to_owned()];
    while let Some(path) = waiting.pop() {
        if path.symlink_metadata().is_ok_and(|entry| !entry.is_symlink()) {
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            waiting.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
}

/// Makes `link` lead to `target`, which may be a path from the link's own folder.
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

pub fn make_executable(file: &fs::File) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(0o755))
}

/// For writing a file that, if it is new, only its owner can read.
pub fn private_file() -> fs::OpenOptions {
    let mut options = fs::File::options();
    options.write(true).mode(0o600);
    options
}

/// Takes all rights to a file or a folder from everyone but its owner.
pub fn make_private(path: &Path) -> io::Result<()> {
    let mode = path.metadata()?.permissions().mode();
    if mode & 0o077 == 0 { Ok(()) } else { fs::set_permissions(path, Permissions::from_mode(mode & 0o700)) }
}

/// Whether only its owner can read a plain file.
pub fn is_private(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o044 == 0)
}

/// Whether the machine ran out of processes, descriptors or memory, which is no bot's fault.
pub fn is_exhaustion(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::AGAIN | Errno::MFILE | Errno::NFILE | Errno::NOMEM | Errno::NOSPC)
    )
}

/// Each running bot takes several descriptors, and the usual soft limit is only 1,024.
pub fn raise_descriptor_limit() {
    let first = getrlimit(Resource::Nofile);
    // macOS calls its hard limit infinite, and then refuses more than this.
    let _ = setrlimit(
        Resource::Nofile,
        Rlimit { current: first.maximum.or(first.current.max(Some(10_240))), ..first },
    );
}

pub fn size_on_disk(file: &fs::Metadata) -> u64 {
    file.blocks() * 512
}

pub fn is_own(file: &fs::Metadata) -> bool {
    file.uid() == geteuid().as_raw()
}
