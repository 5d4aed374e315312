//! Computes canonical keys. Sets that differ only in the names of their colours and the order of their pegs have the
//! same cost. Most such sets get the same key here, so that they share one cache entry.

use super::pegs::{AllCodes, MAX_LISTED_PEGS};
use crate::game::deduction::kernel::Key;
use crate::game::mastermind::MAX_COLORS;

/// Applies the last step of SplitMix64, which spreads every bit of a number over all 64 bits.
#[inline(always)]
fn mix_bits(mut number: u64) -> u64 {
    number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

/// Returns the key of a set after putting its pegs and colours into a canonical order.
///
/// The order follows from how often each colour occurs at each peg. If those counts are tied, symmetric sets may get
/// different keys, which only costs time.
pub fn canonical_key(all: &AllCodes, codes: &[u32]) -> Key {
    let pegs = all.rules.pegs();
    let colors = all.rules.colors().len();
    let mut counts = [[0u16; MAX_COLORS]; MAX_LISTED_PEGS];
    for &code in codes {
        for (counts, &color) in counts.iter_mut().zip(&all.get(code).digits[..pegs]) {
            counts[usize::from(color)] += 1;
        }
    }
    let counts = &counts[..pegs];

    // Each colour and each peg gets a fingerprint that does not depend on the order of the others. Any such number
    // would do; the constants only make ties rarer.
    let mut totals = [0u32; MAX_COLORS];
    for counts in counts {
        totals
            .iter_mut()
            .zip(&counts[..colors])
            .for_each(|(total, &count)| *total += u32::from(count) * (u32::from(count) + 64));
    }
    let mut peg_fingerprints = [0u64; MAX_LISTED_PEGS];
    for (fingerprint, counts) in peg_fingerprints.iter_mut().zip(counts) {
        let pairs = counts[..colors].iter().zip(totals);
        *fingerprint = pairs
            .map(|(&count, total)| u64::from(total + 7 * u32::from(count)).pow(2).wrapping_mul(count.into()))
            .fold(0, u64::wrapping_add);
    }
    let peg_places = sorted_indexes::<MAX_LISTED_PEGS>(&peg_fingerprints[..pegs]);
    let mut color_fingerprints = [0u64; MAX_COLORS];
    for (counts, place) in counts.iter().zip(peg_places) {
        let weight = mix_bits(1 + u64::from(place));
        color_fingerprints.iter_mut().zip(&counts[..colors]).for_each(|(fingerprint, &count)| {
            *fingerprint = fingerprint.wrapping_add(weight.wrapping_mul(count.into()))
        });
    }
    let names = sorted_indexes::<MAX_COLORS>(&color_fingerprints[..colors]);

    let bits = colors.next_power_of_two().ilog2();
    codes.iter().fold(0, |key: Key, &code| {
        let digits = all.get(code).digits[..pegs].iter().zip(peg_places);
        let number: u64 = digits
            .map(|(&color, place)| u64::from(names[usize::from(color)]) << (bits * u32::from(place)))
            .sum();
        let low = mix_bits(number.wrapping_add(0x9e37_79b9_7f4a_7c15));
        key.wrapping_add(Key::from(mix_bits(low ^ 0x5851_f42d_4c95_7f2d)) << 64 | Key::from(low))
    })
}

/// Returns the index that each fingerprint would have after a stable sort.
#[inline(always)]
fn sorted_indexes<const N: usize>(fingerprints: &[u64]) -> [u8; N] {
    let mut sorted_indexes = [0; N];
    for (later, later_value) in fingerprints.iter().enumerate() {
        for (earlier, earlier_value) in fingerprints[..later].iter().enumerate() {
            let is_lower = later_value < earlier_value;
            sorted_indexes[earlier] += u8::from(is_lower);
            sorted_indexes[later] += u8::from(!is_lower);
        }
    }
    sorted_indexes
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::deduction::Deduction;
    use crate::game::deduction::space::Space;
    use crate::game::mastermind::Rules;

    fn key_of(space: &Space, codes: &str) -> Key {
        let numbers: Vec<u32> = codes.split(' ').map(|code| space.number(&code.parse().unwrap())).collect();
        space.kernel.canonical_key(&numbers).unwrap()
    }

    #[test]
    fn a_symmetric_set_has_the_same_key() {
        let space = Space::new(Rules::default().puzzle());
        // The second set has the pegs reversed, and r, o, y and g renamed to v, r, b and o.
        assert_eq!(key_of(&space, "rrro rroy royg rrrr"), key_of(&space, "rvvv brvv obrv vvvv"));
    }

    #[test]
    fn the_largest_sets_have_keys() {
        let space = Space::new(Rules::new(15, "ab", true, 10).unwrap().puzzle());
        let all = space.shape.secrets.clone();
        let (starting_with_a, starting_with_b) = all.split_at(all.len() / 2);
        assert_eq!(space.kernel.canonical_key(starting_with_a), space.kernel.canonical_key(starting_with_b));
        assert_ne!(space.kernel.canonical_key(starting_with_a), space.kernel.canonical_key(&all));
    }

    #[test]
    fn sets_with_the_same_key_have_the_same_feedback_among_their_codes() {
        let space = Space::new(Rules::new(3, "abc", true, 10).unwrap().puzzle());
        let mut keys = HashSet::new();
        let mut keys_with_feedback = HashSet::new();
        for set in (0..27).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c]))) {
            let mut feedback =
                [0, 1, 2].map(|at| space.code_at(set[at]).feedback(&space.code_at(set[(at + 1) % 3])));
            feedback.sort();
            keys.insert(space.kernel.canonical_key(&set));
            keys_with_feedback.insert((space.kernel.canonical_key(&set), feedback));
        }
        assert_eq!(keys.len(), keys_with_feedback.len());
        assert!(keys.len() < 2925 / 4, "few sets share a key: {}", keys.len());
    }
}
