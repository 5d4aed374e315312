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
/// The names under which to look for Python, in order.
pub const PYTHONS: &[&str] = &["python3", "python"];
/// Environment variables that every process gets, unless the user has set them.
pub const DEFAULT_VARIABLES: &[(&str, &str)] = &[];

/// Always false: only Windows puts stub programs on PATH.
pub fn may_be_a_stub(_program: &Path) -> bool {
    false
}

/// How long to busy-wait for a reply before sleeping. Waking an idle core takes longer than this.
const SPIN: Duration = Duration::from_micros(150);
/// A busy-wait that takes longer than this suggests a busy machine, where yielding can hand a whole time slice to
/// another program. A sleeping thread is woken at once, so the keeper then goes back to sleeping.
const SLOW_SPIN: Duration = Duration::from_millis(1);
/// The number of quick replies to sleep for after such a slow busy-wait.
const SLEEPS_AFTER_SLOW_SPIN: u32 = 500;

/// Non-blocking pipes that wait with `poll`, or busy-wait while the bot replies quickly.
struct PolledPipes {
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    may_spin: bool,
    /// How many more quick replies to sleep for before busy-waiting is tried again.
    sleeps_left: u32,
}

pub fn pipes(stdin: ChildStdin, stdout: ChildStdout, may_spin: bool) -> io::Result<Box<dyn Pipes>> {
    ioctl_fionbio(&stdin, true)?;
    ioctl_fionbio(&stdout, true)?;
    Ok(Box::new(PolledPipes { stdin: Some(stdin), stdout, may_spin, sleeps_left: 1 }))
}

/// Opens a pseudo-terminal. Returns the end that the keeper reads, and the end to use as a program's stdout.
pub fn terminal() -> io::Result<Option<(ChildStdout, Stdio)>> {
    let keepers_end = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY)?;
    fcntl_setfd(&keepers_end, FdFlags::CLOEXEC)?;
    pty::grantpt(&keepers_end)?;
    pty::unlockpt(&keepers_end)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let programs_end = rustix::fs::open(pty::ptsname(&keepers_end, Vec::new())?, flags, Mode::empty())?;
    Ok(Some((keepers_end.into(), programs_end.into())))
}

impl PolledPipes {
    /// Tries to read a reply without sleeping.
    ///
    /// A bot on the same core has often replied already, because the keeper's write woke it. Otherwise the keeper
    /// yields and retries until `SPIN` has passed. With no spare core it yields only once, which lets the bot reply and
    /// avoids setting a timer.
    fn read_without_sleeping(&self, buffer: &mut [u8], started: Instant) -> Option<usize> {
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
        let avoids_sleep = self.sleeps_left == 0 && !until_writable;
        let count = if avoids_sleep { self.read_without_sleeping(buffer, started) } else { None };
        let count = count.or_else(|| self.sleep_then_read(buffer, until_writable, timeout));
        self.sleeps_left = match started.elapsed() {
            waited if waited < SPIN => self.sleeps_left.saturating_sub(1),
            waited if waited > SLOW_SPIN && avoids_sleep => SLEEPS_AFTER_SLOW_SPIN,
            _ => self.sleeps_left.max(1),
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

/// Waits up to `timeout`, and returns whether any descriptor became ready. A signal ends the wait early, so every
/// caller checks again.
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

    /// Reads without blocking. Returns `None` if nothing is available, and `Some(0)` at the end of the output.
    pub fn read_now(&self, buffer: &mut [u8]) -> Option<usize> {
        read_now(self.0.as_fd(), buffer)
    }
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Gives the owner full permissions on a folder and everything in it, whatever modes a process has set there.
pub fn unlock_folder(folder: &Path) {
    let mut waiting = vec![folder.to_owned()];
    while let Some(path) = waiting.pop() {
        if path.symlink_metadata().is_ok_and(|entry| !entry.is_symlink()) {
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            waiting.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
}

/// Creates a symbolic link at `link`. A relative `target` starts from the link's folder.
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

pub fn make_executable(file: &fs::File) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(0o755))
}

/// Returns options for writing a file. If the file is new, only its owner can read it.
pub fn private_file() -> fs::OpenOptions {
    let mut options = fs::File::options();
    options.write(true).mode(0o600);
    options
}

/// Removes all permissions on a file or a folder from everyone but its owner.
pub fn make_private(path: &Path) -> io::Result<()> {
    let mode = path.metadata()?.permissions().mode();
    if mode & 0o077 == 0 { Ok(()) } else { fs::set_permissions(path, Permissions::from_mode(mode & 0o700)) }
}

/// Whether `path` is a regular file that only its owner can read.
pub fn is_private(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o044 == 0)
}

/// Whether the error means that the machine ran out of processes, descriptors, memory or space. That is never a bot's
/// fault.
pub fn is_exhaustion(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::AGAIN | Errno::MFILE | Errno::NFILE | Errno::NOMEM | Errno::NOSPC)
    )
}

/// Raises the keeper's soft limit on open files. Each running bot takes several descriptors, and the usual limit is
/// only 1,024.
pub fn raise_descriptor_limit() {
    let first = getrlimit(Resource::Nofile);
    // macOS reports an infinite hard limit, but refuses a soft limit above 10,240.
    let _ = setrlimit(
        Resource::Nofile,
        Rlimit { current: first.maximum.or(first.current.max(Some(10_240))), ..first },
    );
}

pub fn size_on_disk(file: &fs::Metadata) -> u64 {
    file.blocks() * 512
}

/// Whether the file belongs to the user who runs the keeper.
pub fn is_own(file: &fs::Metadata) -> bool {
    file.uid() == geteuid().as_raw()
}
