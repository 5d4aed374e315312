//! A running program, with all that ends when it does.

use std::io;
use std::process::{Command, Stdio};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};
use std::time::Duration;

use super::os::{self, Exit, Pipes, ProcessTree, Restraints};
use super::sandbox::Scratch;
use super::stderr::{Stderr, StderrSink};

/// Shared by the threads that are starting a process.
static STARTS: RwLock<()> = RwLock::new(());

/// No process starts while the result lives. One that did would hold the keeper's open files for a moment, and a
/// program that anybody has open for writing cannot be run: "Text file busy".
pub fn hold_starts() -> RwLockWriteGuard<'static, ()> {
    STARTS.write().unwrap_or_else(PoisonError::into_inner)
}

/// A program and all that it starts. Dropping it ends them.
pub struct Process {
    // Fields are dropped in this order: nothing writes to stderr or in the scratch folder once they go.
    tree: KilledOnDrop,
    pub stderr: Stderr,
    _scratch: Option<Scratch>,
}

struct KilledOnDrop(ProcessTree);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        self.0.kill();
    }
}

impl Process {
    /// Returns its stdin and stdout too. With `may_spin` they wait for quick replies without sleeping.
    pub(super) fn spawn(
        mut command: Command,
        restraints: Restraints,
        scratch: Option<Scratch>,
        sink: StderrSink,
        may_spin: bool,
    ) -> io::Result<(Self, Box<dyn Pipes>)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let starting = STARTS.read().unwrap_or_else(PoisonError::into_inner);
        let mut tree = KilledOnDrop(ProcessTree::spawn(command, restraints)?);
        drop(starting);
        let child = &mut tree.0.child;
        let stdin = child.stdin.take().expect("stdin is piped");
        let stdout = child.stdout.take().expect("stdout is piped");
        let stderr = Stderr::new(child.stderr.take().expect("stderr is piped"), sink)?;
        Ok((Self { tree, stderr, _scratch: scratch }, os::pipes(stdin, stdout, may_spin)?))
    }

    /// How it ended, if it does so in time.
    pub fn wait(&mut self, timeout: Duration) -> Option<Exit> {
        self.tree.0.wait(timeout)
    }

    pub fn kill(&mut self) -> Option<Exit> {
        self.tree.0.kill()
    }
}
