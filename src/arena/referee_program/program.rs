//! Builds a referee as any bot is built, but outside the sandbox.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::conversation::{Conversation, cannot_start};
use crate::games::refereed::{Answer, RefereeFiles, Terms};
use crate::player::{BotContext, Limits, Observer, RunSettings, build_with};
use crate::process::Launch;
use crate::submission::spec::{self, Bot, Spec};
use crate::submission::{BuildError, Program, Surroundings, referee_files};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result, invalid};
use crate::util::files::resolve;

/// How long a referee's build may take.
const BUILD_TIME: Duration = Duration::from_secs(120);

/// A referee that has been built, and can be started any number of times.
pub struct RefereeProgram {
    /// The value of `--referee`.
    pub argument: String,
    launch: Launch,
    pub(super) files: RefereeFiles,
    /// The first line of any of its processes that was no answer, and why it was none.
    pub first_chatter: Arc<OnceLock<String>>,
    cancel: Cancel,
}

impl RefereeProgram {
    /// Builds the program that `argument` names. The `observer` is told if a compiler has to run.
    pub fn build(argument: &OsStr, observer: Arc<dyn Observer>, cancel: Cancel) -> Result<Self> {
        let mut referee = spec::parse_referee(argument)?;
        if matches!(referee.spec, Spec::Builtin(_) | Spec::Strategy(_)) {
            invalid!(
                "--referee takes a program that holds a game's rules, and {} is a bot",
                referee.argument
            );
        }
        find_argument_files(&mut referee)?;
        let surroundings = Surroundings::new(
            std::slice::from_ref(&referee),
            Vec::new(),
            &RefereeFiles::default(),
            &[],
            false,
        );
        let settings = RunSettings {
            limits: Limits::default(),
            fresh: false,
            ask_once: None,
            build_time: Some(BUILD_TIME),
            may_spin: false,
            surroundings: surroundings.into(),
            observer,
            cancel: cancel.clone(),
        };
        let greet = |program: &Program| {
            let hello = Conversation::open(&program.launch, false, Arc::default(), &cancel)
                .and_then(|(_, hello)| Terms::read(&hello));
            hello.map(drop).map_err(|error| match error {
                Error::Referee(problem) => BuildError::Broken(problem),
                error => BuildError::Keeper(error),
            })
        };
        let program = build_with(&referee, &BotContext::new(&referee.name, &settings), &greet, "deal")?
            .map_err(|failure| cannot_start(failure.problem))?;
        let files = referee_files(&referee);
        Ok(Self {
            argument: referee.argument,
            first_chatter: Arc::default(),
            launch: program.launch,
            files,
            cancel,
        })
    }

    /// Starts a process and greets it. Returns the conversation and the answer to `hello`.
    pub(super) fn start(&self, may_spin: bool) -> Result<(Conversation, Answer)> {
        Conversation::open(&self.launch, may_spin, self.first_chatter.clone(), &self.cancel)
    }
}

/// Gives an absolute path to each argument that names a file. A program runs in its own folder, where a path that was
/// typed for the current folder would lead nowhere.
fn find_argument_files(referee: &mut Bot) -> Result<()> {
    let (Spec::File(path) | Spec::Folder(path)) = &referee.spec else { return Ok(()) };
    let path = resolve(path);
    let own_folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
    for argument in &mut referee.arguments {
        let (option, name) = spec::split_option(argument);
        let [here, beside] = [PathBuf::from(name), own_folder.join(name)]
            .map(|path| spec::is_meant_as_path(name, &path).then(|| resolve(&path)));
        if let (Some(here), Some(beside)) = (&here, &beside)
            && here != beside
        {
            invalid!(
                "the referee's argument {name} could be {} or {}; write its full path",
                here.display(),
                beside.display()
            );
        }
        if let Some(found) = here.or(beside) {
            *argument = format!("{option}{}", found.display());
        }
    }
    Ok(())
}
