//! A position of the search.

use super::table::Table;
use crate::game::deduction::Class;
use crate::game::deduction::kernel::{Demands, Key};

/// The cost of a position in which no strategy is sure to find the secret in the turns that are left.
pub const IMPOSSIBLE: u32 = (1 << 22) - 1;

/// The value of [`Node::turns`] when there is no turn limit.
pub const UNLIMITED: u32 = u32::MAX;

/// A position: the codes that could still be the secret, and the turns that are left to find it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// The table that has this position's candidates and guesses.
    pub table: &'a Table<'a>,
    /// The codes that could still be the secret, as indexes in the table in rising order.
    pub candidates: &'a [u32],
    pub demands: Demands,
    /// The number of turns that are left, or `UNLIMITED`.
    pub turns: u32,
    /// The number of guesses made so far.
    pub depth: u32,
}

impl<'a> Node<'a> {
    /// Returns the position one guess later, which has these candidates and demands.
    #[inline]
    pub fn child(self, candidates: &'a [u32], demands: Demands) -> Self {
        // Best play never needs more turns than there are candidates, so a limit that high is no limit.
        let turns = if self.turns as usize > candidates.len() { UNLIMITED } else { self.turns - 1 };
        Self { candidates, demands, turns, depth: self.depth + 1, ..self }
    }

    /// Whether any candidate is a best guess, so that the position's floor is its cost.
    #[inline]
    pub fn is_trivial(self) -> bool {
        self.candidates.len() <= 2 || self.turns <= 1
    }

    /// Returns this position's cache key, which combines the key of its set of candidates with its demands and the turns
    /// that are left.
    #[inline]
    pub fn key(self, set: Key) -> Key {
        let conditions = Key::from(self.demands) << 32 | Key::from(self.turns.wrapping_add(1));
        set.wrapping_add(conditions.wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835).rotate_left(64))
    }

    /// Lists the parts that are left to play after a guess: each part's class, its candidates and its demands.
    pub fn parts_left(self, guess: u32) -> Vec<(Class, Vec<u32>, Demands)> {
        let Self { table, candidates, .. } = self;
        let guess = table.number(guess);
        let numbers: Vec<u32> = candidates.iter().map(|&code| table.number(code)).collect();
        let in_table = |number: &u32| candidates[numbers.partition_point(|other| other < number)];
        let parts = table.space.parts_left(&numbers, guess).into_iter();
        parts
            .map(|(class, part)| {
                (class, part.iter().map(in_table).collect(), table.space.demands(guess, class))
            })
            .collect()
    }
}
