//! One game between a run's bots and a guest, such as a person.

use std::sync::Arc;

use super::referee::Fixture;
use super::{Played, Referee, Run};
use crate::games::Playable;
use crate::player::{Entrant, Observer, Player, PlayerFactory, RunBudget, Start};
use crate::util::error::Result;

/// The opponents for a single game against a guest player. They have been built, but not started.
pub struct GuestGame<'a, G: Playable> {
    game: &'a G,
    run: &'a Run,
    opponents: Vec<Entrant>,
    factories: Vec<PlayerFactory<G>>,
}

impl<'a, G: Playable> GuestGame<'a, G> {
    pub fn build(game: &'a G, run: &'a Run, observer: Arc<dyn Observer>) -> Result<Self> {
        let settings = run.settings(observer);
        let entered = run.bots.iter().map(|bot| PlayerFactory::enter(game, bot, &settings));
        let (mut opponents, factories): (Vec<_>, Vec<_>) = entered.collect::<Result<_>>()?;
        run.build(&mut opponents)?;
        Ok(Self { game, run, opponents, factories })
    }

    /// Plays game 1 with the `guest` in the given `seat`. The guest is started only after all its opponents have
    /// started.
    pub fn play(&self, guest: &mut dyn Player<G>, name: &str, seat: usize) -> Result<Played> {
        let header = &self.run.header;
        let referee = Referee::for_run(self.game, header);
        let mut names = header.bots.clone();
        names.insert(seat, name.into());

        let budget = header.limits.run_time().map(RunBudget::new);
        let mut opponents = Vec::new();
        let other_seats = (0..referee.seats()).filter(|&other| other != seat);
        for ((entrant, factory), other_seat) in self.opponents.iter().zip(&self.factories).zip(other_seats) {
            match factory.start(self.game, entrant, budget.as_ref())? {
                Start::Ready(seated) => opponents.push(seated),
                Start::NotNow => unreachable!("only one copy is started"),
                Start::Never(failure) => {
                    return Ok(referee.forfeit(Fixture::lone(1, names.into()), vec![(other_seat, *failure)]));
                }
            }
        }
        if let Err(failure) = guest.start()? {
            return Ok(referee.forfeit(Fixture::lone(1, names.into()), vec![(seat, *failure)]));
        }
        let mut players: Vec<&mut dyn Player<G>> =
            opponents.iter_mut().map(|seated| &mut *seated.player as _).collect();
        players.insert(seat, &mut *guest);
        let played = referee.play_one(&mut players, 1, names.into());
        for opponent in &mut opponents {
            opponent.player.finish()?;
        }
        played
    }
}
