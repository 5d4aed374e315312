//! Gives a bot a separate process for each seat, in a duel that has secrets.
//!
//! Both games of a round have the same deal and the same turn seeds. A process that played both would know in the second
//! game what its opponent was dealt, and which random numbers its opponent gets.

use std::collections::VecDeque;

use super::{Answer, Failure, Player};
use crate::game::{Game, MAX_SEATS};
use crate::protocol::Turn;
use crate::protocol::wire::Ending;
use crate::util::error::Result;

/// Two players of one bot: one for the first game of every round, and one for the second.
pub struct BySeat<P> {
    players: [P; MAX_SEATS],
    /// For each unanswered turn, oldest first, the index of the player that was asked.
    asked: VecDeque<usize>,
}

impl<P> BySeat<P> {
    pub fn new(players: [P; MAX_SEATS]) -> Self {
        Self { players, asked: VecDeque::new() }
    }
}

/// Returns the index of the player for game `id`. A bot has the same seat in all the games of one player.
fn player_for(id: u32) -> usize {
    (id as usize - 1) % MAX_SEATS
}

impl<G: Game, P: Player<G>> Player<G> for BySeat<P> {
    /// Starts only the first player, which shows whether the bot can start. The second starts at its first turn.
    fn start(&mut self) -> Result<Answer<()>> {
        self.players[0].start()
    }

    fn send(&mut self, turn: &Turn<&G::View>) {
        self.asked.push_back(player_for(turn.id));
        self.players[player_for(turn.id)].send(turn);
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        self.players[self.asked.pop_front().expect("recv follows send")].recv()
    }

    fn end(&mut self, ending: &Ending<G>) {
        self.players[player_for(ending.id)].end(ending);
    }

    fn finish(&mut self) -> Result<()> {
        self.players.iter_mut().try_for_each(Player::finish)
    }

    /// Asks only the first player, since both draw on one budget.
    fn retirement(&self) -> Option<Box<Failure>> {
        self.players[0].retirement()
    }

    fn can_restart(&self) -> bool {
        self.players[0].can_restart()
    }

    fn abandon_games(&mut self) -> Result<()> {
        self.asked.clear();
        self.players.iter_mut().try_for_each(Player::abandon_games)
    }

    fn note_unrepeated(&self, failure: &Failure) {
        self.players[0].note_unrepeated(failure);
    }
}
