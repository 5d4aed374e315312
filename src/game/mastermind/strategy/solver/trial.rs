//! What the threads that try one position's guesses have in common.

use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::node::Node;
use crate::game::mastermind::strategy::lanes::Block;
use crate::game::mastermind::strategy::symmetry::Symmetry;

/// A position whose guesses are being tried.
pub struct Trial<'a> {
    pub node: Node<'a>,
    pub symmetry: &'a Symmetry,
    /// For each candidate, its feedback with every code.
    pub rows: Vec<&'a [Block]>,
    /// `(bound, guess)` pairs, where the bound is the least that the guess can cost. The lowest bound is
    /// first, or in a narrow search the most promising guess.
    pub guesses: Vec<(u32, u32)>,
    /// The place in `guesses` of the first that no thread has taken.
    pub next: AtomicUsize,
    /// The cost to beat.
    pub best: AtomicU32,
    /// The least bound of the guesses that were dropped.
    pub least_dropped: AtomicU32,
}
