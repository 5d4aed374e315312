//! Sorts a position's candidates into parts, by the feedback that a guess gets from each.

use super::bounds::class_at;
use super::cache::Key;
use super::shared::Solver;
use super::trial::Trial;

/// One of the parts into which a guess splits a set.
#[derive(Clone, Copy, Default)]
pub struct Part {
    /// Where its codes start in [`Split::codes`].
    pub start: usize,
    pub size: usize,
    /// The key of its set of codes.
    pub set: Key,
    /// The part costs at least this, and just this if `is_exact`.
    pub cost: u32,
    pub is_exact: bool,
    /// Whether `cost` came from the cache, so that looking one guess ahead would add nothing.
    pub has_looked_ahead: bool,
}

impl Part {
    /// Its own codes, among those of its [`Split`].
    #[inline]
    pub fn among<'a>(&self, codes: &'a [u32]) -> &'a [u32] {
        &codes[self.start..][..self.size]
    }
}

/// A guess's parts, and their codes side by side. These are kept from guess to guess, to save allocating.
#[derive(Default)]
pub struct Split {
    pub parts: Vec<Part>,
    pub codes: Vec<u32>,
}

impl Split {
    /// Replaces the parts with those of `guess`. It leaves out the win, and puts the smallest part first.
    #[inline]
    pub fn fill(&mut self, solver: &Solver, trial: &Trial, guess: u32) {
        let Self { parts, codes } = self;
        let Solver { space, cache, .. } = solver;
        parts.clear();
        parts.resize(usize::from(space.win) + 1, Part::default());
        let classes =
            || trial.rows.iter().map(|row| usize::from(class_at(row, guess))).zip(trial.node.candidates);
        for (class, &code) in classes() {
            parts[class].size += 1;
            parts[class].set = parts[class].set.wrapping_add(cache.code_key(code));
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

    /// A number that is the same for two guesses that make the same parts.
    #[inline]
    pub fn signature(&self) -> Key {
        self.parts
            .iter()
            .fold(0, |sum: Key, part| sum.wrapping_add(part.set.wrapping_mul(part.set.rotate_left(64))))
    }
}
