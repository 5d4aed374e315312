//! Lower bounds on the cost of a set: either from its size alone, or from the parts that each guess would make.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask8x64, u8x64};
use fearless_simd_macros::simd;

use super::node::{IMPOSSIBLE, Node};
use super::pairs;
use super::scan::Scan;
use crate::game::deduction::lanes::{self, Block, LANES, lanes_in};
use crate::game::deduction::part_sizes::{PartSizer, Sizes};
use crate::game::deduction::space::Space;

/// How many classes fit in one 16-entry lookup table. The last entry stands for all other classes.
const BATCH: usize = 15;

/// Tables that give lower bounds on the cost of a set of codes, for one set of rules.
pub struct Bounds<'a> {
    space: &'a Space,
    /// Whether a secret that is not found in time counts as one more guess, and does not rule the strategy out.
    may_lose: bool,
    /// For each number of turns, the most codes that any strategy can find within that many turns.
    capacities: Vec<u32>,
    /// For each size of set, the least that such a set can cost.
    floors: Vec<u32>,
    /// For each batch of classes, two lookup tables that give the low and the high byte of a class's 16-bit mask. Each
    /// class has a bit of its own, and the win, which is the last class, has two. Empty unless the classes are few.
    class_bits: Vec<[[u8; 16]; 2]>,
    /// The largest set that is bounded by counting parts. Up to this size, that is nearly as tight as using the parts'
    /// sizes.
    max_small_set: usize,
}

impl<'a> Bounds<'a> {
    pub fn new(space: &'a Space, may_lose: bool) -> Self {
        let codes = space.shape.secrets.len() as u32;
        let branching = space.class_count() as u32 - 1;
        let capacities: Vec<u32> = std::iter::successors(Some(0), |&before| {
            (before < codes).then(|| branching.saturating_mul(before).saturating_add(1))
        })
        .collect();
        let floors = (0..=codes.max(2))
            .map(|size| capacities.iter().map(|&found| size.saturating_sub(found)).sum())
            .collect();
        let bits = |class: usize| match class.cmp(&space.shape.win.into()) {
            Ordering::Less => 1u16 << (class % BATCH),
            Ordering::Equal => 0b11 << (class % BATCH),
            Ordering::Greater => 0,
        };
        let batch = |first: usize| {
            [0, 8].map(|shift| {
                std::array::from_fn(|at| if at < BATCH { (bits(first + at) >> shift) as u8 } else { 0 })
            })
        };
        let (class_bits, max_small_set) = match space.shape.few_classes {
            Some(_) => {
                ((0..=space.shape.win.into()).step_by(BATCH).map(batch).collect(), 4 * branching as usize)
            }
            None => (Vec::new(), pairs::MAX_CANDIDATES),
        };
        Self { space, may_lose, capacities, floors, class_bits, max_small_set }
    }

    /// Returns the least that a set of this size can cost within `turns`. The bound assumes that every guess could be
    /// the secret, and makes as many parts as there are classes.
    #[inline]
    pub fn floor(&self, size: usize, turns: u32) -> u32 {
        let fits = self.capacities.get(turns as usize).is_none_or(|&capacity| size as u32 <= capacity);
        if fits {
            self.floors[size]
        } else if self.may_lose {
            self.capacities[..=turns as usize].iter().map(|found| size as u32 - found).sum()
        } else {
            IMPOSSIBLE
        }
    }

    /// Computes a lower bound for every guess from the parts that it makes, and returns the least bound.
    ///
    /// A part of `m` codes costs at least `2m - 1`, and the win costs nothing. So a guess costs at least three for each
    /// candidate, minus one for each part, and minus one more if it can win. That is the bound for a small set.
    pub fn one_step(&self, scan: &mut Scan) -> u32 {
        let level = self.space.level;
        if !self.is_small_set(scan.rows.len()) {
            dispatch!(level, simd => self.by_measuring_parts(simd, scan))
        } else if self.space.shape.few_classes.is_some() {
            dispatch!(level, simd => self.by_marking_classes(simd, scan))
        } else if self.space.class_bytes() == 1 {
            dispatch!(level, simd => pairs::bound_all::<_, 1>(simd, scan))
        } else {
            dispatch!(level, simd => pairs::bound_all::<_, 2>(simd, scan))
        }
    }

    /// Whether a set is so small that its guesses are bounded by their numbers of parts alone.
    pub fn is_small_set(&self, size: usize) -> bool {
        size <= self.max_small_set
    }

