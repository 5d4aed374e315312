//! The warden: a small process between the keeper and a bot, which kills the bot's whole process tree.
//!
//! Simpler methods miss processes: a process can leave its group with `setsid`, and a parent-death signal reaches only
//! a direct child. The warden is a *subreaper*, so every orphan below it becomes its child and can be found. The warden
//! kills the tree when the bot exits, or when its control socket to the keeper closes. That socket also closes if the
//! keeper is killed.
//!
//! The warden is forked from a multi-threaded program and never calls exec. So nothing here may allocate, panic or take
//! a lock that another thread could have held.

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

/// The message that the warden sends to the keeper before it exits. The four numbers are the bot's wait status, whether
/// it left children, its peak memory in KiB, and its processor time in microseconds.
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

/// Turns the calling process into the warden. Returns only in the warden's new child, which goes on to run the bot.
///
/// # Safety
/// Must be called only between fork and exec, with `control_socket` open.
pub unsafe fn fork(control_socket: RawFd) -> io::Result<()> {
    // A new session also detaches the bot from the terminal, and so from Ctrl-C.
    process::setsid()?;
    // This can fail, for example under an emulator. `tree_warning` then warns the user.
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let mut all = MaybeUninit::uninit();
    let mut before = MaybeUninit::uninit();
    // SAFETY: each signal set is filled before it is read. The C library's `fork` takes internal locks, such as the
    // allocator's. Those locks are free: the library released them in this process when `std` forked it, and there is
    // no other thread to take them. Nothing in the keeper registers a handler with `pthread_atfork`.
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
            keep_only(control_socket);
            let signals = libc::signalfd(-1, all.as_ptr(), 0).max(0);
            Warden { bot, status: None, peak_kib: 0, microseconds: 0 }
                .watch(BorrowedFd::borrow_raw(0), BorrowedFd::borrow_raw(signals))
        },
    }
}

/// Moves the control socket to descriptor 0 and closes all other descriptors. If the warden kept a pipe open, the
/// pipe's reader would never see the end of the stream.
unsafe fn keep_only(control_socket: RawFd) {
    // SAFETY: the caller promises that nothing uses the other descriptors again.
    unsafe {
        libc::dup2(control_socket, 0);
        if libc::syscall(libc::SYS_close_range, 1, u32::MAX, 0) != 0 {
            for fd in 1..process::getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).min(1 << 16) {
                libc::close(fd as RawFd);
            }
        }
    }
}

struct Warden {
    bot: libc::pid_t,
    /// The bot's wait status, once the bot has been reaped.
    status: Option<i32>,
    peak_kib: i64,
    microseconds: i64,
}

impl Warden {
    /// Waits until the bot exits or the control socket closes. Then kills all remaining processes, sends the report and
    /// exits.
    fn watch(mut self, control_socket: BorrowedFd, signals: BorrowedFd) -> ! {
        // With a name of its own, the warden survives `killall -9 keeper` and can still clean up.
        let _ = rustix::thread::set_name(c"bot-warden");
        while self.status.is_none() {
            let mut events =
                [PollFd::new(&control_socket, PollFlags::IN), PollFd::new(&signals, PollFlags::IN)];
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
        let _ = rustix::io::write(control_socket, report.as_flattened());
        // Kill the whole group, including the warden, in case /proc does not list children on this system.
        let _ = process::kill_current_process_group(Signal::KILL);
        // SAFETY: `_exit` runs none of the keeper's exit handlers.
        unsafe { libc::_exit(0) }
    }

    /// Reaps one dead child and records its resource usage. Returns whether there was such a child.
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

/// Kills the warden's children, and returns whether there were any. Their ids cannot have been reused, because only the
/// warden reaps them.
fn kill_children() -> bool {
    let mut list = [0; 4096];
    let file = rustix::fs::open(c"/proc/thread-self/children", OFlags::RDONLY, Mode::empty());
    let length = file.and_then(|file| rustix::io::read(file, &mut list)).unwrap_or(0);
    // Every complete id is followed by a space. An id that the buffer cut short is left for the next call.
    let ids = list[..length].split_inclusive(|&byte| byte == b' ').filter_map(|id| id.strip_suffix(b" "));
    ids.filter_map(|id| str::from_utf8(id).ok()?.parse().ok()).for_each(kill);
    length > 0
}

fn kill(child: libc::pid_t) {
    if let Some(pid) = Pid::from_raw(child) {
        let _ = process::kill_process(pid, Signal::KILL);
    }
}
