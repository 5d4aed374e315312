//! Sorts a position's candidates into parts, by the feedback that a guess gets from each.

use super::bounds::class_at;
use super::cache::Key;
use super::guess_queue::GuessQueue;
use super::shared::Solver;

/// One of the parts into which a guess splits a set.
#[derive(Clone, Copy, Default)]
pub struct Part {
    /// The index in [`Split::codes`] at which the part's codes start.
    pub start: usize,
    pub size: usize,
    /// The key of the part's set of codes.
    pub set_key: Key,
    /// A lower bound on the part's cost. If `is_exact`, this is the cost itself.
    pub cost: u32,
    pub is_exact: bool,
    /// Whether `cost` came from the cache, so that looking one guess ahead would add nothing.
    pub has_looked_ahead: bool,
}

impl Part {
    /// Returns this part's slice of [`Split::codes`].
    #[inline]
    pub fn codes_in<'a>(&self, codes: &'a [u32]) -> &'a [u32] {
        &codes[self.start..][..self.size]
    }
}

/// The parts of one guess, with all their codes in one buffer. A split is reused from guess to guess, to avoid
/// allocations.
#[derive(Default)]
pub struct Split {
    pub parts: Vec<Part>,
    pub codes: Vec<u32>,
}

impl Split {
    /// Replaces the parts with those of `guess`, smallest first and without the win.
    #[inline]
    pub fn fill(&mut self, solver: &Solver, queue: &GuessQueue, guess: u32) {
        let Self { parts, codes } = self;
        let Solver { space, cache, .. } = solver;
        parts.clear();
        parts.resize(usize::from(space.win) + 1, Part::default());
        let classes =
            || queue.rows.iter().map(|row| usize::from(class_at(row, guess))).zip(queue.node.candidates);
        for (class, &code) in classes() {
            parts[class].size += 1;
            parts[class].set_key = parts[class].set_key.wrapping_add(cache.code_key(code));
        }
        let mut end = 0;
        for part in parts.iter_mut() {
            end += part.size;
            part.start = end;
        }
        codes.resize(end, 0);
        for (class, &code) in classes().rev() {
            parts[class].start -= 1;
            codes[parts[class].start] = code;
        }
        // The win is the highest class.
        parts.pop();
        parts.retain(|part| part.size > 0);
        parts.sort_by_key(|part| part.size);
    }

    /// Returns a hash that is the same for any two guesses that make the same parts.
    #[inline]
    pub fn signature(&self) -> Key {
        self.parts.iter().fold(0, |sum: Key, part| {
            sum.wrapping_add(part.set_key.wrapping_mul(part.set_key.rotate_left(64)))
        })
    }
}
