//! Estimates the guesses that a set of codes still needs. Any estimate is fair to all bots; a good one leaves
//! less luck in their skill.

use super::encoding::class_of;
use super::greedy;
use super::measure::{self, Cost, Measure};
use super::space::Space;
use crate::game::luck::UNITS_PER_POINT;
use crate::game::mastermind::{Clue, Code, Rules};

const UNIT: u64 = UNITS_PER_POINT as u64;

/// Playing the sets out takes too long for more games than this, or for more codes times kinds of feedback.
const MAX_GAMES_PLAYED_OUT: u32 = 1000;
const MAX_SIZE_PLAYED_OUT: usize = 36_000;

/// The curve starts at this many guesses, and a guess is taken to tell this share of the most that it could.
/// Both are in percent, and were fitted to `builtin:entropy` on the default rules.
const CURVE_START: u64 = 115;
const CURVE_YIELD: u64 = 87;

/// One way to estimate, for one set of rules.
pub struct Estimator {
    pub space: Space,
    /// If present, a set is played out as `builtin:entropy` would. If not, only its size counts.
    entropy: Option<Cost>,
}

impl Estimator {
    /// The best that a run of so many `games` can afford. The rules must have few enough codes to list.
    pub fn new(rules: &Rules, games: u32) -> Self {
        let space = Space::new(rules);
        let codes = space.codes.len();
        let plays_out = games <= MAX_GAMES_PLAYED_OUT && codes * space.classes.len() <= MAX_SIZE_PLAYED_OUT;
        Self { entropy: plays_out.then(|| Cost::new(Measure::Entropy, codes)), space }
    }

    /// What the codes that a `guess` has left after a `history` will add to the score, summed over them. It is in units.
    /// A code that is not found in time adds one more than the turns that are left.
    pub fn total_after(&self, history: &[Clue], guess: Code, left: &[u32]) -> u64 {
        let size = left.len() as u64;
        let turns = self.space.rules.max_turns().saturating_sub(history.len() as u32 + 1);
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
        let feedback = self.space.spell(left[0]).feedback(&guess);
        let history = [history, &[Clue::new(guess, feedback)]].concat();
        let next = greedy::best_guess(&self.space, entropy, left, &history);
        let parts = self.space.parts_left(left, next);
        size * UNIT + parts.map(|part| self.total_after(&history, self.space.spell(next), &part)).sum::<u64>()
    }

    /// Most small sets have a member that tells all the others apart, or all but two. Then no search is needed.
    fn total_if_easy(&self, codes: &[u32]) -> Option<u64> {
        if codes.len() > self.space.classes.len() {
            return None;
        }
        let codes: Vec<Code> = codes.iter().map(|&code| self.space.spell(code)).collect();
        let parts_by = |guess: &Code| {
            let mut is_seen = [false; 256];
            codes
                .iter()
                .filter(|code| {
                    !std::mem::replace(&mut is_seen[usize::from(class_of(code.feedback(guess)))], true)
                })
                .count()
        };
        let most_parts = codes.iter().map(parts_by).max()?;
        (most_parts + 1 >= codes.len()).then(|| (3 * codes.len() - most_parts - 1) as u64)
    }

    fn total_by_size(&self, size: u64, turns: u32) -> u64 {
        let unlimited = size * self.mean_by_size(size);
        // Each guess is taken to split a set into half as many parts as there are kinds of feedback.
        let parts = (self.space.classes.len() as u64 / 2).max(1);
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

    fn mean_by_size(&self, size: u64) -> u64 {
        let log = |number: u64| measure::log2(number) >> (measure::PLACES - UNIT.ilog2());
        let told_by_a_guess = log(self.space.classes.len() as u64) * CURVE_YIELD / 100;
        CURVE_START * UNIT / 100 + log(size) * UNIT / told_by_a_guess
    }
}
