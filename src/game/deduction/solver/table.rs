//! The feedback between candidates and guesses, computed once and then only read.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::game::deduction::kernel::{Demands, Key, NO_DEMANDS, Role};
use crate::game::deduction::lanes::{Block, Columns, has_bit};
use crate::game::deduction::space::Space;
use crate::seed::Seed;

/// Some codes, and the feedback of each against all. The search refers to a code by its index in a table.
///
/// In the *whole* table that index is the code's number. A *part's* table has one position's candidates first, and then
/// only the guesses that are worth trying from that position on. It is several times smaller, and so quicker to scan.
pub struct Table<'a> {
    pub space: &'a Space,
    /// The number of each code.
    numbers: Vec<u32>,
    columns: Cow<'a, Columns>,
    /// For each code that can be a candidate, the feedback that every guess gets if that code is the secret.
    rows: Vec<OnceLock<Vec<Block>>>,
    /// A random number for each code that can be a candidate. A set's key is the sum of its codes' numbers.
    keys: Vec<Key>,
    /// The demands that every code in the table meets.
    demands: Demands,
}

impl<'a> Table<'a> {
    pub fn whole(space: &'a Space) -> Self {
        let numbers = Vec::from_iter(0..space.shape.codes as u32);
        let mut stream = Seed::new("").stream("cache", 0);
        let mut random_key = || (0..4).fold(0, |key, _| key << 32 | Key::from(stream.word()));
        Self {
            space,
            columns: Cow::Borrowed(&space.columns),
            rows: numbers.iter().map(|_| OnceLock::new()).collect(),
            keys: numbers.iter().map(|_| random_key()).collect(),
            demands: NO_DEMANDS,
            numbers,
        }
    }

    /// Returns the table for a position with these candidates and demands. The game must prune guesses.
    pub fn for_part(&self, candidates: &[u32], demands: Demands) -> Self {
        let legal = self.legal(demands);
        let is_legal = |index: &usize| legal.as_ref().is_none_or(|legal| has_bit(legal, *index));
        let guesses: Vec<u32> = (0..self.len()).filter(is_legal).map(|index| self.numbers[index]).collect();
        let mut numbers: Vec<u32> = candidates.iter().map(|&code| self.number(code)).collect();
        numbers.extend(self.space.kernel.worthwhile(&guesses, &numbers));
        Self {
            space: self.space,
            columns: Cow::Owned(self.space.kernel.columns(&numbers)),
            rows: candidates.iter().map(|_| OnceLock::new()).collect(),
            keys: candidates.iter().map(|&code| self.key(code)).collect(),
            demands,
            numbers,
        }
    }

    /// Returns the number of codes.
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// Returns the number of groups of 64 codes.
    pub fn groups(&self) -> usize {
        self.columns.groups()
    }

    /// Whether the table was made for a position with this many candidates.
    pub fn is_made_for(&self, candidates: usize) -> bool {
        self.rows.len() == candidates
    }

    /// Returns the number that a code has in the [`Space`].
    #[inline]
    pub fn number(&self, code: u32) -> u32 {
        self.numbers[code as usize]
    }

    #[inline]
    pub fn key(&self, code: u32) -> Key {
        self.keys[code as usize]
    }

    /// Returns the key of a set of codes.
    #[inline]
    pub fn set_key(&self, codes: &[u32]) -> Key {
        codes.iter().fold(0, |sum: Key, &code| sum.wrapping_add(self.key(code)))
    }

    /// Returns, for each candidate, the feedback that every guess gets from it.
    pub fn rows(&self, candidates: &[u32]) -> Vec<&[Block]> {
        let compute = |code| self.space.row(Role::Secret, self.number(code), &self.columns);
        candidates.iter().map(|&code| &self.rows[code as usize].get_or_init(|| compute(code))[..]).collect()
    }

    /// Returns a bit for each code that meets the demands, or `None` if all are known to.
    pub fn legal(&self, demands: Demands) -> Option<Vec<u64>> {
        (demands != self.demands).then(|| self.space.kernel.meeting(self.space.level, demands, &self.columns))
    }
}
