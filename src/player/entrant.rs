//! A bot that has been entered in a run, and from which each worker makes a player.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::builtin::BuiltinPlayer;
use super::launch::{self, Launch};
use super::logs::Log;
use super::os::OwnPipes;
use super::pipe::{Handle, Origin, PipePlayer};
use super::spec::{Bot, Spec};
use super::{Answer, Failure, Limits, Observer, Playable, Player};
use crate::game::builtins::{MemoryUse, Strategy};
use crate::protocol::FaultKind;
use crate::util::error::Result;
use crate::util::{lock, text};

/// What all the bots of a run have in common.
pub struct Venue {
    pub limits: Limits,
    pub fresh: bool,
    pub build_time: Option<Duration>,
    /// Whether a core is free for waiting on a quick bot without sleeping.
    pub may_spin: bool,
    /// Files that a sandboxed bot must not read, wherever they are, as absolute paths without links.
    pub confidential: Vec<PathBuf>,
    pub observer: Arc<dyn Observer>,
}

enum Source<G: Playable> {
    Builtin(Box<dyn Strategy<G>>),
    Unbuilt(Spec),
    Program(Launch),
    Broken(Box<Failure>),
    Own(OwnPipes),
}

pub struct Entrant<G: Playable> {
    source: Source<G>,
    handle: Handle,
    /// The first attempt to start decides whether the bot is `no_start`.
    first_start: Mutex<Option<Answer<()>>>,
}

impl<G: Playable> Entrant<G> {
    /// Refuses a built-in that cannot play this game. Nothing is built or run yet.
    pub fn new(game: &G, bot: &Bot, venue: &Venue) -> Result<Self> {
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
            program => Source::Unbuilt(program.clone()),
        };
        Ok(Self::with(source, &bot.name, venue))
    }

    /// The bot at the other end of the keeper's own stdin and stdout.
    pub fn served(name: &str, pipes: OwnPipes, venue: &Venue) -> Self {
        Self::with(Source::Own(pipes), name, venue)
    }

    fn with(source: Source<G>, name: &str, venue: &Venue) -> Self {
        Self { source, handle: Handle::new(name, venue), first_start: Mutex::default() }
    }

    pub fn log_to(&mut self, log: Arc<Log>) {
        self.handle.log = Some(log);
    }

    /// Compiles the bot if it needs that. `rivals` are hidden from it in a sandbox.
    pub fn build(&mut self, venue: &Venue, rivals: &[Bot]) -> Result<()> {
        if let Source::Unbuilt(spec) = &self.source {
            self.source = match launch::prepare(spec, &self.handle, venue, rivals)? {
                Ok(launch) => Source::Program(launch),
                Err(failure) => Source::Broken(failure),
            };
        }
        Ok(())
    }

    /// A player that is ready for its first turn, or the reason why the bot forfeits all its games.
    pub fn player<'a>(&'a self, game: &'a G) -> Result<Answer<Box<dyn Player<G> + 'a>>> {
        if let Some(Err(failure)) = &*lock(&self.first_start) {
            return Ok(Err(failure.clone()));
        }
        let mut player: Box<dyn Player<G>> = match &self.source {
            Source::Builtin(strategy) => Box::new(BuiltinPlayer::new(game, &**strategy, &self.handle)),
            Source::Program(launch) => Box::new(PipePlayer::new(game, Origin::Launch(launch), &self.handle)),
            Source::Own(pipes) => Box::new(PipePlayer::new(game, Origin::Own(pipes), &self.handle)),
            Source::Broken(failure) => return Ok(Err(failure.clone())),
            Source::Unbuilt(_) => unreachable!("entrants are built before they play"),
        };
        // A later start that fails is tried again at the first turn, and then costs only that game.
        let started = player.start()?;
        Ok(lock(&self.first_start).get_or_insert(started).clone().map(|()| player))
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.source, Source::Builtin(_))
    }

    pub fn memory_use(&self) -> Option<MemoryUse> {
        if let Source::Builtin(strategy) = &self.source { strategy.memory_use() } else { None }
    }
}
