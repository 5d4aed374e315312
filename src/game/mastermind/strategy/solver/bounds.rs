//! Lower bounds on the cost of a set: either from its size alone, or from the parts that each guess would make.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use fearless_simd_macros::simd;

use super::node::IMPOSSIBLE;
use crate::game::mastermind::strategy::encoding::Class;
use crate::game::mastermind::strategy::lanes::{self, Block, CLASSES_AT_ONCE, LANES};
use crate::game::mastermind::strategy::space::Space;

/// How many classes fit in one 16-entry lookup table. The last entry stands for all other classes.
const GROUP: usize = 15;

/// Tables that give lower bounds on the cost of a set of codes, for one set of rules.
pub struct Bounds<'a> {
    space: &'a Space,
    /// Each code's feedback with every code, computed when it is first needed.
    rows: Vec<OnceLock<Vec<Block>>>,
    /// For each number of turns, the most codes that any strategy can find within that many turns.
    capacities: Vec<u32>,
    /// For each size of set, the least that such a set can cost.
    floors: Vec<u32>,
    /// For each group of classes, two lookup tables that give the low and the high byte of a class's 16-bit mask. Each
    /// class has a bit of its own, and the win has two bits.
    class_bits: Vec<[[u8; 16]; 2]>,
    /// The largest set that is bounded by counting parts. Up to this size, that is nearly as tight as using the parts'
    /// sizes.
    max_small_set: usize,
}

/// Asks [`Bounds::one_step`] to list the guesses whose bound is under a limit.
pub struct Shortlist<'a> {
    /// Receives a `(bound, guess)` pair for each guess whose bound is under `limit`.
    pub guesses: &'a mut Vec<(u32, u32)>,
    pub limit: u32,
}

impl<'a> Bounds<'a> {
    pub fn new(space: &'a Space) -> Self {
        let codes = space.codes.len() as u32;
        let branching = space.classes.len() as u32 - 1;
        let capacities: Vec<u32> =
            std::iter::successors(Some(0), |&before| (before < codes).then(|| 1 + branching * before))
                .collect();
        let floors = (0..=codes)
            .map(|size| capacities.iter().map(|&found| size.saturating_sub(found)).sum())
            .collect();
        let bits =
            |class: usize| 1u16 << (class % GROUP) | u16::from(class == usize::from(space.win)) << GROUP;
        let group = |first: usize| {
            [0, 8].map(|shift| {
                std::array::from_fn(|at| if at < GROUP { (bits(first + at) >> shift) as u8 } else { 0 })
            })
        };
        let class_bits = (0..=space.win.into()).step_by(GROUP).map(group).collect();
        let rows = space.codes.iter().map(|_| OnceLock::new()).collect();
        Self { space, rows, capacities, floors, class_bits, max_small_set: 4 * branching as usize }
    }

    /// Returns the least that a set of this size can cost within `turns`. The bound assumes that every guess could be
    /// the secret, and makes as many parts as there are classes.
    #[inline]
    pub fn floor(&self, size: usize, turns: u32) -> u32 {
        let fits = self.capacities.get(turns as usize).is_none_or(|&capacity| size as u32 <= capacity);
        if fits { self.floors[size] } else { IMPOSSIBLE }
    }

    /// Returns a code's feedback with every code.
    #[inline]
    pub fn row(&self, code: u32) -> &[Block] {
        self.rows[code as usize].get_or_init(|| self.space.row(code, &self.space.columns))
    }

    pub fn rows(&self, codes: &[u32]) -> Vec<&[Block]> {
        codes.iter().map(|&code| self.row(code)).collect()
    }

    /// Computes a lower bound for every guess from the parts that it makes, and returns the least bound. `rows` holds
    /// each candidate's feedback with every code.
    pub fn one_step(&self, rows: &[&[Block]], shortlist: Option<Shortlist>) -> u32 {
        if self.is_small_set(rows.len()) {
            dispatch!(self.space.level, simd => self.by_counting_parts(simd, rows, shortlist))
        } else {
            dispatch!(self.space.level, simd => self.by_measuring_parts(simd, rows, shortlist))
        }
    }

    /// Whether a set is so small that its guesses are bounded by their numbers of parts alone.
    pub fn is_small_set(&self, size: usize) -> bool {
        size <= self.max_small_set
    }

    /// Returns the work that [`Bounds::one_step`] takes for a set of this size.
    pub fn work(&self, size: usize) -> u64 {
        (size * self.space.columns.blocks() * if self.is_small_set(size) { 1 } else { 4 }) as u64
    }

