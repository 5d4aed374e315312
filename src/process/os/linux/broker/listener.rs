//! Receives intercepted system calls and responds to them. See `seccomp_unotify(2)`.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

/// The broker's response to an intercepted call.
pub enum Response {
    /// The kernel runs the call, subject to Landlock's rules.
    Continue,
    /// The call returns 0.
    Done,
    /// The call fails with this error.
    Fails(Errno),
    /// The call returns a new descriptor for this file.
    Opens { file: OwnedFd, closes_on_exec: bool },
    /// The call returns 0, and this file replaces the file behind the caller's `descriptor`.
    Replaces { descriptor: i32, file: OwnedFd, closes_on_exec: bool },
}

/// The descriptor on which one sandbox's intercepted calls arrive.
pub struct Listener(pub OwnedFd);

impl Listener {
    /// Waits for the next call. Returns `None` once no process is left in the sandbox.
    pub fn next(&self) -> Option<libc::seccomp_notif> {
        loop {
            let mut events = [PollFd::new(&self.0, PollFlags::IN)];
            if poll(&mut events, None).is_err() {
                continue;
            }
            if !events[0].revents().contains(PollFlags::IN) {
                return None;
            }
            // SAFETY: the struct holds only numbers. The kernel requires it to be zeroed.
            let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
            // The request fails if a signal has interrupted the call.
            // SAFETY: this request takes a `seccomp_notif`.
            if unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) }.is_ok() {
                return Some(call);
            }
        }
    }

    /// Whether the caller is still waiting for a response. If so, its thread id had not been reused when the broker
    /// read its memory.
    pub fn is_waiting(&self, mut id: u64) -> bool {
        // SAFETY: this request takes a `u64`.
        unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut id) }.is_ok()
    }

    /// Sends the response to a call. Errors are ignored, because a caller that has exited needs no response.
    pub fn respond(&self, id: u64, response: Response) {
        let (error, flags) = match response {
            Response::Continue => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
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
        // SAFETY: this request takes a `seccomp_notif_resp`.
        let _ = unsafe {
            self.control(
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &mut libc::seccomp_notif_resp { id, val: 0, error, flags },
            )
        };
    }

    /// Installs `file` in the caller: in place of the descriptor `replaced` if there is one, and otherwise as the
    /// call's result. Returns 0, or a negated errno for use in a response.
    fn hand_over(&self, id: u64, file: &OwnedFd, replaced: Option<i32>, closes_on_exec: bool) -> i32 {
        let mut handover = libc::seccomp_notif_addfd {
            id,
            flags: replaced.map_or(libc::SECCOMP_ADDFD_FLAG_SEND, |_| libc::SECCOMP_ADDFD_FLAG_SETFD) as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: replaced.unwrap_or(0) as u32,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: this request takes a `seccomp_notif_addfd`.
        let result = unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut handover) };
        result.map_or_else(|error| -error.raw_os_error().unwrap_or(libc::EMFILE), |()| 0)
    }

    /// Makes an `ioctl` request on the listener.
    ///
    /// # Safety
    /// `T` must be the type that the request takes.
    unsafe fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<()> {
        // SAFETY: the descriptor is open, and the caller vouches for the type.
        let result = unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(argument)) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}
