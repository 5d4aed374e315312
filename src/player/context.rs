//! The settings and the shared state with which a bot is built and played.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::logs::Log;
use super::repeats::Repeats;
use super::{AskOnce, Failure, Limits, Notice, Observer, SilentObserver, Topic, Usage};
use crate::process::StderrSink;
use crate::submission::Surroundings;
use crate::util::cancel::Cancel;
use crate::util::lock;
use crate::util::problem::Problem;

/// The settings that all the bots of a run share.
#[derive(Clone)]
pub struct RunSettings {
    pub limits: Limits,
    /// Whether each game gets new processes.
    pub fresh: bool,
    pub ask_once: Option<AskOnce>,
    pub build_time: Option<Duration>,
    /// Whether a spare core allows busy-waiting for a quick bot's reply.
    pub may_spin: bool,
    pub surroundings: Arc<Surroundings>,
    pub observer: Arc<dyn Observer>,
    pub cancel: Cancel,
}

/// The state that all of one bot's processes share: the bot's name, log and usage, and the run's settings.
#[derive(Clone)]
pub struct BotContext {
    name: Arc<str>,
    pub run: RunSettings,
    pub is_tracing: bool,
    pub log: Option<Arc<Log>>,
    pub usage: Arc<Mutex<Usage>>,
    pub(super) repeats: Arc<Mutex<Repeats>>,
}

impl BotContext {
    pub fn new(name: &str, run: &RunSettings) -> Self {
        Self {
            name: name.into(),
            run: run.clone(),
            is_tracing: run.observer.is_tracing(),
            log: None,
            usage: Arc::default(),
            repeats: Arc::default(),
        }
    }

    pub fn untraced(&self) -> Self {
        Self { is_tracing: false, ..self.clone() }
    }

    pub fn notice(&self, notice: Notice) {
        self.run.observer.notice(&self.name, notice);
    }

    pub fn warn(&self, topic: Topic, problem: Problem) {
        self.notice(Notice::Warning { topic, problem });
    }

    /// Returns a context for a trial start of the same bot, with no notices, no log and separate usage counts.
    pub(super) fn silenced(&self) -> Self {
        let run = RunSettings { observer: Arc::new(SilentObserver), ..self.run.clone() };
        Self::new(&self.name, &run)
    }

    /// Writes to the bot's log why the bot could not start.
    pub(super) fn log_no_start(&self, failure: &Failure) {
        self.log_note(&failure.kind.to_string(), &failure.problem);
    }

    /// Writes a message from the keeper to the bot's log.
    pub(super) fn log_note(&self, label: &str, problem: &Problem) {
        self.write_log(0, format!("keeper: {label}: {}\n", problem.lines().join("\n    ")).as_bytes());
    }

    fn write_log(&self, game: u32, bytes: &[u8]) {
        if let Some(log) = &self.log
            && let Err(error) = log.append(game, bytes)
        {
            let message = format!("its log is incomplete: cannot write {}: {error}", log.path.display());
            self.warn(Topic::Log, Problem::new(message));
        }
    }

    /// Returns a callback that forwards a process's stderr to the trace and to the log.
    pub(super) fn stderr_sink(&self) -> StderrSink {
        let context = self.clone();
        Box::new(move |game, bytes| {
            if context.is_tracing {
                context.notice(Notice::Logged(bytes));
            }
            lock(&context.usage).wrote_stderr = true;
            context.write_log(game, bytes);
        })
    }
}
