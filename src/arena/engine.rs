//! The boundary between a run's workers, which know no game, and the code that is compiled once for each game.

use super::referee::{Fixture, Fixtures, Forfeits, Played, Referee};
use crate::game::builtins::MemoryUse;
use crate::games::{Playable, with_game};
use crate::plan::member_at;
use crate::player::{Answer, Entrant, Failure, Player, PlayerFactory, RunBudget, RunSettings, Seated, Start};
use crate::process::os::OwnPipes;
use crate::record::Header;
use crate::submission::spec::Bot;
use crate::util::error::Result;

/// One of the bots in a lineup.
pub struct Member<'a> {
    /// The bot's index among the header's bots.
    pub bot: usize,
    pub entrant: &'a Entrant,
    /// The bot's `--run-time` in this lineup.
    pub budget: Option<&'a RunBudget>,
}

/// Why a worker stopped playing a lineup.
pub enum LineupEnd<'a> {
    /// The worker has no more games of this lineup to play.
    Done,
    /// No game was played, since this bot cannot start while another copy of it is running.
    Busy(&'a Entrant),
}

/// A run's referee and players, whatever the game.
pub trait Engine: Sync {
    /// Starts the `members`, and plays all the `fixtures` with up to `window` games open at a time.
    fn play_lineup<'a>(
        &self,
        members: &[Member<'a>],
        window: usize,
        fixtures: &mut dyn Fixtures,
    ) -> Result<LineupEnd<'a>>;

    /// Scores a game that is forfeited before its first turn.
    fn forfeit(&self, fixture: Fixture, forfeits: Forfeits) -> Played;

    /// Starts a bot and stops it again. Returns the bot's `no_start`, if it cannot start.
    fn try_start(&self, member: &Member) -> Result<Option<Box<Failure>>>;

    /// Reports how well a built-in bot's cache of positions has worked, if the bot has a cache.
    fn memory_use(&self, bot: usize) -> Option<MemoryUse>;
}

/// Makes an entrant for each of a run's bots, and the engine for the run's game. The `served` bot comes first. Nothing
/// is built or started yet.
pub fn enter(
    header: &Header,
    served: Option<&OwnPipes>,
    bots: &[Bot],
    settings: &RunSettings,
) -> Result<(Vec<Entrant>, Box<dyn Engine>)> {
    with_game!(&header.rules, game => {
        let served = served.map(|pipes| PlayerFactory::enter_served(&header.bots[0], pipes.clone(), settings));
        let mut entered = Vec::from_iter(served);
        for bot in bots {
            entered.push(PlayerFactory::enter(game, bot, settings)?);
        }
        let (entrants, factories) = entered.into_iter().unzip();
        let referee = Referee::for_run(game, header);
        Ok((entrants, Box::new(GameEngine { referee, factories, may_spin: settings.may_spin })))
    })
}

/// The [`Engine`] for one game.
pub struct GameEngine<G: Playable> {
    pub referee: Referee<G>,
    /// A factory for each bot, in the order of the header's bots.
    pub factories: Vec<PlayerFactory<G>>,
    /// Whether a spare core allows busy-waiting for the rules, if another process applies them.
    pub may_spin: bool,
}

impl<G: Playable> GameEngine<G> {
    fn start<'a>(&'a self, member: &Member<'a>) -> Result<Start<Seated<'a, G>>> {
        self.factories[member.bot].start(self.referee.game(), member.entrant, member.budget)
    }

    /// Scores all the `fixtures` as forfeited by the members that have not `started`.
    fn forfeit_all(&self, started: &[Answer<Seated<G>>], fixtures: &mut dyn Fixtures) -> Result<()> {
        while let Some(fixture) = fixtures.next(true)? {
            let mut forfeits = Vec::new();
            for seat in 0..started.len() {
                if let Err(failure) = &started[member_at(seat, fixture.slot.id, started.len())] {
                    forfeits.push((seat, Failure::clone(failure)));
                }
            }
            let _ = fixtures.finished(self.referee.forfeit(fixture, forfeits))?;
        }
        Ok(())
    }
}

impl<G: Playable> Engine for GameEngine<G> {
    fn play_lineup<'a>(
        &self,
        members: &[Member<'a>],
        window: usize,
        fixtures: &mut dyn Fixtures,
    ) -> Result<LineupEnd<'a>> {
        let mut started = Vec::new();
        for member in members {
            match self.start(member)? {
                Start::Ready(seated) => started.push(Ok(seated)),
                Start::Never(failure) => started.push(Err(failure)),
                Start::NotNow => return dismiss(started).map(|()| LineupEnd::Busy(member.entrant)),
            }
        }
        if started.iter().any(Result::is_err) {
            self.forfeit_all(&started, fixtures)?;
            return dismiss(started).map(|()| LineupEnd::Done);
        }
        let mut players: Vec<&mut dyn Player<G>> =
            started.iter_mut().flatten().map(|seated| &mut *seated.player as _).collect();
        let referee = self.referee.for_worker(self.may_spin);
        let has_finished_all = referee.play(&mut players, window, fixtures)?;
        referee.game().finish()?;
        // Players that still have games open are not waited for: dropping them kills their processes.
        if has_finished_all {
            dismiss(started)?;
        }
        Ok(LineupEnd::Done)
    }

    fn forfeit(&self, fixture: Fixture, forfeits: Forfeits) -> Played {
        self.referee.forfeit(fixture, forfeits)
    }

    fn try_start(&self, member: &Member) -> Result<Option<Box<Failure>>> {
        match self.start(member)? {
            Start::Ready(mut seated) => seated.player.finish().map(|()| None),
            Start::Never(failure) => Ok(Some(failure)),
            Start::NotNow => unreachable!("only one copy is started"),
        }
    }

    fn memory_use(&self, bot: usize) -> Option<MemoryUse> {
        self.factories[bot].memory_use()
    }
}

/// Shuts down each player that has started, and gives its process time to exit.
fn dismiss<G: Playable>(started: Vec<Answer<Seated<G>>>) -> Result<()> {
    started.into_iter().flatten().try_for_each(|mut seated| seated.player.finish())
}
