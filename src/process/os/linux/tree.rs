//! Starts a process below a warden, with its limits, and ends it.

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, kill_process_group, set_child_subreaper};

use super::broker::Broker;
use super::cgroup::Cgroup;
use super::confine::Confinement;
use super::other_user::OtherUser;
use super::{Family, rlimits, warden};
use crate::process::os::unix::wait_for;
use crate::process::os::{Caps, Exit, Restraints, SpawnError};

/// How long a warden gets to end its tree, before it is taken to be stuck itself.
const SWEEP_TIME: Duration = Duration::from_secs(5);

/// std hands on only a number from between fork and exec. This is added to those that are not the program's.
const SET_UP_FAILED: i32 = 1 << 16;

/// What to tell the user if this system cannot hold all of a bot's processes.
pub fn tree_warning() -> Option<&'static str> {
    // The keeper is no subreaper, so this changes nothing.
    set_child_subreaper(None)
        .err()
        .map(|_| "this system has no subreapers, so a process that a bot detaches may outlive the run")
}

/// A process and all that it starts.
pub struct ProcessTree {
    /// The warden, whose pipes are the bot's.
    pub child: Child,
    leash: Arc<UnixStream>,
    family: Family,
    is_over: bool,
    exit: Option<Exit>,
}

/// What is done in the new process before it becomes the program.
struct SetUp {
    leash: RawFd,
    caps: Caps,
    cgroup: Option<Arc<Cgroup>>,
    confinement: Option<Confinement>,
    other_user: Option<OtherUser>,
}

impl SetUp {
    /// # Safety
    /// To be called only between fork and exec, with the leash open.
    unsafe fn run(&self) -> io::Result<()> {
        // SAFETY: as the caller promises.
        let leash = unsafe {
            warden::fork(self.leash)?;
            BorrowedFd::borrow_raw(self.leash)
        };
        if let Some(cgroup) = &self.cgroup {
            cgroup.enter()?;
        }
        if let Some(confinement) = &self.confinement {
            confinement.enter(leash)?;
        }
        // The sandbox needs a new descriptor, and the keeper's may fill all that the program is allowed.
        rlimits::apply(&self.caps)?;
        self.other_user.as_ref().map_or(Ok(()), OtherUser::enter)
    }
}

impl ProcessTree {
    pub fn spawn(mut command: Command, Restraints { caps, sandbox }: Restraints) -> Result<Self, SpawnError> {
        let host = |action| move |cause| SpawnError::Host { action, cause };
        let (leash, wardens_end) = UnixStream::pair().map_err(host("start a process (try fewer --jobs)"))?;
        let cgroup = Cgroup::with(&caps).map_err(host("make a cgroup for a bot"))?.map(Arc::new);
        let other_user = sandbox.as_ref().and_then(OtherUser::prepare).transpose();
        let other_user = other_user.map_err(host("run a bot as KEEPER_STUDENT_USER, which only root can"))?;
        let sandbox = sandbox.filter(|_| other_user.is_none());
        let confinement =
            sandbox.as_ref().map(Confinement::prepare).transpose().map_err(host("prepare the sandbox"))?;
        let set_up =
            SetUp { leash: wardens_end.as_raw_fd(), caps, cgroup: cgroup.clone(), confinement, other_user };
        let mark = |error: io::Error| {
            io::Error::from_raw_os_error(SET_UP_FAILED + error.raw_os_error().unwrap_or(0))
        };
        // SAFETY: `wardens_end` is open until `spawn` returns. `run` does not allocate, and the only locks that it
        // takes are those of `fork`, which `warden::fork` shows to be free.
        let child = unsafe { command.pre_exec(move || set_up.run().map_err(mark)) }.spawn();
        let child = child.map_err(|error| match error.raw_os_error() {
            Some(marked @ SET_UP_FAILED..) => {
                host("put a process under its limits")(io::Error::from_raw_os_error(marked - SET_UP_FAILED))
            }
            _ => SpawnError::Program(error),
        })?;

        let leash = Arc::new(leash);
        let broker = sandbox.map(|access| Broker::start(&leash, child.id(), access)).transpose();
        let served_by = broker.as_ref().ok().cloned().flatten();
        let family = Family::new(child.id(), leash.clone(), cgroup, served_by, other_user);
        let mut tree = Self { child, leash, family, is_over: false, exit: None };
        if let Err(cause) = broker {
            tree.kill();
            return Err(host("serve the sandbox (try fewer --jobs)")(cause));
        }
        Ok(tree)
    }

    pub fn family(&self) -> Family {
        self.family.clone()
    }

    /// Waits for the first process to exit. By then the others have been ended.
    pub fn wait(&mut self, timeout: Duration) -> Option<Exit> {
        if !self.is_over && wait_for(&mut [PollFd::new(&*self.leash, PollFlags::IN)], timeout) {
            let mut report = warden::Report::default();
            self.exit = (&*self.leash)
                .read_exact(report.as_flattened_mut())
                .ok()
                .map(|()| warden::read_report(report));
            self.reap();
        }
        self.exit
    }

    pub fn kill(&mut self) -> Option<Exit> {
        let _ = self.leash.shutdown(Shutdown::Write);
        let started = Instant::now();
        while !self.is_over {
            match SWEEP_TIME.checked_sub(started.elapsed()) {
                Some(left) => drop(self.wait(left)),
                None => self.reap(),
            }
        }
        self.exit
    }

    /// The group is killed in case the bot stopped or killed its warden.
    fn reap(&mut self) {
        self.family.forget();
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        self.exit = self.exit.or(self.child.wait().ok().map(Exit::from));
        self.is_over = true;
    }
}
