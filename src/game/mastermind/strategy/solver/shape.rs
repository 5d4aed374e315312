//! Sets that differ only by the names of their colours and the order of their pegs cost the same. Most such sets get
//! the same key here, so that the work on one serves them all.

use super::cache::Key;
use crate::game::mastermind::MAX_COLORS;
use crate::game::mastermind::strategy::encoding::MAX_LISTED_PEGS;
use crate::game::mastermind::strategy::space::Space;

/// SplitMix64's last step, which spreads every bit of a number over all 64.
#[inline(always)]
fn mixed(mut number: u64) -> u64 {
    number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

/// The key of the set after a renaming and a reordering that follow from how often each colour is at each peg. Where
/// those counts are tied, sets of one shape may get different keys, which costs only time.
pub fn shape_key(space: &Space, codes: &[u32]) -> Key {
    let pegs = space.rules.pegs();
    let colors = space.rules.colors().len();
    let mut counts = [[0u16; MAX_COLORS]; MAX_LISTED_PEGS];
    for &code in codes {
        for (counts, &color) in counts.iter_mut().zip(&space.pegs(code).digits[..pegs]) {
            counts[usize::from(color)] += 1;
        }
    }
    let counts = &counts[..pegs];

    // A colour or a peg is known by a number that does not depend on the order of the others. Any such number
    // would do, and the constants only make ties rarer.
    let mut totals = [0u32; MAX_COLORS];
    for counts in counts {
        totals
            .iter_mut()
            .zip(&counts[..colors])
            .for_each(|(total, &count)| *total += u32::from(count) * (u32::from(count) + 64));
    }
    let mut peg_marks = [0u64; MAX_LISTED_PEGS];
    for (mark, counts) in peg_marks.iter_mut().zip(counts) {
        let pairs = counts[..colors].iter().zip(totals);
        *mark = pairs
            .map(|(&count, total)| u64::from(total + 7 * u32::from(count)).pow(2).wrapping_mul(count.into()))
            .fold(0, u64::wrapping_add);
    }
    let peg_places = places::<MAX_LISTED_PEGS>(&peg_marks[..pegs]);
    let mut color_marks = [0u64; MAX_COLORS];
    for (counts, place) in counts.iter().zip(peg_places) {
        let weight = mixed(1 + u64::from(place));
        color_marks
            .iter_mut()
            .zip(&counts[..colors])
            .for_each(|(mark, &count)| *mark = mark.wrapping_add(weight.wrapping_mul(count.into())));
    }
    let names = places::<MAX_COLORS>(&color_marks[..colors]);

    let bits = colors.next_power_of_two().ilog2();
    codes.iter().fold(0, |key: Key, &code| {
        let digits = space.pegs(code).digits[..pegs].iter().zip(peg_places);
        let number: u64 = digits
            .map(|(&color, place)| u64::from(names[usize::from(color)]) << (bits * u32::from(place)))
            .sum();
        let low = mixed(number.wrapping_add(0x9e37_79b9_7f4a_7c15));
        key.wrapping_add(Key::from(mixed(low ^ 0x5851_f42d_4c95_7f2d)) << 64 | Key::from(low))
    })
}

/// For each mark, its place if they were sorted. Equal ones keep their order.
#[inline(always)]
fn places<const N: usize>(marks: &[u64]) -> [u8; N] {
    let mut places = [0; N];
    for (later, later_mark) in marks.iter().enumerate() {
        for (earlier, earlier_mark) in marks[..later].iter().enumerate() {
            let is_lower = later_mark < earlier_mark;
            places[earlier] += u8::from(is_lower);
            places[later] += u8::from(!is_lower);
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::mastermind::Rules;

    fn key_of(space: &Space, codes: &str) -> Key {
        let numbers: Vec<u32> = codes.split(' ').map(|code| space.number(&code.parse().unwrap())).collect();
        shape_key(space, &numbers)
    }

    #[test]
    fn a_mirror_image_has_the_same_key() {
        let space = Space::new(&Rules::default());
        // The second has the pegs reversed, and r, o, y and g renamed to v, r, b and o.
        assert_eq!(key_of(&space, "rrro rroy royg rrrr"), key_of(&space, "rvvv brvv obrv vvvv"));
    }

    #[test]
    fn the_largest_sets_have_keys() {
        let space = Space::new(&Rules::new(15, "ab", true, 10).unwrap());
        let all = space.all();
        let (starting_with_a, starting_with_b) = all.split_at(all.len() / 2);
        assert_eq!(shape_key(&space, starting_with_a), shape_key(&space, starting_with_b));
        assert_ne!(shape_key(&space, starting_with_a), shape_key(&space, &all));
    }

    #[test]
    fn sets_with_the_same_key_have_the_same_feedback_among_their_codes() {
        let space = Space::new(&Rules::new(3, "abc", true, 10).unwrap());
        let mut keys = HashSet::new();
        let mut keys_with_feedback = HashSet::new();
        for set in (0..27).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c]))) {
            let mut feedback =
                [0, 1, 2].map(|at| space.spell(set[at]).feedback(&space.spell(set[(at + 1) % 3])));
            feedback.sort();
            keys.insert(shape_key(&space, &set));
            keys_with_feedback.insert((shape_key(&space, &set), feedback));
        }
        assert_eq!(keys.len(), keys_with_feedback.len());
        assert!(keys.len() < 2925 / 4, "few sets share a key: {}", keys.len());
    }
}
