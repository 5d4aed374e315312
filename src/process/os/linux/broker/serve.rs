//! The broker's thread.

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
use crate::process::os::{Access, Opening};
use crate::util::lock;

const REMEMBERED_OPENINGS: usize = 64;

/// The broker of one sandbox. Its thread ends with the last process in there.
#[derive(Clone)]
pub struct Broker(Arc<Shared>);

struct Shared {
    warden: u32,
    access: Access,
    thread_id: OnceLock<u32>,
    doubtful_openings: Mutex<VecDeque<Opening>>,
}

impl Broker {
    /// Takes the listener that the new process has sent on the leash, and serves it.
    pub fn start(leash: &UnixStream, warden: u32, access: Access) -> io::Result<Self> {
        let broker = Self(Arc::new(Shared {
            warden,
            access,
            thread_id: OnceLock::new(),
            doubtful_openings: Mutex::default(),
        }));
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let received = recvmsg(
            leash,
            &mut [IoSliceMut::new(&mut [0])],
            &mut attached,
            RecvFlags::CMSG_CLOEXEC | RecvFlags::DONTWAIT,
        )?;
        // The kernel drops a descriptor for which the keeper has no room.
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

    /// The last one first.
    pub fn doubtful_openings(&self) -> Vec<Opening> {
        lock(&self.0.doubtful_openings).iter().cloned().collect()
    }
}

impl Shared {
    fn serve(&self, listener: &Listener) {
        self.thread_id.get_or_init(|| rustix::thread::gettid().as_raw_pid() as u32);
        while let Some(stopped) = listener.next() {
            let caller = Caller::new(stopped.pid);
            let response = match caller.read(stopped.data) {
                Some(call) if listener.is_waiting(stopped.id) => self.answer(&call, caller.thread),
                _ if is_judged_by_landlock(stopped.data.nr.into()) => Ok(Response::GoOn),
                _ => Err(Errno::PERM),
            };
            listener.respond(stopped.id, response.unwrap_or_else(Response::Fails));
        }
    }

    fn answer(&self, call: &Call, thread: u32) -> Result<Response, Errno> {
        let files = Files { access: &self.access, warden: self.warden, thread };
        match call {
            Call::Open(place, flags) => {
                let response = files.open(place, *flags)?;
                if let Response::GoOn = response {
                    let is_for_writing = flags.intersects(OFlags::WRONLY | OFlags::RDWR);
                    self.remember(Opening { path: place.path.clone(), is_for_writing });
                }
                Ok(response)
            }
            Call::Unlink(place) => files.unlink(place),
            Call::Link(from, to) => files.link(from, to),
            Call::Rename(from, to, flags) => files.rename(from, to, *flags),
            Call::Change(place, change) => files.change(place, change),
            Call::Bind(socket, place) => files.bind(*socket, place),
            Call::Connect(socket, place) => files.connect(*socket, place),
            Call::Signal(target) => self.signal(*target, thread),
        }
    }

    /// The target is in a register, which the caller cannot change while it waits.
    fn signal(&self, target: i32, thread: u32) -> Result<Response, Errno> {
        // A group is known by its leader. The warden leads the first, and is not the bot's to signal.
        let id =
            if target == 0 { procfs::stat(thread).ok_or(Errno::SRCH)?.group } else { target.unsigned_abs() };
        procfs::stat(id).ok_or(Errno::SRCH)?;
        if procfs::is_below(self.warden, id) { Ok(Response::GoOn) } else { Err(Errno::PERM) }
    }

    fn remember(&self, opening: Opening) {
        let is_granted = if opening.is_for_writing {
            self.access.can_write(&opening.path)
        } else {
            self.access.can_read(&opening.path)
        };
        if !is_granted {
            let mut openings = lock(&self.doubtful_openings);
            openings.truncate(REMEMBERED_OPENINGS - 1);
            openings.push_front(opening);
        }
    }
}
