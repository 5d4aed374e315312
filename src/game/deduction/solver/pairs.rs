//! Counts the parts that each guess makes by comparing every two candidates, which suits a game with many classes.
//!
//! A guess's *waste* is how far its bound is above that of a perfect guess, which can win and tells all the other
//! candidates apart. The guess wastes one if it cannot win, and one for each candidate whose feedback repeats that of an
//! earlier candidate.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};
use fearless_simd_macros::simd;

use super::scan::Scan;
use crate::game::deduction::lanes::{Block, LANES, lanes_in};

/// The largest set whose waste fits in a byte, with one value to spare for illegal guesses.
pub const MAX_CANDIDATES: usize = 254;

/// How many candidates are compared with each earlier one at once, so that the processor has independent work.
const AT_ONCE: usize = 4;

/// Returns the least bound of any guess. `BYTES` is the size of a class.
#[simd]
pub fn bound_all<S: Simd, const BYTES: usize>(simd: S, scan: &mut Scan) -> u32 {
    let perfect = 2 * scan.rows.len() as u32 - 1;
    let mut later_candidates = scan.candidates;
    // Guesses are listed if they waste less than this.
    let listed_under = scan.limit.saturating_sub(perfect).min(255) as u8;
    let mut least = u8::MAX;
    for group in 0..scan.groups {
        let matters_under = least.max(listed_under);
        let least_possible = u8::from(later_candidates.is_empty());
        if matters_under <= least_possible {
            break;
        }
        let mut winners = 0;
        while let Some((&code, rest)) =
            later_candidates.split_first().filter(|(code, _)| **code as usize / LANES == group)
        {
            winners |= 1 << (code as usize % LANES);
            later_candidates = rest;
        }
        let legal = scan.legal_in(group);
        let waste =
            mask8x64::from_bitmask(simd, winners).select(u8x64::splat(simd, 0), u8x64::splat(simd, 1));
        let waste = mask8x64::from_bitmask(simd, legal).select(waste, u8x64::splat(simd, u8::MAX));
        let Some(waste) = add_repeats::<S, BYTES>(simd, scan.rows, group, waste, matters_under) else {
            continue;
        };
        least = least.min(waste.reduce_min());
        let wastes = waste.to_array();
        for lane in lanes_in(waste.simd_lt(listed_under).to_bitmask()) {
            scan.listed.push((perfect + u32::from(wastes[lane]), (group * LANES + lane) as u32));
        }
    }
    perfect + u32::from(least)
}

/// Adds the repeats of each guess in a group to its waste. Gives up as soon as no waste is under `limit`.
#[inline(always)]
fn add_repeats<S: Simd, const BYTES: usize>(
    simd: S,
    rows: &[&[Block]],
    group: usize,
    mut waste: u8x64<S>,
    limit: u8,
) -> Option<u8x64<S>> {
    let mut done = (rows.len() - 1) % AT_ONCE + 1;
    waste.simd_lt(limit).any_true().then_some(())?;
    for later in 1..done {
        waste = add_repeats_of::<S, BYTES, 1>(simd, &rows[..=later], group, waste);
    }
    while waste.simd_lt(limit).any_true() {
        if done == rows.len() {
            return Some(waste);
        }
        done += AT_ONCE;
        waste = add_repeats_of::<S, BYTES, AT_ONCE>(simd, &rows[..done], group, waste);
    }
    None
}

/// Adds one to the waste for each of the last `N` rows that repeats the class of any row before it.
#[inline(always)]
fn add_repeats_of<S: Simd, const BYTES: usize, const N: usize>(
    simd: S,
    rows: &[&[Block]],
    group: usize,
    mut waste: u8x64<S>,
) -> u8x64<S> {
    let (earlier, last) = rows.split_at(rows.len() - N);
    let mut classes = [[u8x64::splat(simd, 0); BYTES]; N];
    // For each of the last rows, the least difference from an earlier row. A repeat makes it 0.
    let mut nearest = [u8x64::splat(simd, 1); N];
    for index in 0..N {
        classes[index] = load(simd, last[index], group);
        for before in 0..index {
            nearest[index] = nearest[index].min(difference(classes[index], classes[before]));
        }
    }
    for row in earlier {
        let other = load(simd, row, group);
        for index in 0..N {
            nearest[index] = nearest[index].min(difference(classes[index], other));
        }
    }
    for nearest in nearest {
        waste = waste.saturating_add(nearest ^ 1);
    }
    waste
}

#[inline(always)]
fn load<S: Simd, const BYTES: usize>(simd: S, row: &[Block], group: usize) -> [u8x64<S>; BYTES] {
    let mut class = [row[group * BYTES].load(simd); BYTES];
    class[BYTES - 1] = row[group * BYTES + BYTES - 1].load(simd);
    class
}

/// Returns a byte that is 0 only where the two classes are equal.
#[inline(always)]
fn difference<S: Simd, const BYTES: usize>(one: [u8x64<S>; BYTES], other: [u8x64<S>; BYTES]) -> u8x64<S> {
    (one[0] ^ other[0]) | (one[BYTES - 1] ^ other[BYTES - 1])
}
