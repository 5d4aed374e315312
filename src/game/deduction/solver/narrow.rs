//! Chooses the most promising guesses of a position, for a narrow search. The choice depends only on the set of
//! candidates, so a set has the same cost however the search reaches it.

use std::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::scan::Scan;
use crate::game::deduction::lanes::{Block, LANES, lanes_in};
use crate::game::deduction::measure::log2;
use crate::game::deduction::part_sizes::PartSizer;
use crate::game::deduction::space::Space;

/// For a small set, the breadth times this factor is how many guesses are ranked. Those with the lowest bounds are
/// taken.
const SHORTLIST_FACTOR: usize = 16;

/// Cuts the guesses that a scan has listed down to the breadth, with the most promising guess first.
pub struct Narrower<'a> {
    space: &'a Space,
    pub breadth: usize,
    /// The estimated cost of a part of each size, on an arbitrary scale.
    estimated_costs: Vec<u32>,
}

impl<'a> Narrower<'a> {
    pub fn new(space: &'a Space, breadth: usize) -> Self {
        const UNIT: u64 = 1 << 10;
        let bits_per_guess = log2(space.class_count() as u64) * 3 / 4;
        let mut cost = 0;
        let mut estimated_costs = vec![0];
        // Each further code adds one or two guesses, plus a term that grows with the logarithm of the size.
        for size in 1..=space.shape.secrets.len() as u64 {
            cost += UNIT + u64::from(size > 1) * UNIT * 2 / 3 + log2(size) * UNIT / bits_per_guess;
            estimated_costs.push(cost as u32);
        }
        Self { space, breadth, estimated_costs }
    }

    /// Keeps the best guesses for a small set, ranked by bound and then by estimated cost. Since the bound comes first,
    /// it does not matter that guesses with high bounds may already be missing from the list.
    pub fn for_small_set(&self, Scan { rows, listed: guesses, .. }: &mut Scan) {
        let shortlist_length = self.breadth * SHORTLIST_FACTOR;
        if guesses.len() > shortlist_length {
            guesses.select_nth_unstable(shortlist_length);
            guesses.truncate(shortlist_length);
        }
        let mut sizes = vec![0; usize::from(self.space.shape.win) + 1];
        guesses.sort_by_cached_key(|&(bound, guess)| {
            let classes = rows.iter().map(|row| usize::from(self.space.class_at(row, guess)));
            classes.clone().for_each(|class| sizes[class] += 1);
            let cost: u32 =
                classes.map(|class| self.estimated_costs[std::mem::take(&mut sizes[class])]).sum();
            (bound, cost, guess)
        });
        guesses.truncate(self.breadth);
    }

    /// Keeps the best guesses for a large set. All legal guesses are ranked by estimated cost, and the best ones are
    /// kept if the scan has listed them.
    pub fn for_large_set(&self, scan: &mut Scan) {
        let mut ranking = dispatch!(self.space.level, simd => self.estimate_all(simd, scan));
        ranking.sort_unstable();
        // Guesses with the same estimated cost nearly always make the same parts, or symmetric ones.
        ranking.dedup_by_key(|(cost, _)| *cost);
        let listed = |(_, guess): &(u32, u32)| {
            scan.listed.binary_search_by_key(guess, |(_, guess)| *guess).ok().map(|place| scan.listed[place])
        };
        scan.listed = ranking.iter().take(self.breadth).filter_map(listed).collect();
    }

    /// Returns a `(cost, guess)` pair for each legal guess. The cost is the sum of the estimated costs of the parts that
    /// the guess leaves.
    #[simd]
    fn estimate_all<S: Simd>(&self, simd: S, scan: &Scan) -> Vec<(u32, u32)> {
        let Self { space, estimated_costs, .. } = self;
        let mut sizer = PartSizer::new(space);
        let mut scored = vec![Block::default(); scan.rows.len() * space.class_bytes()];
        let mut estimates = Vec::new();
        for group in 0..scan.groups {
            scan.gather(group, &mut scored);
            let mut costs = [0; LANES];
            let _ = sizer.each(
                simd,
                &scored,
                #[inline(always)]
                |parts| {
                    for sizes in parts {
                        costs
                            .iter_mut()
                            .zip(sizes)
                            .for_each(|(cost, &size)| *cost += estimated_costs[size as usize]);
                    }
                    ControlFlow::Continue(())
                },
            );
            scan.winners_in(group).for_each(|lane| costs[lane] -= estimated_costs[1]);
            estimates.extend(
                lanes_in(scan.legal_in(group)).map(|lane| (costs[lane], (group * LANES + lane) as u32)),
            );
        }
        estimates
    }
}
