//! Process trees on Linux: each is held by a warden, and may be confined.

mod confine;
mod warden;

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, setrlimit};

pub use confine::check_sandbox;

use super::unix::wait_for;
use super::{Exit, Restraints};

/// How long a warden gets to end its tree, before it is taken to be stuck itself.
const SWEEP_TIME: Duration = Duration::from_secs(2);

pub fn check_memory_limit() -> Result<(), String> {
    Ok(())
}

/// A process and all that it starts.
pub struct ProcessTree {
    /// The warden, whose pipes are the bot's.
    pub child: Child,
    leash: UnixStream,
    is_over: bool,
    exit: Option<Exit>,
}

impl ProcessTree {
    pub fn spawn(mut command: Command, restraints: Restraints) -> io::Result<Self> {
        let (leash, wardens_end) = UnixStream::pair()?;
        let wardens_fd = wardens_end.as_raw_fd();
        let confinement = restraints.sandbox.as_ref().map(confine::Confinement::prepare).transpose()?;
        let enter = move || {
            // SAFETY: this closure runs between fork and exec, and `wardens_end` is open until `spawn` returns.
            unsafe { warden::fork(wardens_fd) }?;
            if let Some(bytes) = restraints.memory {
                // RLIMIT_AS would count the address space that Node and Java reserve and never use.
                setrlimit(Resource::Data, Rlimit { current: Some(bytes), maximum: Some(bytes) })?;
            }
            confinement.as_ref().map_or(Ok(()), confine::Confinement::enter)
        };
        // SAFETY: `enter` does not allocate. The only locks that it takes are those of `fork`, which
        // `warden::fork` shows to be free.
        let child = unsafe { command.pre_exec(enter) }.spawn()?;
        Ok(Self { child, leash, is_over: false, exit: None })
    }

    /// Waits for the first process to exit. By then the others have been ended.
    pub fn wait(&mut self, timeout: Duration) -> Option<Exit> {
        if !self.is_over && wait_for(&mut [PollFd::new(&self.leash, PollFlags::IN)], timeout) {
            let mut report = warden::Report::default();
            self.exit =
                self.leash.read_exact(report.as_flattened_mut()).ok().map(|()| warden::read_report(report));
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
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let wardens_exit =
            self.child.wait().ok().map(|status| Exit { status, left_children: false, peak_memory: None });
        self.exit = self.exit.or(wardens_exit);
        self.is_over = true;
    }
}
