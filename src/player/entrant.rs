//! A bot that has been entered in a run, and from which each worker makes a player.

use std::sync::{Arc, Mutex};

use super::builtin::BuiltinPlayer;
use super::logs::Log;
use super::pipe::{Origin, PipePlayer};
use super::{Answer, BotContext, Failure, Player, RunSettings, build};
use crate::game::builtins::{MemoryUse, Strategy};
use crate::games::Playable;
use crate::process::os::OwnPipes;
use crate::protocol::FaultKind;
use crate::submission::Program;
use crate::submission::spec::{Bot, Spec};
use crate::util::error::Result;
use crate::util::{lock, text};

enum Source<G: Playable> {
    Builtin(Box<dyn Strategy<G>>),
    Unbuilt(Bot),
    Program(Program),
    Broken(Box<Failure>),
    Own(OwnPipes),
}

/// One of a run's bots, from before its build to the end of its last game.
pub struct Entrant<G: Playable> {
    source: Source<G>,
    context: BotContext,
    /// The first attempt to start decides whether the bot is `no_start`.
    first_start: Mutex<Option<Answer<()>>>,
}

impl<G: Playable> Entrant<G> {
    /// Refuses a built-in that cannot play this game. Nothing is built or run yet.
    pub fn new(game: &G, bot: &Bot, run: &RunSettings) -> Result<Self> {
        let source = match &bot.spec {
            Spec::Builtin(name) => Source::Builtin(game.builtin(name)?),
            Spec::Strategy(path) => match game.load_strategy(path)? {
                Ok(strategy) => Source::Builtin(strategy),
                Err(damage) => Source::Broken(Failure::new(
                    FaultKind::NoStart,
                    "the file is not a whole strategy",
                    vec![text::excerpt(damage)],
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
        Self { source, context: BotContext::new(name, run), first_start: Mutex::default() }
    }

    pub fn log_to(&mut self, log: Arc<Log>) {
        self.context.log = Some(log);
    }

    /// Compiles the bot if it needs that.
    pub fn build(&mut self, game: &G) -> Result<()> {
        if let Source::Unbuilt(bot) = &self.source {
            self.source = match build(game, bot, &self.context)? {
                Ok(program) => Source::Program(program),
                Err(failure) => Source::Broken(failure),
            };
        }
        if let Source::Broken(failure) = &self.source {
            self.context.log_no_start(failure);
        }
        Ok(())
    }

    /// A player that is ready for its first turn, or the reason why the bot forfeits all its games.
    pub fn player<'a>(&'a self, game: &'a G) -> Result<Answer<Box<dyn Player<G> + 'a>>> {
        if let Some(Err(failure)) = &*lock(&self.first_start) {
            return Ok(Err(failure.clone()));
        }
        let mut player: Box<dyn Player<G>> = match &self.source {
            Source::Builtin(strategy) => Box::new(BuiltinPlayer::new(game, &**strategy, &self.context)),
            Source::Program(program) => {
                Box::new(PipePlayer::new(game, Origin::Program(program), &self.context))
            }
            Source::Own(pipes) => Box::new(PipePlayer::new(game, Origin::Own(pipes), &self.context)),
            Source::Broken(failure) => return Ok(Err(failure.clone())),
            Source::Unbuilt(_) => unreachable!("entrants are built before they play"),
        };
        // A later start that fails is tried again at the first turn, and then costs only that game.
        let started = player.start()?;
        let decide = || started.inspect_err(|failure| self.context.log_no_start(failure));
        Ok(lock(&self.first_start).get_or_insert_with(decide).clone().map(|()| player))
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.source, Source::Builtin(_))
    }

    pub fn memory_use(&self) -> Option<MemoryUse> {
        if let Source::Builtin(strategy) = &self.source { strategy.memory_use() } else { None }
    }
}
