//! Skips guesses that are equivalent by symmetry.
//!
//! Take a renaming of colours and a reordering of pegs that leaves every earlier guess unchanged. Two guesses that
//! differ only by that change are equally good, so only the lower one needs to be tried.

use std::sync::Arc;

use super::pegs::{AllCodes, MAX_LISTED_PEGS, Pegs};
use crate::game::deduction::kernel::Symmetry;
use crate::game::mastermind::{MAX_COLORS, Rules};

/// The most pegs for which every permutation is considered. With more pegs, only swaps of two pegs are considered.
const MAX_PEGS_IN_ALL_ORDERS: usize = 6;

/// Marks a colour that a mapping has not given a new name yet.
const UNSET: u8 = u8::MAX;

/// A reordering of pegs with a renaming of colours. It turns a code into its *image*, whose peg `p` has
/// colour `colors[code[pegs[p]]]`. Colours that no guess has had are [`UNSET`].
#[derive(Clone, Copy)]
struct Mapping {
    pegs: [u8; MAX_LISTED_PEGS],
    colors: [u8; MAX_COLORS],
}

/// The mappings that leave every guess so far unchanged. If one of these mappings turns one guess into another, the two
/// guesses are equally good.
pub struct PegSymmetry {
    all: Arc<AllCodes>,
    pegs: usize,
    repeats: bool,
    mappings: Vec<Mapping>,
    /// A bit for each colour that no guess has had.
    unguessed: u64,
}

impl PegSymmetry {
    /// Returns the symmetry before the first guess.
    pub fn new(all: Arc<AllCodes>) -> Self {
        let rules = &all.rules;
        let mut orders = vec![std::array::from_fn(|peg| peg as u8)];
        for last in 1..rules.pegs() {
            let orders_to_extend = if rules.pegs() <= MAX_PEGS_IN_ALL_ORDERS { orders.len() } else { 1 };
            for (order, other) in
                (0..orders_to_extend).flat_map(|order| (0..last).map(move |other| (order, other)))
            {
                let mut swapped: [u8; MAX_LISTED_PEGS] = orders[order];
                swapped.swap(other, last);
                orders.push(swapped);
            }
        }
        let mappings = orders.into_iter().map(|pegs| Mapping { pegs, colors: [UNSET; MAX_COLORS] }).collect();
        Self { pegs: rules.pegs(), repeats: rules.repeats(), mappings, unguessed: all_colors(rules), all }
    }

    /// Returns false if a lower guess is known to be just as good. `absent` has a bit for each colour that no candidate
    /// has; such colours are interchangeable.
    fn is_lowest(&self, guess: &Pegs, mut absent: u64) -> bool {
        let digits = &guess.digits[..self.pegs];
        for &color in digits {
            if absent & 1 << color != 0 && u32::from(color) != absent.trailing_zeros() {
                return false;
            }
            if !self.repeats {
                absent &= !(1 << color);
            }
        }
        !self.mappings.iter().any(|mapping| self.lowers(mapping, digits))
    }

    /// Whether the guess's image is lower than the guess. Each unguessed colour is renamed to the lowest one
    /// that is still free.
    fn lowers(&self, mapping: &Mapping, digits: &[u8]) -> bool {
        let mut colors = mapping.colors;
        let mut free = self.unguessed;
        for (&from, &color) in mapping.pegs.iter().zip(digits) {
            let image = &mut colors[usize::from(digits[usize::from(from)])];
            if *image == UNSET {
                *image = free.trailing_zeros() as u8;
                free &= free - 1;
            }
            if *image != color {
                return *image < color;
            }
        }
        false
    }
}

impl Symmetry for PegSymmetry {
    fn after(&self, guess: u32) -> Box<dyn Symmetry> {
        let guess = self.all.get(guess);
        let extend = |mapping: &Mapping| {
            let mut mapping = *mapping;
            let mut free = self.unguessed;
            for (&from, &color) in mapping.pegs.iter().zip(&guess.digits[..self.pegs]) {
                let image = &mut mapping.colors[usize::from(guess.digits[usize::from(from)])];
                if *image == UNSET && free & 1 << color != 0 {
                    *image = color;
                    free &= !(1 << color);
                }
                if *image != color {
                    return None;
                }
            }
            Some(mapping)
        };
        Box::new(Self {
            all: self.all.clone(),
            mappings: self.mappings.iter().filter_map(extend).collect(),
            unguessed: self.unguessed & !guess.colors,
            ..*self
        })
    }

    fn lowest_test(&self, candidates: &[u32]) -> Option<Box<dyn Fn(u32) -> bool + '_>> {
        let all = &*self.all;
        let absent =
            candidates.iter().fold(all_colors(&all.rules), |absent, &code| absent & !all.get(code).colors);
        let excludes_any =
            self.mappings.len() > 1 || self.unguessed.count_ones() > 1 || absent.count_ones() > 1;
        excludes_any.then(|| Box::new(move |guess| self.is_lowest(all.get(guess), absent)) as Box<_>)
    }
}

fn all_colors(rules: &Rules) -> u64 {
    (1 << rules.colors().len()) - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_game_has_five_first_guesses() {
        let rules = Rules::default();
        let symmetry = PegSymmetry::new(Arc::new(AllCodes::new(&rules)));
        let lowest = (0..2401).filter(|&code| symmetry.is_lowest(symmetry.all.get(code), 0));
        assert_eq!(
            lowest.map(|code| rules.nth_code(code).to_string()).collect::<Vec<_>>(),
            ["rrrr", "rrro", "rroo", "rroy", "royg"]
        );
    }
}
