//! From a file, a folder or a command line to a process that can be started again and again.

mod cache;
mod compile;
mod entry;
mod sandbox;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use entry::Entry;
use sandbox::Sandbox;

use super::language::Language;
use super::os::{self, Restraints};
use super::pipe::{Handle, Link};
use super::process::Process;
use super::spec::{Bot, Spec};
use super::{Answer, Failure, Venue};
use crate::protocol::FaultKind;
use crate::util::error::{Attempt, Error, Result};
use crate::util::{files, text};

/// A command that is ready to run.
pub struct Launch {
    program: PathBuf,
    arguments: Vec<OsString>,
    folder: PathBuf,
    pub language: Option<Language>,
    memory: Option<u64>,
    sandbox: Option<Sandbox>,
}

/// Why preparing stopped: the bot is broken, or the keeper failed.
enum Stop {
    Broken(Box<Failure>),
    Keeper(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Keeper(error)
    }
}

/// `message` goes into the record, so paths belong in `evidence`.
fn broken(message: impl Into<String>, evidence: impl IntoIterator<Item = String>) -> Stop {
    let evidence = evidence.into_iter().map(|line| text::printable(&line).into()).collect();
    Stop::Broken(Failure::new(FaultKind::NoStart, message, evidence))
}

/// What every step of preparing one bot needs.
struct Workshop<'a> {
    handle: &'a Handle,
    venue: &'a Venue,
    sandbox: Option<Sandbox>,
}

/// Finds the bot's entry point, and builds it unless the cache has it.
pub fn prepare(spec: &Spec, handle: &Handle, venue: &Venue, rivals: &[Bot]) -> Result<Answer<Launch>> {
    let sandbox = venue.limits.sandbox.then(|| Sandbox::new(spec, rivals, &venue.confidential));
    match (Workshop { handle, venue, sandbox }).prepare(spec) {
        Ok(launch) => Ok(Ok(Launch { memory: venue.limits.memory, ..launch })),
        Err(Stop::Broken(failure)) => Ok(Err(failure)),
        Err(Stop::Keeper(error)) => Err(error),
    }
}

impl Workshop<'_> {
    fn prepare(&self, spec: &Spec) -> Result<Launch, Stop> {
        let (folder, entry) = match spec {
            Spec::Command(words) => {
                return self
                    .command(words, &std::env::current_dir().attempt(|| "find the current folder".into())?);
            }
            Spec::Folder(folder) => (files::resolve(folder), entry::in_folder(&files::resolve(folder))?),
            Spec::File(file) => (folder_of(file), entry::of_file(files::resolve(file))?),
            Spec::Builtin(_) | Spec::Strategy(_) => unreachable!("these run inside the keeper"),
        };
        match entry {
            Entry::Executable(program) => Ok(self.launch(program, Vec::new(), &folder, None)),
            Entry::Manifest { run, build: None } => self.command(&run, &folder),
            Entry::Manifest { run, build: Some(build) } => self.build_by_manifest(&run, &build, &folder),
            Entry::Source(language, file) if language.is_compiled() => {
                self.compile(language, &file, &folder, matches!(spec, Spec::Folder(_)))
            }
            Entry::Source(language, file) => {
                let tools = if language == Language::Shell && entry::wants_bash(&file) {
                    &["bash"]
                } else {
                    language.tools()
                };
                Ok(self.launch(find_tool(tools)?, vec![file.into()], &folder, Some(language)))
            }
        }
    }

    fn launch(
        &self,
        program: PathBuf,
        arguments: Vec<OsString>,
        folder: &Path,
        language: Option<Language>,
    ) -> Launch {
        Launch {
            program,
            arguments,
            folder: folder.into(),
            language,
            memory: None,
            sandbox: self.sandbox.clone(),
        }
    }

    fn command(&self, words: &[String], folder: &Path) -> Result<Launch, Stop> {
        let (name, beside) = (&words[0], folder.join(&words[0]));
        let program = which::which_in(name, std::env::var_os("PATH"), folder)
            .ok()
            .or_else(|| os::is_executable(&beside).then_some(beside));
        let Some(program) = program else {
            return Err(broken(
                "its program was not found",
                [format!("`{name}` is not on PATH, nor an executable file in {}", folder.display())],
            ));
        };
        Ok(self.launch(
            program,
            words[1..].iter().map(OsString::from).collect(),
            folder,
            Language::of_command(words),
        ))
    }
}

fn folder_of(file: &Path) -> PathBuf {
    let file = files::resolve(file);
    file.parent().unwrap_or(&file).into()
}

fn find_tool(names: &[&str]) -> Result<PathBuf, Stop> {
    let found = names.iter().find_map(|name| which::which(name).ok());
    found.ok_or_else(|| {
        broken(
            format!("it needs `{}`, which is not installed", names[0]),
            [format!("fix: install {}, and put it on PATH", names.join(" or "))],
        )
    })
}

impl Launch {
    pub fn spawn<'a>(&self, handle: &'a Handle) -> Result<Answer<Link<'a>>> {
        let mut command = Command::new(&self.program);
        let mut restraints = Restraints { memory: self.memory, ..Default::default() };
        let mut scratch = None;
        if let Some(sandbox) = &self.sandbox {
            let (access, folder) =
                sandbox.enclose(&mut command).attempt(|| "make a scratch folder".into())?;
            (restraints.sandbox, scratch) = (Some(access), Some(folder));
        }
        if self.program.file_stem().is_some_and(|stem| stem == "java") {
            command.args(self.java_options(scratch.as_ref().map(|folder| folder.path())));
        }
        command.args(&self.arguments).current_dir(&self.folder);
        match Process::spawn(command, restraints, scratch, handle) {
            Ok((process, pipes)) => Ok(Ok(Link::new(Some(process), pipes, self.language, handle))),
            Err(error) if os::is_exhaustion(&error) => {
                Err(error).attempt(|| "start a process (try fewer --jobs)".into())
            }
            Err(error) => Ok(Err(self.explain(&error))),
        }
    }

    /// Left alone, Java sizes its heap by the machine's memory, and ignores TMPDIR.
    fn java_options(&self, scratch: Option<&Path>) -> Vec<String> {
        let memory = self.memory.map(|bytes| [format!("-Xmx{}k", bytes / 2048), "-Xms8m".into()]);
        let scratch = scratch.map(|folder| format!("-Djava.io.tmpdir={}", folder.display()));
        memory.into_iter().flatten().chain(scratch).collect()
    }

    fn explain(&self, error: &io::Error) -> Box<Failure> {
        let mut evidence = vec![text::printable(&format!("{}: {error}", self.program.display())).into()];
        if error.kind() == io::ErrorKind::NotFound {
            evidence.push(
                "fix: its #! line must name an installed program, and must not end in a \
                carriage return (CRLF)"
                    .into(),
            );
        }
        Failure::new(FaultKind::NoStart, "its program could not be run", evidence)
    }
}
