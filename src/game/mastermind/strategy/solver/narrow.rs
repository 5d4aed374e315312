//! Chooses the most promising guesses of a position, for a search with a breadth. The choice depends on the set of
//! candidates alone, so that a set has one cost however the search comes to it.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::bounds::class_at;
use crate::game::mastermind::strategy::lanes::{self, Block, CLASSES_AT_ONCE, LANES};
use crate::game::mastermind::strategy::measure::log2;
use crate::game::mastermind::strategy::space::Space;

/// In a small set, so many of the guesses with the lowest bounds are looked at closely for each that is tried.
const LOOKED_AT: usize = 16;

/// Cuts lists of `(bound, guess)` pairs down to a breadth, and puts the most promising first. `rows` has each
/// candidate's feedback with every code.
pub struct Narrower<'a> {
    space: &'a Space,
    pub breadth: usize,
    /// By a part's size, what it is likely to cost, in any unit.
    likely_costs: Vec<u32>,
}

impl<'a> Narrower<'a> {
    pub fn new(space: &'a Space, breadth: usize) -> Self {
        const UNIT: u64 = 1 << 10;
        let told_by_a_guess = log2(space.classes.len() as u64) * 3 / 4;
        let mut cost = 0;
        let mut likely_costs = vec![0];
        // Each further code adds a guess or two, and more as the logarithm grows.
        for size in 1..=space.codes.len() as u64 {
            cost += UNIT + u64::from(size > 1) * UNIT * 2 / 3 + log2(size) * UNIT / told_by_a_guess;
            likely_costs.push(cost as u32);
        }
        Self { space, breadth, likely_costs }
    }

    /// The bound comes first in this ranking, so it is no matter which guesses a limit has already taken off the list.
    pub fn for_small_set(&self, rows: &[&[Block]], guesses: &mut Vec<(u32, u32)>) {
        let looked_at = self.breadth * LOOKED_AT;
        if guesses.len() > looked_at {
            guesses.select_nth_unstable(looked_at);
            guesses.truncate(looked_at);
        }
        let mut sizes = vec![0; usize::from(self.space.win) + 1];
        guesses.sort_by_cached_key(|&(bound, guess)| {
            sizes.fill(0);
            rows.iter().for_each(|row| sizes[usize::from(class_at(row, guess))] += 1);
            (bound, sizes.iter().map(|&size| self.likely_costs[size]).sum::<u32>(), guess)
        });
        guesses.truncate(self.breadth);
    }

    /// All codes are ranked, listed or not. The list must be in the order of the guesses.
    pub fn for_large_set(&self, rows: &[&[Block]], guesses: &mut Vec<(u32, u32)>) {
        let costs = dispatch!(self.space.level, simd => self.likely_cost_of_all(simd, rows));
        let mut ranking: Vec<(u32, u32)> = costs.into_iter().zip(0..self.space.codes.len() as u32).collect();
        ranking.sort_unstable();
        // Guesses that are alike in this are nearly always mirror images, so the lowest stands for them all.
        ranking.dedup_by_key(|(cost, _)| *cost);
        let listed = |(_, guess): &(u32, u32)| {
            guesses.binary_search_by_key(guess, |(_, guess)| *guess).ok().map(|place| guesses[place])
        };
        *guesses = ranking.iter().take(self.breadth).filter_map(listed).collect();
    }

    /// For every code as a guess, the sum of the likely costs of the parts that it leaves.
    #[simd]
    fn likely_cost_of_all<S: Simd>(&self, simd: S, rows: &[&[Block]]) -> Vec<u32> {
        let Self { space, likely_costs, .. } = self;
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
                        .for_each(|(cost, &size)| *cost += likely_costs[size as usize]);
                }
            }
        }
        costs
    }
}
