//! A command that can be started again and again.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use super::lavish::is_lavish_runtime;
use super::os::{self, Caps, Pipes, Restraints, SpawnError};
use super::running::Enclosure;
use super::{Process, Sandbox, Scratch, StderrSink, denials};
use crate::util::error::{Error, IoContext};
use crate::util::files;
use crate::util::problem::{Kind, Problem};

/// How numeric libraries are told their number of threads. The first is the one that all of them heed.
const THREAD_COUNTS: [&str; 6] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
];

/// The heap that Java starts with, and so the least that it can be limited to.
const LEAST_JAVA_HEAP: u64 = 8 << 20;

/// A command that is ready to run, with what it is held to.
#[derive(Clone)]
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// Where it runs.
    pub folder: PathBuf,
    /// Set on top of the keeper's environment, or the sandbox's.
    pub environment: BTreeMap<&'static str, OsString>,
    pub caps: Caps,
    pub sandbox: Option<Sandbox>,
    /// Whether its stdout is to be a terminal, to which a program in C writes each line at once.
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
    /// With no limits.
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

    /// Returns its stdin and stdout too. With `may_spin` they wait for quick replies without sleeping.
    pub fn start(&self, sink: StderrSink, may_spin: bool) -> Result<(Process, Box<dyn Pipes>), StartError> {
        let mut command = Command::new(&self.program);
        let mut restraints = Restraints { caps: self.fitted_caps(), sandbox: None };
        let mut enclosure = None;
        if let Some(sandbox) = &self.sandbox {
            let scratch = Scratch::new()
                .trying_to(|| format!("make a scratch folder in {}", env::temp_dir().display()))?;
            restraints.sandbox = Some(sandbox.enclose(&mut command, &scratch));
            enclosure = Some(Enclosure { sandbox: sandbox.clone(), scratch, folder: self.folder.clone() });
        }
        if self.program.file_stem().is_some_and(|stem| stem == "java") {
            command.args(self.java_options(enclosure.as_ref().map(|enclosure| &enclosure.scratch)));
        }
        command.envs(os::DEFAULT_VARIABLES.iter().copied().filter(|(name, _)| env::var_os(name).is_none()));
        command.envs(self.thread_counts()).envs(&self.environment);
        command.args(&self.arguments).current_dir(&self.folder);
        Process::spawn(command, restraints, enclosure, sink, may_spin, self.wants_terminal)
            .map_err(|error| self.explain(error))
    }

    /// The same command with a limit only on the memory that it uses, if it now has one on what it reserves.
    pub fn free_to_reserve(&self) -> Option<Self> {
        let caps = Caps { counts_only_use: true, ..self.caps };
        (self.fitted_caps().reserve().is_some() && os::can_watch_memory())
            .then(|| Self { caps, ..self.clone() })
    }

    fn fitted_caps(&self) -> Caps {
        let is_lavish = is_lavish_runtime(&self.program) && os::can_watch_memory();
        Caps { counts_only_use: self.caps.counts_only_use || is_lavish, ..self.caps }
    }

    fn least_memory(&self) -> Option<u64> {
        self.caps.memory.into_iter().chain(self.caps.total_memory).min()
    }

    /// Left alone, Java sizes its heap by the machine's memory, and ignores TMPDIR.
    fn java_options(&self, scratch: Option<&Scratch>) -> Vec<String> {
        let heap = self.least_memory().map(|bytes| (bytes / 2).max(LEAST_JAVA_HEAP));
        let memory = heap.map(|bytes| [format!("-Xmx{}k", bytes >> 10), format!("-Xms{LEAST_JAVA_HEAP}")]);
        let scratch = scratch.map(|scratch| format!("-Djava.io.tmpdir={}", scratch.temporary().display()));
        memory.into_iter().flatten().chain(scratch).collect()
    }

    /// Left alone, numpy and its kin take a thread and tens of megabytes for each of the machine's cores.
    fn thread_counts(&self) -> impl Iterator<Item = (&'static str, OsString)> {
        let wants_one = self.least_memory().is_some() && env::var_os(THREAD_COUNTS[0]).is_none();
        THREAD_COUNTS
            .into_iter()
            .filter_map(move |name| Some((name, env::var_os(name).or(wants_one.then(|| "1".into()))?)))
    }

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