    /// Bounds each guess by its number of parts.
    ///
    /// A part of `m` codes costs at least `2m - 1`, and the win costs nothing. So a guess costs at least three for each
    /// candidate, minus one for each part, and minus one more if it can win.
    #[simd]
    fn by_counting_parts<S: Simd>(
        &self,
        simd: S,
        rows: &[&[Block]],
        mut shortlist: Option<Shortlist>,
    ) -> u32 {
        let ceiling = 3 * rows.len() as u32;
        let zero = u8x64::splat(simd, 0);
        let mut most_saved = zero;
        for block in 0..self.space.columns.blocks() {
            let mut saved = zero;
            for (group, &[low, high]) in self.class_bits.iter().enumerate() {
                let low = lanes::table(simd, low);
                let high = lanes::table(simd, high);
                let mut seen = [zero; 2];
                for row in rows {
                    let class = (row[block].load(simd) - (group * GROUP) as u8).min(GROUP as u8);
                    seen = [
                        seen[0] | low.swizzle_dyn_within_blocks(class),
                        seen[1] | high.swizzle_dyn_within_blocks(class),
                    ];
                }
                saved += seen[0].count_ones() + seen[1].count_ones();
            }
            most_saved = most_saved.max(saved);
            if let Some(Shortlist { guesses, limit }) = &mut shortlist {
                let mut lanes_under_limit =
                    saved.simd_ge((ceiling + 1).saturating_sub(*limit).min(255) as u8).to_bitmask();
                let saved = saved.to_array();
                while lanes_under_limit != 0 {
                    let lane = lanes_under_limit.trailing_zeros() as usize;
                    guesses.push((ceiling - u32::from(saved[lane]), (block * LANES + lane) as u32));
                    lanes_under_limit &= lanes_under_limit - 1;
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
    fn by_measuring_parts<S: Simd>(
        &self,
        simd: S,
        rows: &[&[Block]],
        mut shortlist: Option<Shortlist>,
    ) -> u32 {
        let size = rows.len() as u32;
        let capacities = &self.capacities[1..self.capacities.partition_point(|&found| found < size)];
        let mut scored = vec![Block::default(); rows.len()];
        let mut least = IMPOSSIBLE;
        for block in 0..self.space.columns.blocks() {
            for (classes, row) in scored.iter_mut().zip(rows) {
                *classes = row[block];
            }
            let mut bounds = [2 * size; LANES];
            for classes in self.space.classes.chunks(CLASSES_AT_ONCE) {
                for (sizes, &class) in lanes::part_sizes(simd, &scored, classes).iter().zip(classes) {
                    add_floors(&mut bounds, sizes, class == self.space.win, capacities);
                }
            }
            least = bounds.iter().fold(least, |least, &bound| least.min(bound));
            if let Some(Shortlist { guesses, limit }) = &mut shortlist {
                guesses.extend(
                    bounds.into_iter().zip((block * LANES) as u32..).filter(|(bound, _)| bound < limit),
                );
            }
        }
        least
    }
}

/// Adds one part's floor to each lane's bound. The bounds start at two guesses for each candidate, so one guess is
/// taken off for the win.
#[inline(always)]
fn add_floors(bounds: &mut [u32; LANES], sizes: &[u32; LANES], is_win: bool, capacities: &[u32]) {
    if is_win {
        bounds.iter_mut().zip(sizes).for_each(|(bound, size)| *bound -= size);
        return;
    }
    for &found in capacities {
        bounds.iter_mut().zip(sizes).for_each(|(bound, size)| *bound += size.saturating_sub(found));
    }
}

/// Returns the feedback that a row holds for one code.
#[inline]
pub fn class_at(row: &[Block], code: u32) -> Class {
    row[code as usize / LANES].0[code as usize % LANES]
}

#[cfg(test)]
mod tests {
    use super::super::node::UNLIMITED;
    use super::*;
    use crate::game::mastermind::Rules;

    #[test]
    fn every_vector_path_gives_the_plain_bounds() {
        for (pegs, colors, stride) in [(4, "roygbi", 3), (4, "roygbi", 50), (6, "roy", 2), (6, "roy", 20)] {
            let mut space = Space::new(&Rules::new(pegs, colors, true, 10).unwrap());
            for level in lanes::levels() {
                space.level = level;
                let bounds = Bounds::new(&space);
                let mut listed = Vec::new();
                let set: Vec<u32> = space.all().into_iter().step_by(stride).collect();
                let least = bounds.one_step(
                    &bounds.rows(&set),
                    Some(Shortlist { guesses: &mut listed, limit: IMPOSSIBLE }),
                );
                let floor = |size: usize| {
                    if set.len() <= bounds.max_small_set {
                        2 * size as u32 - 1
                    } else {
                        bounds.floor(size, UNLIMITED)
                    }
                };
                for guess in space.all() {
                    let parts = space.split(&set, guess).into_iter().filter(|(class, _)| *class != space.win);
                    assert_eq!(
                        listed[guess as usize],
                        (set.len() as u32 + parts.map(|(_, part)| floor(part.len())).sum::<u32>(), guess)
                    );
                }
                assert_eq!(least, listed.iter().min().unwrap().0);
            }
        }
    }
}
