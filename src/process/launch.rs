//! Describes a command with its limits and its sandbox, and starts it any number of times.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use super::os::{self, Caps, Pipes, Restrictions, SpawnError};
use super::running::SandboxContext;
use super::runtimes::over_reserves_memory;
use super::{Process, Sandbox, Scratch, StderrSink, denials};
use crate::util::error::{Error, IoContext};
use crate::util::files;
use crate::util::problem::{Kind, Problem};

/// The environment variables that set the thread count of numeric libraries. Every library obeys the first.
const THREAD_COUNTS: [&str; 6] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
];

/// Java's initial heap size, which is also the smallest maximum that it can be given.
const LEAST_JAVA_HEAP: u64 = 8 << 20;

/// A command that is ready to run, with its limits and its sandbox.
#[derive(Clone)]
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// The working directory.
    pub folder: PathBuf,
    /// Variables to add to the keeper's environment, or to the sandbox's if there is a sandbox.
    pub environment: BTreeMap<&'static str, OsString>,
    pub caps: Caps,
    pub sandbox: Option<Sandbox>,
    /// Whether stdout should be a terminal instead of a pipe. A C program flushes every line to a terminal.
    pub wants_terminal: bool,
}

/// Why a program gave no result.
pub enum StartError {
    /// The system will not run this program.
    Unrunnable(Box<Problem>),
    /// The keeper or the machine failed, which says nothing about the program.
    Keeper(Error),
}

impl From<Error> for StartError {
    fn from(error: Error) -> Self {
        Self::Keeper(error)
    }
}

impl Launch {
    /// Creates a command with no limits and no sandbox.
    pub fn new(program: PathBuf, arguments: Vec<OsString>, folder: PathBuf) -> Self {
        Self {
            program,
            arguments,
            folder,
            environment: BTreeMap::new(),
            caps: Caps::default(),
            sandbox: None,
            wants_terminal: false,
        }
    }

    pub fn with_variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.environment.insert(name, value.into());
        self
    }

    /// Starts the program, and returns the process with the pipes to its stdin and stdout. With `may_spin`, the pipes
    /// busy-wait for quick replies instead of sleeping.
    pub fn start(&self, sink: StderrSink, may_spin: bool) -> Result<(Process, Box<dyn Pipes>), StartError> {
        let mut command = Command::new(&self.program);
        let mut restrictions = Restrictions { caps: self.effective_caps(), sandbox: None };
        let mut sandbox_context = None;
        if let Some(sandbox) = &self.sandbox {
            let scratch = Scratch::new()
                .trying_to(|| format!("make a scratch folder in {}", env::temp_dir().display()))?;
            restrictions.sandbox = Some(sandbox.apply_to(&mut command, &scratch));
            sandbox_context =
                Some(SandboxContext { sandbox: sandbox.clone(), scratch, folder: self.folder.clone() });
        }
        if self.program.file_stem().is_some_and(|stem| stem == "java") {
            command.args(self.java_options(sandbox_context.as_ref().map(|context| &context.scratch)));
        }
        command.envs(os::DEFAULT_VARIABLES.iter().copied().filter(|(name, _)| env::var_os(name).is_none()));
        command.envs(self.thread_counts()).envs(&self.environment);
        command.args(&self.arguments).current_dir(&self.folder);
        Process::spawn(command, restrictions, sandbox_context, sink, may_spin, self.wants_terminal)
            .map_err(|error| self.explain(error))
    }

    /// Returns a copy of this command whose memory limit counts only memory in use, and not reserved memory. Returns
    /// `None` if reservations are not limited anyway, or this system cannot measure memory in use.
    pub fn without_reservation_limit(&self) -> Option<Self> {
        let caps = Caps { counts_only_use: true, ..self.caps };
        (self.effective_caps().reserve().is_some() && os::can_watch_memory())
            .then(|| Self { caps, ..self.clone() })
    }

    /// Returns the caps to apply. Java and Node are limited only in the memory that they use, where that can be
    /// measured.
    fn effective_caps(&self) -> Caps {
        let over_reserves = over_reserves_memory(&self.program) && os::can_watch_memory();
        Caps { counts_only_use: self.caps.counts_only_use || over_reserves, ..self.caps }
    }

    /// Returns the lower of `--memory` and `--total-memory`.
    fn memory_limit(&self) -> Option<u64> {
        self.caps.memory.into_iter().chain(self.caps.total_memory).min()
    }

    /// Returns the options that set Java's heap size and temporary folder. By default, Java sizes its heap by the
    /// machine's memory and ignores `$TMPDIR`.
    fn java_options(&self, scratch: Option<&Scratch>) -> Vec<String> {
        let heap = self.memory_limit().map(|bytes| (bytes / 2).max(LEAST_JAVA_HEAP));
        let memory = heap.map(|bytes| [format!("-Xmx{}k", bytes >> 10), format!("-Xms{LEAST_JAVA_HEAP}")]);
        let scratch = scratch.map(|scratch| format!("-Djava.io.tmpdir={}", scratch.temporary().display()));
        memory.into_iter().flatten().chain(scratch).collect()
    }

    /// Returns the thread counts for numeric libraries: the user's own settings, or 1 under a memory limit. By default,
    /// libraries such as numpy take a thread and tens of megabytes for each core.
    fn thread_counts(&self) -> impl Iterator<Item = (&'static str, OsString)> {
        let wants_one_thread = self.memory_limit().is_some() && env::var_os(THREAD_COUNTS[0]).is_none();
        THREAD_COUNTS
            .into_iter()
            .filter_map(move |name| Some((name, env::var_os(name).or(wants_one_thread.then(|| "1".into()))?)))
    }

    /// Decides whether a failure to spawn is the program's fault or the machine's, and adds advice.
    fn explain(&self, error: SpawnError) -> StartError {
        let cause = match error {
            SpawnError::Host { action, cause } => return Error::Io { action: action.into(), cause }.into(),
            SpawnError::Program(cause) if os::is_exhaustion(&cause) => {
                return Error::Io { action: "start a process (try fewer --jobs)".into(), cause }.into();
            }
            SpawnError::Program(cause) => cause,
        };
        let problem = Problem::new("its program could not be run")
            .with_evidence([format!("{}: {cause}", self.program.display())]);
        let program = files::resolve(&self.program);
        let problem = match &self.sandbox {
            _ if cause.kind() == io::ErrorKind::NotFound => problem
                .of_kind(Kind::MissingTool)
                .author_can("its #! line must name a program that is installed here"),
            Some(sandbox) if sandbox.other_user().is_some() => problem,
            Some(sandbox) if !sandbox.can_read(&program) => {
                problem.and(denials::unreadable(sandbox, &program))
            }
            Some(_) if cause.kind() == io::ErrorKind::PermissionDenied => problem.operator_can(
                "if its #! line names a program that the sandbox does not grant, add --allow-read for that",
            ),
            _ => problem,
        };
        StartError::Unrunnable(problem.into())
    }
}
