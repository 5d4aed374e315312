//! A bot that has been entered in a run: its build, and the count of its running copies. No code here knows the game.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use super::logs::Log;
use super::{Answer, BotContext, Failure, RunSettings, Topic, Usage, build};
use crate::games::Rules;
use crate::process::os::OwnPipes;
use crate::protocol::FaultKind;
use crate::submission::Program;
use crate::submission::spec::Bot;
use crate::util::error::Result;
use crate::util::lock;

/// Where an entrant's moves come from.
pub(super) enum Source {
    /// A strategy inside the keeper.
    Builtin,
    Unbuilt(Box<Bot>),
    Program(Box<Program>),
    /// A bot that cannot start, and the reason.
    Broken(Box<Failure>),
    /// The bot at the other end of the keeper's own stdin and stdout.
    Served(OwnPipes),
}

/// One of a run's bots, from before its build to the end of its last game.
pub struct Entrant {
    pub(super) source: Source,
    pub(super) context: BotContext,
    /// The result of the first try to start the bot, which decides whether the bot is `no_start`.
    first_start: Mutex<Option<Answer<()>>>,
    running_copies: AtomicUsize,
    /// Whether the bot has failed to start beside another copy of itself, as a bot with a lock file does.
    must_run_alone: AtomicBool,
}

/// The result of starting a copy of a bot.
pub enum Start<T> {
    Ready(T),
    /// The bot cannot start, and forfeits all its games.
    Never(Box<Failure>),
    /// The bot cannot start while another copy of it is running.
    NotNow,
}

/// Counts as one of an entrant's running copies until it is dropped.
pub struct RunningCopy<'a>(&'a AtomicUsize);

impl Drop for RunningCopy<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

impl Entrant {
    pub(super) fn new(source: Source, name: &str, run: &RunSettings) -> Self {
        Self {
            source,
            context: BotContext::new(name, run),
            first_start: Mutex::default(),
            running_copies: 0.into(),
            must_run_alone: false.into(),
        }
    }

    pub fn log_to(&mut self, log: Arc<Log>) {
        self.context.log = Some(log);
    }

    /// Builds the bot, if it has not been built yet.
    pub fn build(&mut self, rules: &Rules) -> Result<()> {
        if let Source::Unbuilt(bot) = &self.source {
            self.source = match build(rules, bot, &self.context)? {
                Ok(program) => Source::Program(program.into()),
                Err(failure) => Source::Broken(failure),
            };
        }
        if let Source::Broken(failure) = &self.source {
            self.context.log_no_start(failure);
        }
        Ok(())
    }

    /// Calls `start` to start one more copy of the bot, unless earlier starts have shown that this would fail.
    pub(super) fn admit(
        &self,
        start: &mut dyn FnMut() -> Result<Answer<()>>,
    ) -> Result<Start<RunningCopy<'_>>> {
        // The lock keeps other copies from starting until the first copy has shown whether the bot can start.
        let mut first_start = lock(&self.first_start);
        if let Some(Err(failure)) = &*first_start {
            return Ok(Start::Never(failure.clone()));
        }
        let had_other_copy = self.running_copies.fetch_add(1, SeqCst) > 0;
        let copy = RunningCopy(&self.running_copies);
        if first_start.is_none() {
            if let Some(failure) = no_start(start()?) {
                self.context.log_no_start(&failure);
                *first_start = Some(Err(failure.clone()));
                return Ok(Start::Never(failure));
            }
            *first_start = Some(Ok(()));
            return Ok(Start::Ready(copy));
        }
        drop(first_start);

        if had_other_copy && self.must_run_alone.load(SeqCst) {
            return Ok(Start::NotNow);
        }
        // If a later start fails while no other copy runs, it is tried again at the first turn, and may cost that game.
        if let Some(failure) = no_start(start()?)
            && (had_other_copy || self.running_copies.load(SeqCst) > 1)
        {
            self.must_run_alone.store(true, SeqCst);
            let lead =
                format!("a second copy could not start, so one plays at a time: {}", failure.problem.message);
            self.context.warn(Topic::OneCopy, failure.problem.with_message(lead));
            return Ok(Start::NotNow);
        }
        Ok(Start::Ready(copy))
    }

    pub fn is_running(&self) -> bool {
        self.running_copies.load(SeqCst) > 0
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.source, Source::Builtin)
    }

    /// Returns the time and memory used by the copies that have ended.
    pub fn usage(&self) -> Usage {
        Usage { time_on_repeats: lock(&self.context.repeats).time_wasted(), ..*lock(&self.context.usage) }
    }
}

/// Returns the failure of a start if it is a `no_start`. A start that went past a limit is tried again at the first
/// turn, and that game gets the fault.
fn no_start(started: Answer<()>) -> Option<Box<Failure>> {
    started.err().filter(|failure| failure.kind == FaultKind::NoStart)
}
