//! A running program, with all that ends when it does.

use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::os::{self, Exit, Pipes, ProcessTree, Restraints};
use super::sandbox::Scratch;
use super::stderr::{Stderr, StderrSink};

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
        let mut tree = KilledOnDrop(ProcessTree::spawn(command, restraints)?);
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
