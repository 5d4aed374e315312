use super::{Answer, Failure};
use crate::game::Game;
use crate::protocol::Turn;
use crate::protocol::wire::Ending;
use crate::util::error::Result;

/// One side of a game: a process, a built-in, the keeper's own pipes, a person or a record.
///
/// `Err` is the keeper's own failure. What the bot does wrong is an [`Answer`] inside `Ok`.
pub trait Player<G: Game> {
    /// Gets ready to play. Called once, before the first turn.
    fn start(&mut self) -> Result<Answer<()>> {
        Ok(Ok(()))
    }

    /// Hands over a turn, without waiting for the player.
    fn send(&mut self, turn: &Turn<&G::View>);

    /// Waits for the answer to the oldest turn that has none yet.
    fn recv(&mut self) -> Result<Answer<G::Move>>;

    /// Hears that its last answer was played.
    fn move_was_legal(&mut self) {}

    /// Tells it how one of its games ended.
    fn end(&mut self, _ending: &Ending<G>) {}

    /// Lets the player leave in good order.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Why it forfeits every game from now on, if it does.
    fn retirement(&self) -> Option<Box<Failure>> {
        None
    }

    /// Whether it gets a new process after a timeout or a crash, so that games can be tried again.
    fn can_restart(&self) -> bool {
        false
    }

    /// Forgets its open games, which will be played again from their first turns.
    fn abandon_games(&mut self) -> Result<()> {
        Ok(())
    }

    /// Hears of a failure that cost no game, since it did not come again when they were played alone.
    fn note_unrepeated(&self, _failure: &Failure) {}
}
