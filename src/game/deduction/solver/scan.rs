//! One pass over all the guesses of a position, to bound the cost of each.

use super::node::Node;
use crate::game::deduction::lanes::{Block, LANES, prefetch};

/// What a pass reads, and the guesses that it has found.
pub struct Scan<'a> {
    pub candidates: &'a [u32],
    /// For each candidate, the feedback that every guess gets from it.
    pub rows: &'a [&'a [Block]],
    /// The number of turns that are left.
    pub turns: u32,
    /// The number of groups of 64 guesses.
    pub groups: usize,
    /// The number of guesses. The last group may have lanes beyond them.
    guesses: usize,
    /// A bit for each legal guess, or `None` if all are legal.
    legal: Option<Vec<u64>>,
    /// Only guesses whose bound is under this are listed.
    pub limit: u32,
    /// A `(bound, guess)` pair for each such guess, in the order of the table.
    pub listed: Vec<(u32, u32)>,
}

impl<'a> Scan<'a> {
    /// Prepares a pass. With a `limit` of 0, the pass lists nothing and only finds the least bound.
    pub fn new(node: Node<'a>, rows: &'a [&'a [Block]], limit: u32) -> Self {
        let Node { table, candidates, demands, turns, .. } = node;
        let legal = table.legal(demands);
        Self {
            candidates,
            rows,
            turns,
            groups: table.groups(),
            guesses: table.len(),
            legal,
            limit,
            listed: Vec::new(),
        }
    }

    /// Returns a bit for each lane of a group that holds a legal guess.
    #[inline(always)]
    pub fn legal_in(&self, group: usize) -> u64 {
        let used = u64::MAX >> ((group + 1) * LANES).saturating_sub(self.guesses);
        self.legal.as_ref().map_or(used, |legal| legal[group] & used)
    }

    /// Returns the number of legal guesses.
    pub fn legal_count(&self) -> usize {
        match self.legal {
            None => self.guesses,
            Some(_) => (0..self.groups).map(|group| self.legal_in(group).count_ones() as usize).sum(),
        }
    }

    /// Copies each candidate's feedback for one group of guesses into `scored`.
    #[inline(always)]
    pub fn gather(&self, group: usize, scored: &mut [Block]) {
        if scored.len() == self.rows.len() {
            // The rows lie far apart, and the processor does not foresee which blocks come next.
            let ahead = (group + 2).min(self.groups - 1);
            for (block, row) in scored.iter_mut().zip(self.rows) {
                prefetch(&row[ahead]);
                *block = row[group];
            }
        } else {
            scored
                .chunks_mut(2)
                .zip(self.rows)
                .for_each(|(blocks, row)| blocks.copy_from_slice(&row[2 * group..][..2]));
        }
    }

    /// Returns the lanes of a group that hold candidates.
    pub fn winners_in(&self, group: usize) -> impl Iterator<Item = usize> {
        let first = self.candidates.partition_point(|&code| (code as usize) < group * LANES);
        self.candidates[first..]
            .iter()
            .map(move |&code| code as usize - group * LANES)
            .take_while(|&lane| lane < LANES)
    }
}
