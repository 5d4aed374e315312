//! A command that can be started again and again.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::os::{self, Pipes, Restraints};
use super::{Process, Sandbox, StderrSink};
use crate::util::error::{Attempt, Error};
use crate::util::text;

/// A command that is ready to run, with what it is held to.
#[derive(Clone)]
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// Where it runs.
    pub folder: PathBuf,
    /// Set on top of the keeper's environment, or the sandbox's.
    pub environment: BTreeMap<&'static str, OsString>,
    /// `--memory`, in bytes.
    pub memory: Option<u64>,
    pub sandbox: Option<Sandbox>,
}

/// Why a program gave no result.
pub enum StartError {
    /// The system will not run this program. The lines say why, and are safe to print.
    Unrunnable(Vec<String>),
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
        Self { program, arguments, folder, environment: BTreeMap::new(), memory: None, sandbox: None }
    }

    pub fn with_variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.environment.insert(name, value.into());
        self
    }

    /// Returns its stdin and stdout too. With `may_spin` they wait for quick replies without sleeping.
    pub fn start(&self, sink: StderrSink, may_spin: bool) -> Result<(Process, Box<dyn Pipes>), StartError> {
        let mut command = Command::new(&self.program);
        let mut restraints = Restraints { memory: self.memory, ..Default::default() };
        let mut scratch = None;
        if let Some(sandbox) = &self.sandbox {
            let (access, folder) =
                sandbox.enclose(&mut command).attempt(|| "make a scratch folder".into())?;
            restraints.sandbox = Some(access);
            scratch = Some(folder);
        }
        if self.program.file_stem().is_some_and(|stem| stem == "java") {
            command.args(self.java_options(scratch.as_ref().map(|folder| folder.path())));
        }
        command.args(&self.arguments).envs(&self.environment).current_dir(&self.folder);
        Process::spawn(command, restraints, scratch, sink, may_spin).map_err(|error| self.explain(error))
    }

    /// Left alone, Java sizes its heap by the machine's memory, and ignores TMPDIR.
    fn java_options(&self, scratch: Option<&Path>) -> Vec<String> {
        let memory = self.memory.map(|bytes| [format!("-Xmx{}k", bytes / 2048), "-Xms8m".into()]);
        let scratch = scratch.map(|folder| format!("-Djava.io.tmpdir={}", folder.display()));
        memory.into_iter().flatten().chain(scratch).collect()
    }

    fn explain(&self, cause: io::Error) -> StartError {
        if os::is_exhaustion(&cause) {
            return Error::Io { action: "start a process (try fewer --jobs)".into(), cause }.into();
        }
        let mut evidence = vec![text::printable(&format!("{}: {cause}", self.program.display())).into()];
        if cause.kind() == io::ErrorKind::NotFound {
            let fix = "fix: its #! line must name a program that is installed here";
            evidence.push(fix.into());
        }
        StartError::Unrunnable(evidence)
    }
}
