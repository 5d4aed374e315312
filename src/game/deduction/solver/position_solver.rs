//! Solves single positions for the coach.

use super::node::{IMPOSSIBLE, Node, UNLIMITED};
use super::search::Search;
use super::shared::Solver;
use crate::game::deduction::Clue;

/// Solves one position after another, each of which must have a turn left. No method finds anything once the work
/// budget is spent.
pub struct PositionSolver<'a> {
    search: Search<'a>,
}

impl<'a> PositionSolver<'a> {
    pub fn new(solver: &'a Solver<'a>) -> Self {
        Self { search: Search::new(solver) }
    }

    /// Returns an optimal guess and its cost. `candidates` must be the codes that fit `history`.
    pub fn best(&mut self, candidates: &[u32], history: &[Clue]) -> Option<(u32, u32)> {
        let symmetry = self.search.solver.space.symmetry_after(history);
        let best = self.search.with_own_table(self.node(candidates, history), &mut |search, node| {
            let (guess, cost) = search.best(node, symmetry.as_deref())?;
            Ok((node.table.number(guess), cost))
        });
        best.ok()
    }

    /// Returns the cost of a guess with optimal play after it.
    pub fn cost_of(&mut self, candidates: &[u32], history: &[Clue], guess: u32) -> Option<u32> {
        let symmetry = self.search.solver.space.symmetry_after(history);
        self.search.cost_of(self.node(candidates, history), symmetry.as_deref(), guess).ok()
    }

    /// Whether it is proved that no strategy always wins from this position. The solver must not allow losses.
    pub fn may_be_lost(&mut self, candidates: &[u32], history: &[Clue]) -> bool {
        let symmetry = self.search.solver.space.symmetry_after(history);
        let node = self.node(candidates, history);
        node.turns != UNLIMITED
            && self.search.cost(node, symmetry.as_deref(), IMPOSSIBLE).is_ok_and(|cost| cost >= IMPOSSIBLE)
    }

    fn node<'n>(&self, candidates: &'n [u32], history: &[Clue]) -> Node<'n>
    where
        'a: 'n,
    {
        let Solver { space, table, .. } = self.search.solver;
        let turns = space.puzzle.max_turns() - history.len() as u32;
        Node {
            table,
            candidates,
            demands: space.demands_after(history),
            turns: if turns as usize > candidates.len() { UNLIMITED } else { turns },
            depth: history.len() as u32,
        }
    }
}
