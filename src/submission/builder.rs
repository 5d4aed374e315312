//! Runs the tools that build one bot, with a sandbox, a time limit and a cache.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::{BuildInfo, CachedBuild, Key};
use super::error::BuildResult;
use super::runtime;
use super::surroundings::Surroundings;
use crate::process::{Finished, Launch, Sandbox, host, os};
use crate::util::cancel::Cancel;
use crate::util::problem::{Kind, Problem};
use crate::util::{files, text};

/// Something about a build that the bot's author may want to know.
pub enum BuildEvent {
    /// A build tool is about to run, because the cache does not have the build.
    Started,
    /// A warning that part of the submission was ignored.
    PassedOver(Problem),
}

/// Instructions from outside a submission about which of its files is the bot.
#[derive(Clone, Debug, Default)]
pub struct EntryChoice {
    /// The teacher's choice for this submission, which overrides whatever the folder says.
    pub entry: Option<String>,
    /// The value of `--entry`. Applies only to a folder that has this file and does not say what to run.
    pub default_entry: Option<String>,
    /// The names of duplicate or replaced uploads. The bot may read these files, but they play only if named.
    pub set_aside: Vec<String>,
}

/// The state that all the steps of preparing one bot share.
pub struct Builder<'a> {
    pub choice: &'a EntryChoice,
    pub surroundings: &'a Surroundings,
    pub cancel: &'a Cancel,
    sandbox: RefCell<Option<Sandbox>>,
    /// The time limit for all of the bot's build tools together.
    build_time: Option<Duration>,
    time_spent: Cell<Duration>,
    /// The size in bytes of each folder that the bot's archives were unpacked into.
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

    /// Whether the keeper may read a file on the bot's behalf. The keeper must not reveal what the bot could not read.
    pub fn may_read(&self, path: &Path) -> bool {
        let path = files::resolve(path);
        let is_allowed = self.sandbox.borrow().as_ref().is_none_or(|sandbox| sandbox.can_read(&path));
        is_allowed && !self.surroundings.is_confidential(&path)
    }

    /// Lets all later commands of this bot read a path.
    pub fn allow_reading(&self, path: &Path) {
        if let Some(sandbox) = &mut *self.sandbox.borrow_mut() {
            sandbox.allow_reading(path.into());
        }
    }

    /// Lets all later commands of this bot read a tool on the user's PATH, and the files that the tool needs.
    pub fn allow_tool(&self, tool: &Path) {
        if let Some(sandbox) = &mut *self.sandbox.borrow_mut() {
            // A tool from npm, such as `tsc`, loads the packages that were installed beside it.
            let real = files::resolve(tool);
            let packages = real.ancestors().filter(|folder| folder.ends_with("node_modules")).last();
            runtime::parts_of(tool)
                .into_iter()
                .chain(packages.map(PathBuf::from))
                .for_each(|part| sandbox.allow_except_hidden(part));
        }
    }

    pub fn warn(&self, problem: Problem) {
        (self.on_event)(BuildEvent::PassedOver(problem));
    }

    /// Returns a command that runs in `folder`, in the bot's sandbox if there is a sandbox.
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

    /// Returns a command without arguments, as [`Self::launch`] does.
    pub fn launch_bare(&self, program: &Path, folder: &Path) -> Launch {
        self.launch(program, Vec::<OsString>::new(), folder)
    }

    /// Starts a cache key for one kind of build. The key includes whether the build is sandboxed, so that a sandboxed
    /// run never uses a build that ran with more rights.
    pub fn key(&self, purpose: &str) -> Key {
        let mut key = self.surroundings.build_key.clone();
        key.add((self.is_sandboxed(), purpose));
        key
    }

    /// Returns the cached build for `key`, running `build` if necessary, and lets the bot read the build's folder.
    pub fn cached(
        &self,
        key: Key,
        build: impl FnOnce(&Path) -> BuildResult<BuildInfo>,
    ) -> BuildResult<CachedBuild> {
        let built = key.built(self.cancel, build)?;
        self.allow_reading(&built.folder);
        Ok(built)
    }

    /// Runs a build tool that may write in the `outputs` folders, and returns its stdout if it succeeds.
    pub fn run_tool(&self, tool: Launch, outputs: &[&Path]) -> BuildResult<String> {
        self.run_tool_with_advice(tool, outputs, |failure, _| failure)
    }

    /// Runs a tool as [`Self::run_tool`] does. On failure, `advise` gets the problem and the tool's output, and may add
    /// a fix.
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

/// Returns the general problem of a failed build, to which the caller can add the compiler's output.
pub fn build_failed() -> Problem {
    Problem::new("its build failed").of_kind(Kind::MissingPart)
}

/// Returns the first of these programs that is on PATH. A possible installer stub is used only as a last resort.
pub fn find_tool(names: &[&str]) -> BuildResult<PathBuf> {
    let installed = || names.iter().filter_map(|name| which::which(name).ok());
    let found = installed().find(|tool| !os::may_be_a_stub(tool)).or_else(|| installed().next());
    found.ok_or_else(|| missing_tool(names).into())
}

/// Returns the problem to report when none of these programs is installed.
pub fn missing_tool(names: &[&str]) -> Problem {
    Problem::new(format!("it needs `{}`, which is not installed", names[0]))
        .of_kind(Kind::MissingTool)
        .operator_can(format!("install {}, and put it on PATH", names.join(" or ")))
}
