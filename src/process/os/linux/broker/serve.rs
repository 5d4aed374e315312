//! The broker's thread, which receives each intercepted call and dispatches it.

use std::collections::VecDeque;
use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, recvmsg};

use super::call::{Call, Caller};
use super::files::Files;
use super::listener::{Listener, Response};
use crate::process::os::linux::filters::is_judged_by_landlock;
use crate::process::os::linux::procfs;
use crate::process::os::{Access, OpenAttempt};
use crate::util::lock;

const REMEMBERED_ATTEMPTS: usize = 64;

/// The broker of one sandbox. The broker's thread exits when the last process in the sandbox does.
#[derive(Clone)]
pub struct Broker(Arc<Shared>);

struct Shared {
    warden: u32,
    access: Access,
    thread_id: OnceLock<u32>,
    suspect_opens: Mutex<VecDeque<OpenAttempt>>,
}

impl Broker {
    /// Receives the seccomp listener that the new process has sent on the control socket, and starts a thread to serve
    /// it. No thread is started if the process sent no listener.
    pub fn start(control_socket: &UnixStream, warden: u32, access: Access) -> io::Result<Self> {
        let broker = Self(Arc::new(Shared {
            warden,
            access,
            thread_id: OnceLock::new(),
            suspect_opens: Mutex::default(),
        }));
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let received = recvmsg(
            control_socket,
            &mut [IoSliceMut::new(&mut [0])],
            &mut attached,
            RecvFlags::CMSG_CLOEXEC | RecvFlags::DONTWAIT,
        )?;
        // The kernel drops the listener if the keeper has run out of descriptors.
        if received.flags.contains(ReturnFlags::CTRUNC) {
            return Err(Errno::MFILE.into());
        }
        if let Some(RecvAncillaryMessage::ScmRights(mut descriptors)) = attached.drain().next()
            && let Some(listener) = descriptors.next()
        {
            let shared = broker.0.clone();
            thread::Builder::new().spawn(move || shared.serve(&Listener(listener)))?;
        }
        Ok(broker)
    }

    pub fn thread_id(&self) -> Option<u32> {
        self.0.thread_id.get().copied()
    }

    /// Returns the most recent attempts to open a file that the sandbox may have denied, newest first.
    pub fn suspect_opens(&self) -> Vec<OpenAttempt> {
        lock(&self.0.suspect_opens).iter().cloned().collect()
    }
}

impl Shared {
    fn serve(&self, listener: &Listener) {
        self.thread_id.get_or_init(|| rustix::thread::gettid().as_raw_pid() as u32);
        while let Some(notification) = listener.next() {
            let caller = Caller::new(notification.pid);
            let response = match caller.read(notification.data) {
                Some(call) if listener.is_waiting(notification.id) => self.answer(&call, caller.thread),
                _ if is_judged_by_landlock(notification.data.nr.into()) => Ok(Response::Continue),
                _ => Err(Errno::PERM),
            };
            listener.respond(notification.id, response.unwrap_or_else(Response::Fails));
        }
    }

    fn answer(&self, call: &Call, thread: u32) -> Result<Response, Errno> {
        let files = Files { access: &self.access, warden: self.warden, thread };
        match call {
            Call::Open(argument, flags) => {
                let response = files.open(argument, *flags)?;
                if let Response::Continue = response {
                    let is_for_writing = flags.intersects(OFlags::WRONLY | OFlags::RDWR);
                    self.remember(OpenAttempt { path: argument.path.clone(), is_for_writing });
                }
                Ok(response)
            }
            Call::Unlink(argument) => files.unlink(argument),
            Call::Link(from, to) => files.link(from, to),
            Call::Rename(from, to, flags) => files.rename(from, to, *flags),
            Call::Change(argument, change) => files.change(argument, change),
            Call::Bind(socket, argument) => files.bind(*socket, argument),
            Call::Connect(socket, argument) => files.connect(*socket, argument),
            Call::Signal(target) => self.signal(*target, thread),
        }
    }

    /// Allows a signal only if its target is in the bot's own tree. Letting the call continue is safe, because the
    /// target is in a register, which the caller cannot change while it waits.
    fn signal(&self, target: i32, thread: u32) -> Result<Response, Errno> {
        // A group's id is its leader's id. The warden leads the bot's initial group, so signals to that group are
        // denied.
        let id =
            if target == 0 { procfs::stat(thread).ok_or(Errno::SRCH)?.group } else { target.unsigned_abs() };
        procfs::stat(id).ok_or(Errno::SRCH)?;
        if procfs::is_below(self.warden, id) { Ok(Response::Continue) } else { Err(Errno::PERM) }
    }

    /// Records an attempt to open a path that the sandbox does not grant, to help explain a later failure.
    fn remember(&self, attempt: OpenAttempt) {
        let is_granted = if attempt.is_for_writing {
            self.access.can_write(&attempt.path)
        } else {
            self.access.can_read(&attempt.path)
        };
        if !is_granted {
            let mut attempts = lock(&self.suspect_opens);
            attempts.truncate(REMEMBERED_ATTEMPTS - 1);
            attempts.push_front(attempt);
        }
    }
}
