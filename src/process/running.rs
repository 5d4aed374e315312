//! A running program, with all that ends when it does.

use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};
use std::time::Duration;

use super::lavish::is_lavish_runtime;
use super::os::{self, Caps, Exit, Family, Overuse, Pipes, ProcessTree, Restraints, SpawnError};
use super::stderr::{Stderr, StderrSink};
use super::stopwatch::Ledger;
use super::watcher::Watcher;
use super::{Sandbox, Scratch, denials};
use crate::util::problem::Problem;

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
    family: Family,
    watcher: Option<Watcher>,
    pub caps: Caps,
    pub stderr: Stderr,
    /// For the stopwatches that time it.
    pub ledger: Ledger,
    enclosure: Option<Enclosure>,
}

/// What goes with a process that is in a sandbox.
pub struct Enclosure {
    pub sandbox: Sandbox,
    pub scratch: Scratch,
    /// Where it runs.
    pub folder: PathBuf,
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
        enclosure: Option<Enclosure>,
        sink: StderrSink,
        may_spin: bool,
        wants_terminal: bool,
    ) -> Result<(Self, Box<dyn Pipes>), SpawnError> {
        let terminal = if wants_terminal { os::terminal() } else { Ok(None) };
        let (screen, stdout) =
            terminal.map_err(|cause| SpawnError::Host { action: "open a terminal", cause })?.unzip();
        command.stdin(Stdio::piped()).stdout(stdout.unwrap_or_else(Stdio::piped)).stderr(Stdio::piped());
        let caps = restraints.caps;
        let starting = STARTS.read().unwrap_or_else(PoisonError::into_inner);
        let mut tree = KilledOnDrop(ProcessTree::spawn(command, restraints)?);
        drop(starting);
        tree.0.child.stdout = screen.or(tree.0.child.stdout.take());
        let action = "follow a process (try fewer --jobs)";
        Self::follow(tree, caps, enclosure, sink, may_spin)
            .map_err(|cause| SpawnError::Host { action, cause })
    }

    fn follow(
        mut tree: KilledOnDrop,
        caps: Caps,
        enclosure: Option<Enclosure>,
        sink: StderrSink,
        may_spin: bool,
    ) -> io::Result<(Self, Box<dyn Pipes>)> {
        let family = tree.0.family();
        let child = &mut tree.0.child;
        let stdin = child.stdin.take().expect("stdin is piped");
        let stdout = child.stdout.take().expect("stdout is piped");
        let stderr = Stderr::new(child.stderr.take().expect("stderr is piped"), sink)?;
        let scratch = enclosure.as_ref().map(|enclosure| enclosure.scratch.root().into());
        let watcher = Watcher::start(family.clone(), caps, scratch)?;
        let ledger = Ledger::new(family.clone());
        Ok((
            Self { tree, family, watcher, caps, stderr, ledger, enclosure },
            os::pipes(stdin, stdout, may_spin)?,
        ))
    }

    /// How it ended, if it does so in time.
    pub fn wait(&mut self, timeout: Duration) -> Option<Exit> {
        self.tree.0.wait(timeout)
    }

    pub fn kill(&mut self) -> Option<Exit> {
        let exit = self.tree.0.kill()?;
        Some(Exit { peak_memory: exit.peak_memory.max(self.family.peak_memory()), ..exit })
    }

    /// Whether it has started a runtime whose reserves take up its limit on memory.
    pub fn is_cramped(&self) -> bool {
        self.caps.reserve().is_some()
            && self.family.programs().iter().any(|program| is_lavish_runtime(program))
    }

    /// The cap that it is past. It is then being ended.
    pub fn overuse(&self) -> Option<Overuse> {
        self.watcher.as_ref()?.overuse()
    }

    /// For a process that has failed: the cap that it failed by.
    pub fn fatal_overuse(&self) -> Option<Overuse> {
        self.watcher.as_ref()?.last_look()
    }

    /// For a process that has failed: what the sandbox may have had to do with it.
    pub fn denials(&self) -> Problem {
        let Some(Enclosure { sandbox, folder, .. }) = &self.enclosure else { return Problem::default() };
        if sandbox.other_user().is_some() {
            return Problem::default();
        }
        denials::explain(sandbox, folder, &self.family.doubtful_openings(), &self.stderr.last_text())
    }
}
