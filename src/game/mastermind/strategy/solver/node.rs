//! A position of the search.

use super::cache::Key;

/// The cost of a position in which no strategy is sure to find the secret in the turns that are left.
pub const IMPOSSIBLE: u32 = (1 << 22) - 1;

/// The value of [`Node::turns`] when there is no turn limit.
pub const UNLIMITED: u32 = u32::MAX;

/// A position: the codes that could still be the secret, and the turns that are left to find it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// The codes that could still be the secret, as indexes in rising order.
    pub candidates: &'a [u32],
    /// The number of turns that are left, or `UNLIMITED`.
    pub turns: u32,
    /// The number of guesses made so far.
    pub depth: usize,
}

impl Node<'_> {
    /// Returns the position one guess later, in which these candidates are left.
    #[inline]
    pub fn child(self, candidates: &[u32]) -> Node<'_> {
        // Best play never needs more turns than there are candidates, so a limit that high is no limit.
        let turns = if self.turns as usize > candidates.len() { UNLIMITED } else { self.turns - 1 };
        Node { candidates, turns, depth: self.depth + 1 }
    }

    /// Returns this position's cache key, which combines the key of its set of candidates with the turns that are left.
    #[inline]
    pub fn key(self, set: Key) -> Key {
        set.wrapping_add(
            Key::from(self.turns.wrapping_add(1)).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835),
        )
    }
}
