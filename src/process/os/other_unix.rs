//! Process trees on macOS and other Unix systems, where a tree can only be tracked as a process group.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::common::{Exit, Restrictions, SpawnError, poll_until};
use super::not_linux::TreeHandle;

pub fn check_memory_limit(_bytes: u64) -> Result<(), String> {
    Err("this system does not enforce a limit on a process's memory".into())
}

/// A process and all the processes that it starts.
pub struct ProcessTree {
    pub child: Child,
    exit: Option<Exit>,
}

impl ProcessTree {
    pub fn spawn(mut command: Command, restrictions: Restrictions) -> Result<Self, SpawnError> {
        if restrictions.caps.memory.is_some() {
            return Err(SpawnError::Host {
                action: "limit a process's memory",
                cause: io::ErrorKind::Unsupported.into(),
            });
        }
        restrictions.refuse_sandbox()?;
        Ok(Self { child: command.process_group(0).spawn().map_err(SpawnError::Program)?, exit: None })
    }

    pub fn tree_handle(&self) -> TreeHandle {
        TreeHandle
    }

    /// Waits up to `timeout` for the root process to exit. If it does, kills the rest of the tree.
    pub fn wait(&mut self, timeout: Duration) -> Option<Exit> {
        // Do not reap the process yet, or its id could be reused by another group before the kill.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let pid = Pid::from_child(&self.child);
        self.exit.or_else(|| {
            poll_until(timeout, || waitid(WaitId::Pid(pid), options).ok()?).and_then(|_| self.kill())
        })
    }

    pub fn kill(&mut self) -> Option<Exit> {
        if self.exit.is_none() {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.kill();
            self.exit = self.child.wait().ok().map(Exit::from);
        }
        self.exit
    }
}
