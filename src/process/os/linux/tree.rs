//! Spawns a process under a warden, with its limits and its sandbox, and later waits for it or kills it.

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
use super::{TreeHandle, rlimits, warden};
use crate::process::os::unix::wait_for;
use crate::process::os::{Caps, Exit, Restrictions, SpawnError};

/// How long a warden may take to kill its tree. After that the warden is assumed to be stuck, and is killed itself.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

/// An offset that marks an errno as a failure of the keeper's set-up, and not of the program's exec. `std` can pass
/// only a number back from the child.
const SET_UP_FAILED: i32 = 1 << 16;

/// Returns a warning for the user if this system cannot track all of a bot's processes.
pub fn tree_warning() -> Option<&'static str> {
    // The keeper is not a subreaper, so clearing the flag only tests whether the system supports it.
    set_child_subreaper(None)
        .err()
        .map(|_| "this system has no subreapers, so a process that a bot detaches may outlive the run")
}

/// A process and all the processes that it starts.
pub struct ProcessTree {
    /// The warden process. The bot inherits the warden's stdin, stdout and stderr.
    pub child: Child,
    control_socket: Arc<UnixStream>,
    tree_handle: TreeHandle,
    /// Whether the warden has been reaped.
    is_over: bool,
    exit: Option<Exit>,
}

/// The steps that a new process takes between fork and exec.
struct SetUp {
    control_socket: RawFd,
    caps: Caps,
    cgroup: Option<Arc<Cgroup>>,
    confinement: Option<Confinement>,
    other_user: Option<OtherUser>,
}

impl SetUp {
    /// Forks off the warden, and then applies the cgroup, the sandbox, the rlimits and the change of user.
    ///
    /// # Safety
    /// Must be called only between fork and exec, with the control socket open.
    unsafe fn run(&self) -> io::Result<()> {
        // SAFETY: as the caller promises.
        let control_socket = unsafe {
            warden::fork(self.control_socket)?;
            BorrowedFd::borrow_raw(self.control_socket)
        };
        if let Some(cgroup) = &self.cgroup {
            cgroup.enter()?;
        }
        if let Some(confinement) = &self.confinement {
            confinement.enter(control_socket)?;
        }
        // Set the rlimits after entering the sandbox, which opens a descriptor. The descriptors inherited from the
        // keeper may already fill the program's limit.
        rlimits::apply(&self.caps)?;
        self.other_user.as_ref().map_or(Ok(()), OtherUser::enter)
    }
}

impl ProcessTree {
    pub fn spawn(
        mut command: Command,
        Restrictions { caps, sandbox }: Restrictions,
    ) -> Result<Self, SpawnError> {
        let host_error = |action| move |cause| SpawnError::Host { action, cause };
        let (control_socket, wardens_end) =
            UnixStream::pair().map_err(host_error("start a process (try fewer --jobs)"))?;
        let cgroup = Cgroup::with(&caps).map_err(host_error("make a cgroup for a bot"))?.map(Arc::new);
        let other_user = sandbox.as_ref().and_then(OtherUser::prepare).transpose();
        let other_user =
            other_user.map_err(host_error("run a bot as KEEPER_STUDENT_USER, which only root can"))?;
        let sandbox = sandbox.filter(|_| other_user.is_none());
        let confinement = sandbox
            .as_ref()
            .map(Confinement::prepare)
            .transpose()
            .map_err(host_error("prepare the sandbox"))?;
        let set_up = SetUp {
            control_socket: wardens_end.as_raw_fd(),
            caps,
            cgroup: cgroup.clone(),
            confinement,
            other_user,
        };
        let mark = |error: io::Error| {
            io::Error::from_raw_os_error(SET_UP_FAILED + error.raw_os_error().unwrap_or(0))
        };
        // SAFETY: `wardens_end` is open until `spawn` returns. `run` does not allocate, and the only locks that it
        // takes are those of `fork`, which `warden::fork` shows to be free.
        let child = unsafe { command.pre_exec(move || set_up.run().map_err(mark)) }.spawn();
        let child = child.map_err(|error| match error.raw_os_error() {
            Some(marked @ SET_UP_FAILED..) => host_error("put a process under its limits")(
                io::Error::from_raw_os_error(marked - SET_UP_FAILED),
            ),
            _ => SpawnError::Program(error),
        })?;

        let control_socket = Arc::new(control_socket);
        let broker = sandbox.map(|access| Broker::start(&control_socket, child.id(), access)).transpose();
        let served_by = broker.as_ref().ok().cloned().flatten();
        let tree_handle = TreeHandle::new(child.id(), control_socket.clone(), cgroup, served_by, other_user);
        let mut tree = Self { child, control_socket, tree_handle, is_over: false, exit: None };
        if let Err(cause) = broker {
            tree.kill();
            return Err(host_error("serve the sandbox (try fewer --jobs)")(cause));
        }
        Ok(tree)
    }

    pub fn tree_handle(&self) -> TreeHandle {
        self.tree_handle.clone()
    }

    /// Waits up to `timeout` for the root process to exit. When it has, the warden has killed the rest of the tree.
    pub fn wait(&mut self, timeout: Duration) -> Option<Exit> {
        if !self.is_over && wait_for(&mut [PollFd::new(&*self.control_socket, PollFlags::IN)], timeout) {
            let mut report = warden::Report::default();
            self.exit = (&*self.control_socket)
                .read_exact(report.as_flattened_mut())
                .ok()
                .map(|()| warden::read_report(report));
            self.reap();
        }
        self.exit
    }

    pub fn kill(&mut self) -> Option<Exit> {
        let _ = self.control_socket.shutdown(Shutdown::Write);
        let started = Instant::now();
        while !self.is_over {
            match KILL_TIMEOUT.checked_sub(started.elapsed()) {
                Some(left) => drop(self.wait(left)),
                None => self.reap(),
            }
        }
        self.exit
    }

    /// Reaps the warden. First kills the process group, in case the bot has stopped or killed its warden.
    fn reap(&mut self) {
        self.tree_handle.forget();
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        self.exit = self.exit.or(self.child.wait().ok().map(Exit::from));
        self.is_over = true;
    }
}
