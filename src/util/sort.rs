//! A stable sort that is compiled once, for code whose speed does not matter.
//!
//! The standard library compiles its whole sort again, about 10 KB, for each call of `sort_by`. Over dozens of calls
//! that lengthens the first build. Code in a hot loop should still use the standard sorts.

use std::cmp::Ordering;

/// Sorts a slice, and keeps equal items in their order.
pub trait Arrange<T> {
    /// Does what `sort_by` does.
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Does what `sort_by_cached_key` does: each item's key is computed once.
    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = sorted_indices(self.len(), &|one, other| compare(&self[one], &self[other]));
        put_in_order(order, &mut |one, other| self.swap(one, other));
    }

    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let order = sorted_indices(self.len(), &|one, other| keys[one].cmp(&keys[other]));
        put_in_order(order, &mut |one, other| self.swap(one, other));
    }
}

fn sorted_indices(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..len).collect();
    indices.sort_by(|&one, &other| compare(one, other));
    indices
}

/// Swaps items until each index `i` holds the item that was at `order[i]`.
fn put_in_order(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        // Follow the cycle that begins here. A finished index points to itself.
        let mut index = start;
        while order[index] != start {
            let source = std::mem::replace(&mut order[index], index);
            swap(index, source);
            index = source;
        }
        order[index] = index;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_order_is_that_of_the_standard_stable_sort(items in prop::collection::vec((0..9u8, any::<u8>()), 0..60)) {
            let [mut expected, mut by_key, mut by_comparison] = [items.clone(), items.clone(), items];
            expected.sort_by_key(|item| item.0);
            by_key.arrange_by_key(|item| item.0);
            by_comparison.arrange_by(|one, other| one.0.cmp(&other.0));
            prop_assert_eq!([by_key, by_comparison], [expected.clone(), expected]);
        }
    }
}
