//! Process trees on macOS, where a process group is all there is to hold them.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::common::{Exit, Restraints, SpawnError, poll_until};
use super::not_linux::Family;

pub fn check_memory_limit(_bytes: u64) -> Result<(), String> {
    Err("this system does not enforce a limit on a process's memory".into())
}

/// A process and all that it starts.
pub struct ProcessTree {
    pub child: Child,
    exit: Option<Exit>,
}

impl ProcessTree {
    pub fn spawn(mut command: Command, restraints: Restraints) -> Result<Self, SpawnError> {
        if restraints.caps.memory.is_some() {
            return Err(SpawnError::Host {
                action: "limit a process's memory",
                cause: io::ErrorKind::Unsupported.into(),
            });
        }
        restraints.refuse_sandbox()?;
        Ok(Self { child: command.process_group(0).spawn().map_err(SpawnError::Program)?, exit: None })
    }

    pub fn family(&self) -> Family {
        Family
    }

    /// Waits for the first process to exit, and if it does, ends the others.
    pub fn wait(&mut self, timeout: Duration) -> Option<Exit> {
        // Not reaping it yet keeps its id from going to another group before the kill.
        let look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let pid = Pid::from_child(&self.child);
        self.exit.or_else(|| {
            poll_until(timeout, || waitid(WaitId::Pid(pid), look).ok()?).and_then(|_| self.kill())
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
