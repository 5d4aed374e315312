//! The [`Player`] trait, through which the referee asks for moves.

use super::{Answer, Failure};
use crate::game::Game;
use crate::protocol::Turn;
use crate::protocol::wire::Ending;
use crate::util::error::Result;

/// One side of a game: a process, a built-in bot, the keeper's own pipes, a person or a recorded game.
///
/// A method returns `Err` only if the keeper itself fails. A bot's failure is an [`Answer`] inside `Ok`.
pub trait Player<G: Game> {
    /// Gets ready to play. Called once, before the first turn.
    fn start(&mut self) -> Result<Answer<()>> {
        Ok(Ok(()))
    }

    /// Queues a turn for the player, without waiting for an answer.
    fn send(&mut self, turn: &Turn<&G::View>);

    /// Waits for the answer to the oldest unanswered turn.
    fn recv(&mut self) -> Result<Answer<G::Move>>;

    /// Tells the player that its last move was legal and has been played.
    fn move_was_legal(&mut self) {}

    /// Tells the player how one of its games ended.
    fn end(&mut self, _ending: &Ending<G>) {}

    /// Shuts the player down after its last game, and gives its process time to exit.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// If the player can play no more games, as when its `--run-time` is used up, returns the failure for each game
    /// left.
    fn retirement(&self) -> Option<Box<Failure>> {
        None
    }

    /// Whether the player gets a new process after a timeout or a crash, so that games can be retried.
    fn can_restart(&self) -> bool {
        false
    }

    /// Makes the player forget its open games, which will be played again from their first turns.
    fn abandon_games(&mut self) -> Result<()> {
        Ok(())
    }

    /// Tells the player of a failure that cost it no game, because it did not recur when the games were replayed one at
    /// a time.
    fn note_unrepeated(&self, _failure: &Failure) {}
}
