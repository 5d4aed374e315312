//! Renames colours and reorders pegs so that a game's first guess becomes the lowest code of its kind. For example,
//! `vgvo` becomes `rroy`. There are only a few kinds, so games with different first guesses can share cached work.

use std::cmp::Reverse;

use crate::game::mastermind::{Code, MAX_PEGS, Rules};
use crate::util::sort::Arrange;

/// A renaming of colours with a reordering of pegs. Applied to both a secret and a guess, it leaves the feedback
/// unchanged.
pub struct Relabelling {
    /// For each new peg, the old peg that it is taken from.
    pegs: [usize; MAX_PEGS],
    /// The new symbol for each old symbol.
    colors: [u8; 128],
}

impl Relabelling {
    /// Returns the relabelling that makes `opening` the lowest code of its kind, or `None` if it is the lowest already.
    /// The rules must allow `opening`.
    pub fn for_opening(rules: &Rules, opening: &Code) -> Option<Self> {
        let symbols = opening.as_bytes();
        let mut by_use = rules.colors().as_bytes().to_vec();
        by_use.arrange_by_key(|color| Reverse(symbols.iter().filter(|symbol| *symbol == color).count()));
        let mut colors: [u8; 128] = std::array::from_fn(|symbol| symbol as u8);
        for (old, new) in by_use.iter().zip(rules.colors().bytes()) {
            colors[usize::from(*old)] = new;
        }
        let mut pegs: [usize; MAX_PEGS] = std::array::from_fn(|peg| peg);
        pegs[..symbols.len()].arrange_by_key(|&peg| by_use.iter().position(|color| *color == symbols[peg]));
        Some(Self { pegs, colors }).filter(|relabelling| relabelling.apply(opening) != *opening)
    }

    /// Relabels a code, which must have as many pegs as the opening.
    pub fn apply(&self, code: &Code) -> Code {
        let symbols = code.as_bytes();
        Code::from_fn(symbols.len(), |peg| self.colors[usize::from(symbols[self.pegs[peg]])])
    }
}

/// Returns the lowest code that differs from `code` only in the names of its colours and the order of its pegs.
pub fn lowest_like(rules: &Rules, code: &Code) -> Code {
    Relabelling::for_opening(rules, code).map_or(*code, |relabelling| relabelling.apply(code))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_opening_becomes_one_of_five_and_no_feedback_changes() {
        let rules = Rules::default();
        let codes = || (0..2401).map(|index| rules.nth_code(index));
        let kinds: BTreeSet<String> = codes().map(|code| lowest_like(&rules, &code).to_string()).collect();
        assert_eq!(Vec::from_iter(kinds), ["royg", "rroo", "rroy", "rrro", "rrrr"]);
        let opening = rules.code("vgvo").unwrap();
        let relabelling = Relabelling::for_opening(&rules, &opening).unwrap();
        for secret in codes() {
            assert_eq!(
                relabelling.apply(&secret).feedback(&relabelling.apply(&opening)),
                secret.feedback(&opening)
            );
        }
    }
}
