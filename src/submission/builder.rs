//! Runs the tools that build one bot: confined, timed and cached.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::{Built, Findings, Key};
use super::error::BuildResult;
use super::runtime;
use super::surroundings::Surroundings;
use crate::process::{Finished, Launch, Sandbox, host, os};
use crate::util::cancel::Cancel;
use crate::util::problem::{Kind, Problem};
use crate::util::{files, text};

/// Something about a build that the bot's author may want to know.
pub enum BuildEvent {
    /// The cache does not have it.
    Started,
    /// A part of the submission was passed over.
    PassedOver(Problem),
}

/// What is known from outside a folder about which of its files is the bot.
#[derive(Clone, Debug, Default)]
pub struct EntryChoice {
    /// The teacher's decision, which goes before all that the folder says.
    pub entry: Option<String>,
    /// `--entry`, for a folder that has this file and does not say what to run.
    pub usual_entry: Option<String>,
    /// Names of files that the bot may read, but that are there under another name too or were replaced.
    pub set_aside: Vec<String>,
}

/// What every step of preparing one bot needs.
pub struct Builder<'a> {
    pub choice: &'a EntryChoice,
    pub surroundings: &'a Surroundings,
    pub cancel: &'a Cancel,
    sandbox: RefCell<Option<Sandbox>>,
    /// For all of its tools together.
    build_time: Option<Duration>,
    time_spent: Cell<Duration>,
    /// The folders into which its archives were unpacked, with the bytes in each.
    pub(super) unpacked_sizes: RefCell<HashMap<PathBuf, u64>>,
    on_event: &'a dyn Fn(BuildEvent),
}

impl<'a> Builder<'a> {
    pub fn new(
        choice: &'a EntryChoice,
        surroundings: &'a Surroundings,
        sandbox: Option<Sandbox>,
        build_time: Option<Duration>,
        cancel: &'a Cancel,
        on_event: &'a dyn Fn(BuildEvent),
    ) -> Self {
        Self {
            choice,
            surroundings,
            cancel,
            sandbox: RefCell::new(sandbox),
            build_time,
            time_spent: Cell::default(),
            unpacked_sizes: RefCell::default(),
            on_event,
        }
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox.borrow().is_some()
    }

    /// Whether the keeper may read a file for the bot. It must not hand over what the bot could not read itself.
    pub fn may_read(&self, path: &Path) -> bool {
        let path = files::resolve(path);
        let is_allowed = self.sandbox.borrow().as_ref().is_none_or(|sandbox| sandbox.can_read(&path));
        is_allowed && !self.surroundings.is_confidential(&path)
    }

    /// Lets the commands that are made from now on read a path.
    pub fn allow_reading(&self, path: &Path) {
        if let Some(sandbox) = &mut *self.sandbox.borrow_mut() {
            sandbox.allow_reading(path.into());
        }
    }

    /// The same for a program on the user's PATH, with what it needs.
    pub fn allow_tool(&self, tool: &Path) {
        if let Some(sandbox) = &mut *self.sandbox.borrow_mut() {
            // A tool from npm, such as `tsc`, loads the packages that were installed beside it.
            let real = files::resolve(tool);
            let packages = real.ancestors().filter(|folder| folder.ends_with("node_modules")).last();
            runtime::parts_of(tool)
                .into_iter()
                .chain(packages.map(PathBuf::from))
                .for_each(|part| sandbox.allow_around_hidden(part));
        }
    }

    pub fn warn(&self, problem: Problem) {
        (self.on_event)(BuildEvent::PassedOver(problem));
    }

    /// A command, in the bot's sandbox if it has one.
    pub fn launch(
        &self,
        program: &Path,
        arguments: impl IntoIterator<Item: Into<OsString>>,
        folder: &Path,
    ) -> Launch {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Launch {
            sandbox: self.sandbox.borrow().clone(),
            ..Launch::new(program.into(), arguments, folder.into())
        }
    }

    /// The same with no arguments.
    pub fn launch_bare(&self, program: &Path, folder: &Path) -> Launch {
        self.launch(program, Vec::<OsString>::new(), folder)
    }

    /// A build that ran with more rights than a sandbox gives is never used in one.
    pub fn key(&self, purpose: &str) -> Key {
        let mut key = self.surroundings.build_key.clone();
        key.add((self.is_sandboxed(), purpose));
        key
    }

    /// The key's build, which the bot may read from then on.
    pub fn cached(&self, key: Key, build: impl FnOnce(&Path) -> BuildResult<Findings>) -> BuildResult<Built> {
        let built = key.built(self.cancel, build)?;
        self.allow_reading(&built.folder);
        Ok(built)
    }

    /// Runs a tool that may write in the `outputs`, and returns its stdout if it succeeds.
    pub fn run_tool(&self, tool: Launch, outputs: &[&Path]) -> BuildResult<String> {
        self.run_tool_with_advice(tool, outputs, |failure, _| failure)
    }

    /// Runs a tool as [`Self::run_tool`] does. If it fails, `advise` gets its output, and may add a fix.
    pub fn run_tool_with_advice(
        &self,
        mut tool: Launch,
        outputs: &[&Path],
        advise: impl FnOnce(Problem, &str) -> Problem,
    ) -> BuildResult<String> {
        if self.time_spent.get().is_zero() {
            (self.on_event)(BuildEvent::Started);
        }
        if let Some(sandbox) = &mut tool.sandbox {
            outputs.iter().for_each(|folder| sandbox.allow_building_in(folder.into()));
        }
        let time_left = self.build_time.map(|limit| limit.saturating_sub(self.time_spent.get()));
        let Finished { exit, time, stdout, last_text, report } = tool.run_to_end(time_left, self.cancel)?;
        self.time_spent.set(self.time_spent.get() + time);

        let Some(exit) = exit else {
            let limit = text::limit(self.build_time.unwrap_or_default());
            let problem =
                Problem::new(format!("its build took more than {limit}")).with_evidence(report.evidence);
            return Err(problem.operator_can("allow more --build-time").into());
        };
        if !exit.status.success() {
            let output = format!("{last_text}\n{}", report.evidence.join("\n"));
            for folder in outputs.iter().copied().chain([&*std::env::temp_dir()]) {
                host::check_room(folder, &output)?;
            }
            let ending = format!("{} ended with {exit}", tool.program.display());
            let failure = build_failed().with_evidence([ending]).and(report);
            return Err(advise(failure, &output).into());
        }
        // In a sandbox the linker may not have been able to mark its output as executable.
        if self.is_sandboxed() {
            outputs.iter().for_each(|folder| os::unlock_folder(folder));
        }
        Ok(String::from_utf8_lossy(&stdout).into())
    }
}

/// The problem for which a compiler gave the reason.
pub fn build_failed() -> Problem {
    Problem::new("its build failed").of_kind(Kind::MissingPart)
}

/// The first of these programs that is on PATH.
pub fn find_tool(names: &[&str]) -> BuildResult<PathBuf> {
    let installed = || names.iter().filter_map(|name| which::which(name).ok());
    let found = installed().find(|tool| !os::may_be_a_stub(tool)).or_else(|| installed().next());
    found.ok_or_else(|| missing_tool(names).into())
}

/// The problem of a machine that has none of these programs.
pub fn missing_tool(names: &[&str]) -> Problem {
    Problem::new(format!("it needs `{}`, which is not installed", names[0]))
        .of_kind(Kind::MissingTool)
        .operator_can(format!("install {}, and put it on PATH", names.join(" or ")))
}
