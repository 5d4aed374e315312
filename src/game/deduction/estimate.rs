//! Estimates how many more guesses a set of codes needs, for measuring luck. Any estimate is fair to all bots, but a
//! better estimate leaves less luck in their skill.

use super::greedy;
use super::kernel::Curve;
use super::measure::{self, Cost, Measure};
use super::space::Space;
use super::{Clue, Code};
use crate::game::luck::UNITS_PER_POINT;

const UNIT: u64 = UNITS_PER_POINT as u64;

/// The most games in a run for which sets are played out. With more, that takes too long.
const MAX_GAMES_PLAYED_OUT: u32 = 1000;
/// The largest rules for which sets are played out, as the number of codes times the number of classes.
const MAX_SIZE_PLAYED_OUT: usize = 36_000;

/// Estimates the remaining guesses under one set of rules.
pub struct Estimator {
    pub space: Space,
    /// If set, a set of codes is played out as `builtin:entropy` would play it. Otherwise only the set's size is used.
    entropy: Option<Cost>,
}

impl Estimator {
    /// Creates the most accurate estimator that is quick enough for a run of `games` games.
    pub fn new(space: Space, games: u32) -> Self {
        let codes = space.shape.codes;
        let plays_out = games <= MAX_GAMES_PLAYED_OUT && codes * space.class_count() <= MAX_SIZE_PLAYED_OUT;
        Self { entropy: plays_out.then(|| Cost::new(Measure::Entropy, codes)), space }
    }

    /// Estimates what the codes that are `left` after `history` will add to the score. The result is the
    /// sum over those codes, in units of luck. A code that is not found in time adds the remaining turns plus one.
    pub fn total_after(&self, history: &[Clue], left: &[u32]) -> u64 {
        let size = left.len() as u64;
        let turns = self.space.puzzle.max_turns().saturating_sub(history.len() as u32);
        if turns == 0 {
            return size * UNIT;
        }
        if turns == 1 || size <= 2 {
            return (2 * size - 1) * UNIT;
        }
        let Some(entropy) = &self.entropy else { return self.total_by_size(size, turns) };
        if let Some(total) = self.total_if_easy(left) {
            return total * UNIT;
        }
        let next = greedy::best_guess(&self.space, entropy, left, history);
        let guess = self.space.code_at(next);
        let mut total = size * UNIT;
        for (class, part) in self.space.parts_left(left, next) {
            total += self.total_after(&[history, &[Clue { guess, class }]].concat(), &part);
        }
        total
    }

    /// Returns the total guesses for a set if one of its codes tells all the others apart, or all but two. Most small
    /// sets have such a code, and so need no search.
    fn total_if_easy(&self, codes: &[u32]) -> Option<u64> {
        if codes.len() > self.space.class_count() {
            return None;
        }
        let codes: Vec<Code> = codes.iter().map(|&code| self.space.code_at(code)).collect();
        let parts_by = |guess: &Code| {
            let mut classes: Vec<u32> =
                codes.iter().map(|code| self.space.puzzle.class(code, guess).into()).collect();
            classes.sort_unstable();
            classes.dedup();
            classes.len()
        };
        let most_parts = codes.iter().map(parts_by).max()?;
        (most_parts + 1 >= codes.len()).then(|| (3 * codes.len() - most_parts - 1) as u64)
    }

    /// Estimates the total for a set from its size and the remaining `turns` alone, in units of luck.
    fn total_by_size(&self, size: u64, turns: u32) -> u64 {
        let unlimited = size * self.mean_by_size(size);
        // Each guess is taken to split a set into half as many parts as there are kinds of feedback.
        let parts = (self.space.class_count() as u64 / 2).max(1);
        let mut found = 0;
        let mut limited = size;
        for _ in 0..turns {
            found = 1 + parts * found;
            if found >= size {
                return unlimited;
            }
            limited += size - found;
        }
        unlimited.min(limited * UNIT)
    }

    /// Estimates the mean guesses for a set of this size with no turn limit, in units of luck.
    fn mean_by_size(&self, size: u64) -> u64 {
        let log = |number: u64| measure::log2(number) >> (measure::FRACTION_BITS - UNIT.ilog2());
        let Curve { start, efficiency } = self.space.shape.curve;
        let bits_per_guess = log(self.space.class_count() as u64) * efficiency / 100;
        start * UNIT / 100 + log(size) * UNIT / bits_per_guess
    }
}