    /// Returns the work that [`Bounds::one_step`] takes for a position.
    pub fn work(&self, node: Node) -> u64 {
        let size = node.candidates.len();
        let for_each_block = match (&self.space.shape.few_classes, self.is_small_set(size)) {
            (Some(_), true) => 1,
            (Some(_), false) => 4,
            (None, true) => 1 + size / 24,
            (None, false) => 32,
        };
        (size * node.table.groups() * for_each_block) as u64
    }

    /// Counts each guess's parts by setting a bit for each class that occurs.
    #[simd]
    fn by_marking_classes<S: Simd>(&self, simd: S, scan: &mut Scan) -> u32 {
        let ceiling = 3 * scan.rows.len() as u32;
        let zero = u8x64::splat(simd, 0);
        let is_one_batch = self.class_bits.len() == 1;
        let mut most_saved = zero;
        for group in 0..scan.groups {
            let mut saved = zero;
            for (batch, &[low, high]) in self.class_bits.iter().enumerate() {
                let uses_high = high != [0; 16];
                let low = lanes::table(simd, low);
                let high = lanes::table(simd, high);
                let mut seen = [zero; 2];
                for row in scan.rows {
                    let class = row[group].load(simd);
                    let class =
                        if is_one_batch { class } else { (class - (batch * BATCH) as u8).min(BATCH as u8) };
                    seen[0] |= low.swizzle_dyn_within_blocks(class);
                    if uses_high {
                        seen[1] |= high.swizzle_dyn_within_blocks(class);
                    }
                }
                saved += seen[0].count_ones();
                if uses_high {
                    saved += seen[1].count_ones();
                }
            }
            let legal = scan.legal_in(group);
            if legal != u64::MAX {
                saved = mask8x64::from_bitmask(simd, legal).select(saved, zero);
            }
            most_saved = most_saved.max(saved);
            if scan.limit > 0 {
                let is_listed = saved.simd_ge((ceiling + 1).saturating_sub(scan.limit).min(255) as u8);
                let saved = saved.to_array();
                for lane in lanes_in(is_listed.to_bitmask() & legal) {
                    scan.listed.push((ceiling - u32::from(saved[lane]), (group * LANES + lane) as u32));
                }
            }
        }
        ceiling - u32::from(most_saved.reduce_max())
    }

    /// Bounds each guess by the sizes of its parts.
    ///
    /// A guess costs at least one for each candidate, plus the floors of its parts. A part's floor is the sum, over the
    /// later turns, of the number of its codes that cannot have been found before that turn.
    #[simd]
    fn by_measuring_parts<S: Simd>(&self, simd: S, scan: &mut Scan) -> u32 {
        let size = scan.rows.len() as u32;
        let counted_turns = if self.may_lose { scan.turns as usize } else { usize::MAX };
        let capacities =
            &self.capacities[1..self.capacities.partition_point(|&found| found < size).min(counted_turns)];
        let mut sizer = PartSizer::new(self.space);
        let mut scored = vec![Block::default(); scan.rows.len() * self.space.class_bytes()];
        let mut least = IMPOSSIBLE;
        for group in 0..scan.groups {
            scan.gather(group, &mut scored);
            // Every candidate takes at least two guesses, except the guess itself.
            let mut bounds = [2 * size; LANES];
            scan.winners_in(group).for_each(|lane| bounds[lane] -= 1);
            let _ = sizer.each(
                simd,
                &scored,
                #[inline(always)]
                |parts| {
                    add_later_guesses(&mut bounds, parts, capacities);
                    ControlFlow::Continue(())
                },
            );
            let legal = scan.legal_in(group);
            lanes_in(!legal).for_each(|lane| bounds[lane] = IMPOSSIBLE);
            let least_in_group = bounds.iter().fold(IMPOSSIBLE, |least, &bound| least.min(bound));
            least = least.min(least_in_group);
            if least_in_group < scan.limit {
                for lane in lanes_in(legal).filter(|&lane| bounds[lane] < scan.limit) {
                    scan.listed.push((bounds[lane], (group * LANES + lane) as u32));
                }
            }
        }
        least
    }
}

/// Adds to each lane's bound the guesses that its parts need beyond one for each code.
#[inline(always)]
fn add_later_guesses(bounds: &mut [u32; LANES], parts: &[Sizes], capacities: &[u32]) {
    for sizes in parts {
        for &found in capacities {
            bounds.iter_mut().zip(sizes).for_each(|(bound, size)| *bound += size.saturating_sub(found));
        }
    }
}
