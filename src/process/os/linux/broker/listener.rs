//! The descriptor on which stopped calls arrive, as `seccomp_unotify(2)` describes it.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

/// How a stopped call ends.
pub enum Response {
    /// The kernel carries it out, as far as Landlock allows.
    GoOn,
    /// It returns 0.
    Done,
    Fails(Errno),
    /// It returns a descriptor for this file.
    Opens {
        file: OwnedFd,
        closes_on_exec: bool,
    },
    /// It returns 0, and the caller's descriptor is now this file.
    Replaces {
        descriptor: i32,
        file: OwnedFd,
        closes_on_exec: bool,
    },
}

/// Where one sandbox's calls arrive.
pub struct Listener(pub OwnedFd);

impl Listener {
    /// Waits for a call. `None` once no process is left to make one.
    pub fn next(&self) -> Option<libc::seccomp_notif> {
        loop {
            let mut events = [PollFd::new(&self.0, PollFlags::IN)];
            if poll(&mut events, None).is_err() {
                continue;
            }
            if !events[0].revents().contains(PollFlags::IN) {
                return None;
            }
            // SAFETY: it is plain numbers, and the kernel wants them zero.
            let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
            // SAFETY: that is this request's type. It fails if a signal has taken the call back.
            if unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) }.is_ok() {
                return Some(call);
            }
        }
    }

    /// Whether the caller still waits, and so its id was not another process's when it was looked at.
    pub fn is_waiting(&self, mut id: u64) -> bool {
        // SAFETY: that is this request's type.
        unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut id) }.is_ok()
    }

    /// A caller that has gone needs no answer.
    pub fn respond(&self, id: u64, response: Response) {
        let (error, flags) = match response {
            Response::GoOn => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Response::Done => (0, 0),
            Response::Fails(errno) => (-errno.raw_os_error(), 0),
            Response::Opens { file, closes_on_exec } => {
                match self.hand_over(id, &file, None, closes_on_exec) {
                    0 => return,
                    error => (error, 0),
                }
            }
            Response::Replaces { descriptor, file, closes_on_exec } => {
                (self.hand_over(id, &file, Some(descriptor), closes_on_exec), 0)
            }
        };
        // SAFETY: that is this request's type.
        let _ = unsafe {
            self.control(
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &mut libc::seccomp_notif_resp { id, val: 0, error, flags },
            )
        };
    }

    /// Gives the caller a file, in the `place` of a descriptor or else as its call's result. Returns 0, or the
    /// error as a response has it.
    fn hand_over(&self, id: u64, file: &OwnedFd, place: Option<i32>, closes_on_exec: bool) -> i32 {
        let mut handover = libc::seccomp_notif_addfd {
            id,
            flags: place.map_or(libc::SECCOMP_ADDFD_FLAG_SEND, |_| libc::SECCOMP_ADDFD_FLAG_SETFD) as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: place.unwrap_or(0) as u32,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: that is this request's type.
        let result = unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut handover) };
        result.map_or_else(|error| -error.raw_os_error().unwrap_or(libc::EMFILE), |()| 0)
    }

    /// # Safety
    /// `T` must be the type that the request takes.
    unsafe fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<()> {
        // SAFETY: the descriptor is open, and the caller vouches for the type.
        let result = unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(argument)) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}
