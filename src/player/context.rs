//! The surroundings in which a bot is built and plays.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::logs::Log;
use super::{Answer, Failure, Limits, Notice, Observer, Topic};
use crate::process::StderrSink;
use crate::submission::spec::{Bot, Spec};
use crate::submission::{self, Builder, Program};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::text;

/// What all the bots of a run have in common.
#[derive(Clone)]
pub struct RunSettings {
    pub limits: Limits,
    /// Whether each game gets new processes.
    pub fresh: bool,
    pub build_time: Option<Duration>,
    /// Whether a core is free for waiting on a quick bot without sleeping.
    pub may_spin: bool,
    /// Files that a sandboxed bot must not read, wherever they are, as absolute paths without links.
    pub confidential: Arc<[PathBuf]>,
    pub observer: Arc<dyn Observer>,
    pub cancel: Cancel,
}

/// What all of one bot's processes share: its name, its log and the run's settings.
#[derive(Clone)]
pub struct BotContext {
    name: Arc<str>,
    pub run: RunSettings,
    pub is_tracing: bool,
    pub log: Option<Arc<Log>>,
}

impl BotContext {
    pub fn new(name: &str, run: &RunSettings) -> Self {
        Self { name: name.into(), run: run.clone(), is_tracing: run.observer.is_tracing(), log: None }
    }

    pub fn untraced(&self) -> Self {
        Self { is_tracing: false, ..self.clone() }
    }

    pub fn notice(&self, notice: Notice) {
        self.run.observer.notice(&self.name, notice);
    }

    pub fn warn(&self, topic: Topic, lines: Vec<String>) {
        self.notice(Notice::Warning { topic, lines });
    }

    /// Builds the bot if it needs that. `rivals` are hidden from it in a sandbox.
    pub fn prepare(&self, spec: &Spec, rivals: &[Bot]) -> Result<Answer<Program>> {
        let RunSettings { limits, build_time, confidential, cancel, .. } = &self.run;
        let builder = Builder {
            build_time: *build_time,
            sandbox: limits.sandbox.then(|| submission::sandbox_for(spec, rivals, confidential)),
            confidential,
            cancel,
            on_build: &|| self.notice(Notice::Building),
        };
        match builder.prepare(spec) {
            Ok(mut program) => {
                program.launch.memory = limits.memory;
                Ok(Ok(program))
            }
            Err(error) => Ok(Err(Failure::of_build(error)?)),
        }
    }

    /// Takes a process's stderr to the trace and to the log.
    pub(super) fn stderr_sink(&self) -> StderrSink {
        let context = self.clone();
        Box::new(move |game, bytes| {
            if context.is_tracing {
                context.notice(Notice::Logged(bytes));
            }
            if let Some(log) = &context.log
                && let Err(error) = log.append(game, bytes)
            {
                let problem = format!("its log is incomplete: cannot write {}: {error}", log.path.display());
                context.warn(Topic::Log, vec![text::printable(&problem).into()]);
            }
        })
    }
}
