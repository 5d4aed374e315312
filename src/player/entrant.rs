//! A bot that has been entered in a run, and from which each worker makes a player.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use super::ask_once::{Answers, Remembering};
use super::builtin::BuiltinPlayer;
use super::logs::Log;
use super::pipe::{Origin, PipePlayer};
use super::{Answer, BotContext, Failure, Notice, Player, RunBudget, RunSettings, Topic, Usage, build};
use crate::game::builtins::Strategy;
use crate::games::Playable;
use crate::process::os::OwnPipes;
use crate::protocol::FaultKind;
use crate::submission::Program;
use crate::submission::listing::name_of;
use crate::submission::spec::{Bot, Spec};
use crate::util::error::Result;
use crate::util::problem::Problem;
use crate::util::{lock, text};

enum Source<G: Playable> {
    Builtin(Box<dyn Strategy<G>>),
    Unbuilt(Bot),
    Program(Box<Program>),
    Broken(Box<Failure>),
    Own(OwnPipes),
}

/// One of a run's bots, from before its build to the end of its last game.
pub struct Entrant<G: Playable> {
    source: Source<G>,
    context: BotContext,
    answers: Answers<G::Move>,
    /// The first attempt to start decides whether the bot is `no_start`.
    first_start: Mutex<Option<Answer<()>>>,
    /// How many are running.
    copies: AtomicUsize,
    /// Whether it has shown that it cannot run twice, as a bot with a lock file cannot.
    runs_alone: AtomicBool,
}

/// What came of starting a copy of a bot.
pub enum Start<'a, G: Playable> {
    Ready(Seated<'a, G>),
    /// The bot forfeits all its games.
    Never(Box<Failure>),
    /// Not while another copy runs.
    NotNow,
}

/// A running copy of a bot.
pub struct Seated<'a, G: Playable> {
    pub player: Box<dyn Player<G> + 'a>,
    /// It is dropped second, when the player's process has ended.
    _counted: Counted<'a>,
}

struct Counted<'a>(&'a AtomicUsize);

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

impl<G: Playable> Entrant<G> {
    /// Refuses a built-in that cannot play this game. Nothing is built or run yet.
    pub fn new(game: &G, bot: &Bot, run: &RunSettings) -> Result<Self> {
        let source = match &bot.spec {
            Spec::Builtin(name) => Source::Builtin(game.builtin(name)?),
            Spec::Strategy(path) => match game.load_strategy(path)? {
                Ok(strategy) => {
                    run.observer.notice(&bot.name, Notice::Chosen(&name_of(path)));
                    Source::Builtin(strategy)
                }
                Err(damage) => Source::Broken(Failure::new(
                    FaultKind::NoStart,
                    Problem::new("the file is not a whole strategy").with_evidence([text::excerpt(damage)]),
                )),
            },
            _ => Source::Unbuilt(bot.clone()),
        };
        Ok(Self::with(source, &bot.name, run))
    }

    /// The bot at the other end of the keeper's own stdin and stdout.
    pub fn served(name: &str, pipes: OwnPipes, run: &RunSettings) -> Self {
        Self::with(Source::Own(pipes), name, run)
    }

    #[cfg(test)]
    pub fn of_strategy(strategy: Box<dyn Strategy<G>>, run: &RunSettings) -> Self {
        Self::with(Source::Builtin(strategy), "strategy", run)
    }

    fn with(source: Source<G>, name: &str, run: &RunSettings) -> Self {
        Self {
            source,
            context: BotContext::new(name, run),
            answers: Answers::default(),
            first_start: Mutex::default(),
            copies: 0.into(),
            runs_alone: false.into(),
        }
    }

    pub fn log_to(&mut self, log: Arc<Log>) {
        self.context.log = Some(log);
    }

    /// Compiles the bot if it needs that.
    pub fn build(&mut self, game: &G) -> Result<()> {
        if let Source::Unbuilt(bot) = &self.source {
            self.source = match build(game, bot, &self.context)? {
                Ok(program) => Source::Program(program.into()),
                Err(failure) => Source::Broken(failure),
            };
        }
        if let Source::Broken(failure) = &self.source {
            self.context.log_no_start(failure);
        }
        Ok(())
    }

    /// Starts a copy of the bot. Its time is drawn from the `budget`, if there is one.
    pub fn start<'a>(&'a self, game: &'a G, budget: Option<&'a RunBudget>) -> Result<Start<'a, G>> {
        let mut player: Box<dyn Player<G>> = match &self.source {
            Source::Builtin(strategy) => Box::new(BuiltinPlayer::new(game, &**strategy, &self.context)),
            Source::Program(program) => {
                Box::new(PipePlayer::new(game, Origin::Program(program), &self.context, budget))
            }
            Source::Own(pipes) => Box::new(PipePlayer::new(game, Origin::Own(pipes), &self.context, budget)),
            Source::Broken(failure) => return Ok(Start::Never(failure.clone())),
            Source::Unbuilt(_) => unreachable!("entrants are built before they play"),
        };
        if let RunSettings { ask_once: Some(terms), cancel, .. } = &self.context.run {
            player = Box::new(Remembering::new(player, terms, &self.answers, cancel));
        }
        // No other copy starts before the first has decided.
        let mut first_start = lock(&self.first_start);
        if let Some(Err(failure)) = &*first_start {
            return Ok(Start::Never(failure.clone()));
        }
        let had_company = self.copies.fetch_add(1, SeqCst) > 0;
        let counted = Counted(&self.copies);
        if first_start.is_none() {
            if let Some(failure) = no_start(player.start()?) {
                self.context.log_no_start(&failure);
                *first_start = Some(Err(failure.clone()));
                return Ok(Start::Never(failure));
            }
            *first_start = Some(Ok(()));
            return Ok(Start::Ready(Seated { player, _counted: counted }));
        }
        drop(first_start);

        if had_company && self.runs_alone.load(SeqCst) {
            return Ok(Start::NotNow);
        }
        // A later start that fails with no other copy is tried again at the first turn, and then costs that game.
        if let Some(failure) = no_start(player.start()?)
            && (had_company || self.copies.load(SeqCst) > 1)
        {
            self.runs_alone.store(true, SeqCst);
            let lead =
                format!("a second copy could not start, so one plays at a time: {}", failure.problem.message);
            self.context.warn(Topic::OneCopy, failure.problem.with_message(lead));
            return Ok(Start::NotNow);
        }
        Ok(Start::Ready(Seated { player, _counted: counted }))
    }

    pub fn is_running(&self) -> bool {
        self.copies.load(SeqCst) > 0
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.source, Source::Builtin(_))
    }

    /// Of the copies that have ended.
    pub fn usage(&self) -> Usage {
        let positions =
            if let Source::Builtin(strategy) = &self.source { strategy.memory_use() } else { None };
        Usage {
            positions,
            time_on_repeats: lock(&self.context.repeats).time_wasted(),
            ..*lock(&self.context.usage)
        }
    }
}

/// A start that went past a limit is tried again at the first turn, and that gets the fault.
fn no_start(started: Answer<()>) -> Option<Box<Failure>> {
    started.err().filter(|failure| failure.kind == FaultKind::NoStart)
}
