use super::{Answer, MoveTimes};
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

    /// Tells it how one of its games ended.
    fn end(&mut self, _ending: &Ending<G>) {}

    /// Lets the player leave in good order, and returns how long its moves took.
    fn finish(&mut self) -> Result<MoveTimes> {
        Ok(MoveTimes::default())
    }
}
