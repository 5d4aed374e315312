//! The queue of guesses for one position, which several threads can work through together.

use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::node::{IMPOSSIBLE, Node};
use crate::game::deduction::kernel::Symmetry;
use crate::game::deduction::lanes::Block;

/// The guesses to try in one position, and the best cost found so far.
pub struct GuessQueue<'a> {
    pub node: Node<'a>,
    pub symmetry: Option<&'a dyn Symmetry>,
    /// For each candidate, the feedback that every guess gets from it.
    pub rows: Vec<&'a [Block]>,
    /// `(bound, guess)` pairs, where the bound is the least that the guess can cost. The lowest bound is
    /// first, or in a narrow search the most promising guess.
    pub guesses: Vec<(u32, u32)>,
    /// The index of the first guess that no thread has taken yet.
    pub next: AtomicUsize,
    /// The cost to beat.
    pub best: AtomicU32,
    /// The lowest bound of any guess that was dropped.
    pub least_dropped: AtomicU32,
}

impl<'a> GuessQueue<'a> {
    /// Creates a queue of the `guesses` that might cost less than `limit`.
    pub fn new(
        node: Node<'a>,
        symmetry: Option<&'a dyn Symmetry>,
        rows: Vec<&'a [Block]>,
        guesses: Vec<(u32, u32)>,
        limit: u32,
    ) -> Self {
        Self {
            node,
            symmetry,
            rows,
            guesses,
            next: 0.into(),
            best: limit.into(),
            least_dropped: IMPOSSIBLE.into(),
        }
    }
}
