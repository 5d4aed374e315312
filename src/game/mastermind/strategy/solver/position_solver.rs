//! Solves single positions for the coach.

use super::node::{Node, UNLIMITED};
use super::search::Search;
use super::shared::Solver;
use crate::game::mastermind::Clue;
use crate::game::mastermind::strategy::space::Space;
use crate::game::mastermind::strategy::symmetry::Symmetry;

/// Solves one position after another, ignoring the turn limit. Each method returns `None` once the work budget is
/// spent.
pub struct PositionSolver<'a> {
    space: &'a Space,
    search: Search<'a>,
}

impl<'a> PositionSolver<'a> {
    pub fn new(solver: &'a Solver<'a>) -> Self {
        Self { space: solver.space, search: Search::new(solver) }
    }

    /// Returns an optimal guess and its cost. `candidates` must be the codes that fit `history`.
    pub fn best(&mut self, candidates: &[u32], history: &[Clue]) -> Option<(u32, u32)> {
        let node = Node { candidates, turns: UNLIMITED, depth: history.len() };
        self.search.best(node, &Symmetry::of(self.space, history)).ok()
    }

    /// Returns the cost of a guess with optimal play after it.
    pub fn cost_of(&mut self, candidates: &[u32], history: &[Clue], guess: u32) -> Option<u32> {
        let node = Node { candidates, turns: UNLIMITED, depth: history.len() };
        self.search.cost_of(node, &Symmetry::of(self.space, history), guess).ok()
    }
}
