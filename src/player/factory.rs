//! Makes players for one game from a run's bots. Each worker gets a player of its own.

use super::ask_once::{Answers, AskOncePlayer};
use super::builtin::BuiltinPlayer;
use super::by_seat::BySeat;
use super::entrant::{RunningCopy, Source};
use super::pipe::{PipePlayer, PipeSource};
use super::{Entrant, Failure, Notice, Player, RunBudget, RunSettings, Start};
use crate::game::builtins::{MemoryUse, Strategy};
use crate::games::Playable;
use crate::process::os::OwnPipes;
use crate::protocol::FaultKind;
use crate::submission::listing::name_of;
use crate::submission::spec::{Bot, Spec};
use crate::util::error::Result;
use crate::util::problem::Problem;
use crate::util::text;

/// The part of a run's bot that depends on the game. The bot's [`Entrant`] holds everything else.
pub struct PlayerFactory<G: Playable> {
    /// Present for a built-in bot or a strategy file.
    strategy: Option<Box<dyn Strategy<G>>>,
    /// The bot's earlier answers, under `--ask-once`.
    answers: Answers<G::Move>,
}

/// A running copy of a bot.
pub struct Seated<'a, G: Playable> {
    pub player: Box<dyn Player<G> + 'a>,
    /// Fields are dropped in order, so the copy is counted until the player's process has ended.
    _copy: RunningCopy<'a>,
}

impl<G: Playable> PlayerFactory<G> {
    /// Enters a bot in a run, without building or starting it. Refuses a built-in bot that cannot play this game.
    pub fn enter(game: &G, bot: &Bot, run: &RunSettings) -> Result<(Entrant, Self)> {
        let (source, strategy) = match &bot.spec {
            Spec::Builtin(name) => (Source::Builtin, Some(G::BUILTINS.strategy(game, name)?)),
            Spec::Strategy(path) => match G::BUILTINS.load(game, path)? {
                Ok(strategy) => {
                    run.observer.notice(&bot.name, Notice::Chosen(&name_of(path)));
                    (Source::Builtin, Some(strategy))
                }
                Err(damage) => {
                    let problem = Problem::new("the file is not a whole strategy")
                        .with_evidence([text::excerpt(damage)]);
                    (Source::Broken(Failure::new(FaultKind::NoStart, problem)), None)
                }
            },
            _ => (Source::Unbuilt(bot.clone().into()), None),
        };
        Ok((Entrant::new(source, &bot.name, run), Self { strategy, answers: Answers::default() }))
    }

    /// Enters the bot at the other end of the keeper's own stdin and stdout.
    pub fn enter_served(name: &str, pipes: OwnPipes, run: &RunSettings) -> (Entrant, Self) {
        (Entrant::new(Source::Served(pipes), name, run), Self { strategy: None, answers: Answers::default() })
    }

    #[cfg(test)]
    pub fn enter_strategy(strategy: Box<dyn Strategy<G>>, run: &RunSettings) -> (Entrant, Self) {
        let factory = Self { strategy: Some(strategy), answers: Answers::default() };
        (Entrant::new(Source::Builtin, "strategy", run), factory)
    }

    /// Starts a copy of the bot. The copy's time is drawn from the `budget`, if there is one.
    pub fn start<'a>(
        &'a self,
        game: &'a G,
        entrant: &'a Entrant,
        budget: Option<&'a RunBudget>,
    ) -> Result<Start<Seated<'a, G>>> {
        let context = &entrant.context;
        let mut player: Box<dyn Player<G>> = match (&self.strategy, &entrant.source) {
            (Some(strategy), _) => Box::new(BuiltinPlayer::new(game, &**strategy, context)),
            (_, Source::Program(program)) => {
                let player = || PipePlayer::new(game, PipeSource::Program(program), context, budget);
                // Two unconfined processes could share what they know through a file, or clash over one.
                let profile = game.profile();
                match profile.is_duel() && profile.has_secrets && program.launch.sandbox.is_some() {
                    true => Box::new(BySeat::new([player(), player()])),
                    false => Box::new(player()),
                }
            }
            (_, Source::Served(pipes)) => {
                Box::new(PipePlayer::new(game, PipeSource::Own(pipes), context, budget))
            }
            (_, Source::Broken(failure)) => return Ok(Start::Never(failure.clone())),
            (_, Source::Builtin | Source::Unbuilt(_)) => {
                unreachable!("a bot has a strategy, or has been built")
            }
        };
        if let RunSettings { ask_once: Some(ask_once), cancel, .. } = &context.run {
            let may_reuse = self.strategy.as_ref().is_none_or(|strategy| strategy.sees_only_what_bots_do());
            let ask_once = if may_reuse { ask_once.clone() } else { ask_once.without_reuse() };
            player = Box::new(AskOncePlayer::new(player, ask_once, &self.answers, cancel));
        }
        Ok(match entrant.admit(&mut || player.start())? {
            Start::Ready(copy) => Start::Ready(Seated { player, _copy: copy }),
            Start::Never(failure) => Start::Never(failure),
            Start::NotNow => Start::NotNow,
        })
    }

    /// Reports how well a built-in bot's cache of positions has worked, if the bot has a cache.
    pub fn memory_use(&self) -> Option<MemoryUse> {
        self.strategy.as_ref()?.memory_use()
    }
}
