//! The warden: a small process between the keeper and a bot, which ends the bot's whole tree.
//!
//! A process group can be left with `setsid`, and a parent-death signal reaches only the first child. But every
//! orphan below a *subreaper* becomes its child, so the warden can find them all. It acts when the bot exits,
//! or when its socket to the keeper (the leash) closes, which also happens if the keeper is killed.
//!
//! The warden is a fork of a program with threads, and never execs. So nothing here may allocate, panic or
//! take a lock that another thread could have held.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Resource, Signal};

use crate::process::os::Exit;

/// The bot's wait status, whether it left children, its peak memory in KiB, and its processor time in
/// microseconds.
pub type Report = [[u8; 8]; 4];

pub fn read_report(report: Report) -> Exit {
    let [status, left_children, peak_kib, microseconds] = report.map(i64::from_ne_bytes);
    Exit {
        status: ExitStatus::from_raw(status as i32),
        left_children: left_children != 0,
        peak_memory: Some(peak_kib as u64 * 1024),
        processor_time: Some(Duration::from_micros(microseconds as u64)),
    }
}

/// Makes this process the warden, and returns only in its new child, which goes on to become the bot.
///
/// # Safety
/// To be called only between fork and exec, with `leash` open.
pub unsafe fn fork(leash: RawFd) -> io::Result<()> {
    // A session of its own also keeps the terminal, and its Ctrl-C, away from the bot.
    process::setsid()?;
    // Where this is refused, as under an emulator, the user has been warned.
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let mut all = MaybeUninit::uninit();
    let mut before = MaybeUninit::uninit();
    // SAFETY: each signal set is filled before it is read. The C library's `fork` takes locks of its own, such
    // as the allocator's. They are free here: it released them in this process when std forked it, and there
    // is no other thread to take them. Nothing in the keeper registers a handler with `pthread_atfork`.
    let bot = unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::sigfillset(all.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
        libc::fork()
    };
    match bot {
        ..0 => Err(io::Error::last_os_error()),
        0 => {
            // SAFETY: `before` was filled by the call above.
            unsafe { libc::sigprocmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut()) };
            Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
        }
        // SAFETY: `all` is filled, and since `watch` never returns, no owner of a descriptor runs again.
        _ => unsafe {
            keep_only(leash);
            let signals = libc::signalfd(-1, all.as_ptr(), 0).max(0);
            Warden { bot, status: None, peak_kib: 0, microseconds: 0 }
                .watch(BorrowedFd::borrow_raw(0), BorrowedFd::borrow_raw(signals))
        },
    }
}

/// Moves the leash to descriptor 0 and closes all others: a pipe held here would never reach its end.
unsafe fn keep_only(leash: RawFd) {
    // SAFETY: the caller promises that nothing uses the other descriptors again.
    unsafe {
        libc::dup2(leash, 0);
        if libc::syscall(libc::SYS_close_range, 1, u32::MAX, 0) != 0 {
            for fd in 1..process::getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).min(1 << 16) {
                libc::close(fd as RawFd);
            }
        }
    }
}

struct Warden {
    bot: libc::pid_t,
    status: Option<i32>,
    peak_kib: i64,
    microseconds: i64,
}

impl Warden {
    fn watch(mut self, leash: BorrowedFd, signals: BorrowedFd) -> ! {
        // Under a name of its own it survives `killall -9 keeper`, and can do its job.
        let _ = rustix::thread::set_name(c"bot-warden");
        while self.status.is_none() {
            let mut events = [PollFd::new(&leash, PollFlags::IN), PollFd::new(&signals, PollFlags::IN)];
            if poll(&mut events, None).is_ok() && !events[0].revents().is_empty() {
                break;
            }
            let _ = rustix::io::read(signals, &mut [0; 1024]);
            while self.reap(libc::WNOHANG) {}
        }
        if self.status.is_none() {
            kill(self.bot);
            while self.status.is_none() && self.reap(0) {}
        }
        let mut left_children = false;
        while kill_children() && self.reap(0) {
            left_children = true;
            while self.reap(libc::WNOHANG) {}
        }
        let report: Report =
            [self.status.unwrap_or(0).into(), left_children.into(), self.peak_kib, self.microseconds]
                .map(i64::to_ne_bytes);
        let _ = rustix::io::write(leash, report.as_flattened());
        // This ends the warden too. It matters where /proc does not list children.
        let _ = process::kill_current_process_group(Signal::KILL);
        // SAFETY: `_exit` runs none of the keeper's exit handlers.
        unsafe { libc::_exit(0) }
    }

    /// Collects one dead child, if there is one.
    fn reap(&mut self, options: libc::c_int) -> bool {
        // SAFETY: `rusage` is plain numbers, and both pointers are to live locals.
        let (child, status, usage) = unsafe {
            let mut status = 0;
            let mut usage = std::mem::zeroed::<libc::rusage>();
            (libc::wait4(-1, &mut status, options | libc::__WALL, &mut usage), status, usage)
        };
        if child == self.bot && self.status.is_none() {
            self.status = Some(status);
        }
        self.peak_kib = self.peak_kib.max(usage.ru_maxrss as _);
        for libc::timeval { tv_sec, tv_usec } in [usage.ru_utime, usage.ru_stime] {
            self.microseconds += (Duration::from_secs(tv_sec as u64) + Duration::from_micros(tv_usec as u64))
                .as_micros() as i64;
        }
        child > 0
    }
}

/// Whether there were any. Their ids cannot be stale, since only the warden reaps them.
fn kill_children() -> bool {
    let mut list = [0; 4096];
    let file = rustix::fs::open(c"/proc/thread-self/children", OFlags::RDONLY, Mode::empty());
    let length = file.and_then(|file| rustix::io::read(file, &mut list)).unwrap_or(0);
    // Every id is followed by a space. One that is not was cut short, and waits for the next round.
    let ids = list[..length].split_inclusive(|&byte| byte == b' ').filter_map(|id| id.strip_suffix(b" "));
    ids.filter_map(|id| str::from_utf8(id).ok()?.parse().ok()).for_each(kill);
    length > 0
}

fn kill(child: libc::pid_t) {
    if let Some(pid) = Pid::from_raw(child) {
        let _ = process::kill_process(pid, Signal::KILL);
    }
}
