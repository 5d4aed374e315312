//! An optional part of a game: the unusual rules and positions that `keeper check` tries a bot with.

use super::Game;

/// A game's unusual rules and positions. `keeper check` skips a step for which the list is empty.
pub trait Probes<G: Game> {
    /// Lists rules that differ from the default in every option, and are small enough for any strategy.
    fn other_rules(&self) -> Vec<G> {
        Vec::new()
    }

    /// Lists positions whose `turn` lines are as long as they can get, each with its rules. The shortest comes first.
    fn longest(&self, _rules: &G) -> Vec<(G, G::State)> {
        Vec::new()
    }
}

/// The default, which has nothing to try.
pub struct NoProbes;

impl<G: Game> Probes<G> for NoProbes {}
