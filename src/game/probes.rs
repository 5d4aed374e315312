//! What `keeper check` tries a bot with.

use super::Game;

/// A game's unusual rules and positions.
pub trait Probes: Game {
    /// Small enough for any strategy, and unlike the default in every option.
    fn other_rules() -> Vec<Self>;

    /// Positions whose turn lines are as long as they get, the shortest first.
    fn longest(&self) -> Vec<(Self, Self::State)>;
}
