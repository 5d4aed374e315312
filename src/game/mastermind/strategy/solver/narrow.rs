//! Chooses the most promising guesses of a position, for a narrow search. The choice depends only on the set of
//! candidates, so a set has the same cost however the search reaches it.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::bounds::class_at;
use crate::game::mastermind::strategy::lanes::{self, Block, CLASSES_AT_ONCE, LANES};
use crate::game::mastermind::strategy::measure::log2;
use crate::game::mastermind::strategy::space::Space;

/// For a small set, the breadth times this factor is how many guesses are ranked. Those with the lowest bounds are
/// taken.
const SHORTLIST_FACTOR: usize = 16;

/// Cuts a list of `(bound, guess)` pairs down to the breadth, with the most promising guess first. In each method,
/// `rows` holds each candidate's feedback with every code.
pub struct Narrower<'a> {
    space: &'a Space,
    pub breadth: usize,
    /// The estimated cost of a part of each size, on an arbitrary scale.
    estimated_costs: Vec<u32>,
}

impl<'a> Narrower<'a> {
    pub fn new(space: &'a Space, breadth: usize) -> Self {
        const UNIT: u64 = 1 << 10;
        let bits_per_guess = log2(space.classes.len() as u64) * 3 / 4;
        let mut cost = 0;
        let mut estimated_costs = vec![0];
        // Each further code adds one or two guesses, plus a term that grows with the logarithm of the size.
        for size in 1..=space.codes.len() as u64 {
            cost += UNIT + u64::from(size > 1) * UNIT * 2 / 3 + log2(size) * UNIT / bits_per_guess;
            estimated_costs.push(cost as u32);
        }
        Self { space, breadth, estimated_costs }
    }

    /// Keeps the best guesses for a small set, ranked by bound and then by estimated cost. Since the bound comes first,
    /// it does not matter that guesses with high bounds may already be missing from the list.
    pub fn for_small_set(&self, rows: &[&[Block]], guesses: &mut Vec<(u32, u32)>) {
        let shortlist_length = self.breadth * SHORTLIST_FACTOR;
        if guesses.len() > shortlist_length {
            guesses.select_nth_unstable(shortlist_length);
            guesses.truncate(shortlist_length);
        }
        let mut sizes = vec![0; usize::from(self.space.win) + 1];
        guesses.sort_by_cached_key(|&(bound, guess)| {
            sizes.fill(0);
            rows.iter().for_each(|row| sizes[usize::from(class_at(row, guess))] += 1);
            (bound, sizes.iter().map(|&size| self.estimated_costs[size]).sum::<u32>(), guess)
        });
        guesses.truncate(self.breadth);
    }

    /// Keeps the best guesses for a large set. All codes are ranked by estimated cost, and the best ones are kept if
    /// they are in `guesses`. That list must be sorted by guess.
    pub fn for_large_set(&self, rows: &[&[Block]], guesses: &mut Vec<(u32, u32)>) {
        let costs = dispatch!(self.space.level, simd => self.estimated_cost_of_all(simd, rows));
        let mut ranking: Vec<(u32, u32)> = costs.into_iter().zip(0..self.space.codes.len() as u32).collect();
        ranking.sort_unstable();
        // Guesses with the same estimated cost are nearly always symmetric, so only the lowest is kept.
        ranking.dedup_by_key(|(cost, _)| *cost);
        let listed = |(_, guess): &(u32, u32)| {
            guesses.binary_search_by_key(guess, |(_, guess)| *guess).ok().map(|place| guesses[place])
        };
        *guesses = ranking.iter().take(self.breadth).filter_map(listed).collect();
    }

    /// Returns, for every code as a guess, the sum of the estimated costs of the parts that it leaves.
    #[simd]
    fn estimated_cost_of_all<S: Simd>(&self, simd: S, rows: &[&[Block]]) -> Vec<u32> {
        let Self { space, estimated_costs, .. } = self;
        let classes: Vec<u8> = space.classes.iter().copied().filter(|&class| class != space.win).collect();
        let mut scored = vec![Block::default(); rows.len()];
        let mut costs = vec![0; space.columns.blocks() * LANES];
        for (block, costs) in costs.chunks_mut(LANES).enumerate() {
            scored.iter_mut().zip(rows).for_each(|(classes, row)| *classes = row[block]);
            for classes in classes.chunks(CLASSES_AT_ONCE) {
                for sizes in &lanes::part_sizes(simd, &scored, classes)[..classes.len()] {
                    costs
                        .iter_mut()
                        .zip(sizes)
                        .for_each(|(cost, &size)| *cost += estimated_costs[size as usize]);
                }
            }
        }
        costs
    }
}
