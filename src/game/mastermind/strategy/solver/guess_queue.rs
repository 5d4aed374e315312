//! The queue of guesses for one position, which several threads can work through together.

use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::node::Node;
use crate::game::mastermind::strategy::lanes::Block;
use crate::game::mastermind::strategy::symmetry::Symmetry;

/// The guesses to try in one position, and the best cost found so far.
pub struct GuessQueue<'a> {
    pub node: Node<'a>,
    pub symmetry: &'a Symmetry,
    /// For each candidate, its feedback with every code.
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
