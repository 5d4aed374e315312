//! The player for built-in bots and strategy files.

use std::collections::VecDeque;
use std::time::Instant;

use super::{Answer, BotContext, Failure, MoveTimes, Notice, Player, TimedMove};
use crate::game::MoveError;
use crate::game::builtins::Strategy;
use crate::game::wire::Wire;
use crate::protocol::Turn;
use crate::protocol::wire::{self, Ending};
use crate::util::error::Result;
use crate::util::lock;

/// A player whose strategy runs inside the keeper's own process, with no time limit.
pub struct BuiltinPlayer<'a, G: Wire> {
    game: &'a G,
    strategy: &'a dyn Strategy<G>,
    context: &'a BotContext,
    answers: VecDeque<Result<G::Move, MoveError>>,
    times: MoveTimes,
}

impl<'a, G: Wire> BuiltinPlayer<'a, G> {
    pub fn new(game: &'a G, strategy: &'a dyn Strategy<G>, context: &'a BotContext) -> Self {
        Self { game, strategy, context, answers: VecDeque::new(), times: MoveTimes::default() }
    }

    /// Under `--trace`, shows the line that would have been sent or received if this player were a process.
    fn trace(&self, direction: fn(&[u8]) -> Notice, write: impl FnOnce(&mut Vec<u8>)) {
        if self.context.is_tracing {
            let mut line = Vec::new();
            write(&mut line);
            self.context.notice(direction(&line));
        }
    }
}

impl<G: Wire> Player<G> for BuiltinPlayer<'_, G> {
    fn send(&mut self, turn: &Turn<&G::View>) {
        self.trace(|line| Notice::Sent(line), |line| wire::write_turn::<G>(turn, line));
        let started = Instant::now();
        let choice = self.strategy.choose(turn.view, turn.seed);
        self.times.add(TimedMove { time: started.elapsed(), id: turn.id, turn: turn.turn });
        if let Some(choice) = &choice {
            self.trace(|line| Notice::Received(line), |line| wire::write_json(&turn.reply(choice), line));
        }
        self.answers.push_back(choice.ok_or_else(|| self.strategy.why_no_move(turn.view)));
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        Failure::of_move(self.answers.pop_front().expect("recv follows send"))
    }

    fn end(&mut self, ending: &Ending<G>) {
        self.trace(|line| Notice::Sent(line), |line| wire::write_end(self.game, ending, line));
    }

    fn abandon_games(&mut self) -> Result<()> {
        self.answers.clear();
        Ok(())
    }
}

impl<G: Wire> Drop for BuiltinPlayer<'_, G> {
    fn drop(&mut self) {
        lock(&self.context.usage).times.merge(self.times);
    }
}
