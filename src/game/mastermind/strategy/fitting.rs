//! Finds the codes that fit a history, by backtracking peg by peg and without listing all codes.

use std::ops::ControlFlow;

use crate::game::mastermind::{Clue, Code, MAX_COLORS, MAX_PEGS, Rules};

/// Returns the code at index `place` in the sorted list of the codes that fit the history.
pub fn nth(rules: &Rules, history: &[Clue], mut place: usize) -> Option<Code> {
    if history.is_empty() {
        return Some(rules.nth_code(place as u32));
    }
    let mut stop_at_place = |digits: &[u8]| match place.checked_sub(1) {
        Some(left) => {
            place = left;
            ControlFlow::Continue(())
        }
        None => ControlFlow::Break(rules.code_from_digits(digits)),
    };
    Search::new(rules, history).extend(0, &mut stop_at_place).break_value()
}

/// Counts the codes that fit the history.
pub fn count(rules: &Rules, history: &[Clue]) -> usize {
    if history.is_empty() {
        return rules.code_count() as usize;
    }
    let mut found = 0;
    let _ = Search::new(rules, history).extend(0, &mut |_| {
        found += 1;
        ControlFlow::Continue(())
    });
    found
}

/// What one clue still requires of the pegs that have no colour yet.
struct Constraint {
    guess: [u8; MAX_PEGS],
    /// For each colour, its count in the guess minus its count in the code so far.
    unmatched: [i8; MAX_COLORS],
    /// The exact matches that are still needed.
    exact: i16,
    /// The matches that are still needed, exact and misplaced together.
    matched: i16,
}

impl Constraint {
    /// Returns what this colour at this peg adds to the exact matches, and to all matches. Each number is 0 or 1.
    fn gain(&self, peg: usize, color: usize) -> (i16, i16) {
        ((usize::from(self.guess[peg]) == color).into(), (self.unmatched[color] > 0).into())
    }

    /// Whether the remaining pegs could still satisfy the clue, if `peg` gets `color`.
    fn allows(&self, peg: usize, color: usize, pegs_after: i16) -> bool {
        let (exact, matched) = self.gain(peg, color);
        [self.exact - exact, self.matched - matched].iter().all(|left| (0..=pegs_after).contains(left))
    }

    /// Updates the counts for giving `color` to `peg`.
    fn place(&mut self, peg: usize, color: usize) {
        let (exact, matched) = self.gain(peg, color);
        self.exact -= exact;
        self.matched -= matched;
        self.unmatched[color] -= 1;
    }

    /// Undoes [`Constraint::place`].
    fn remove(&mut self, peg: usize, color: usize) {
        self.unmatched[color] += 1;
        let (exact, matched) = self.gain(peg, color);
        self.exact += exact;
        self.matched += matched;
    }
}

/// Builds codes from the left, and backtracks as soon as some clue cannot be satisfied.
struct Search<'a> {
    rules: &'a Rules,
    constraints: Vec<Constraint>,
    digits: [u8; MAX_PEGS],
}

impl<'a> Search<'a> {
    fn new(rules: &'a Rules, history: &[Clue]) -> Self {
        let constraint = |clue: &Clue| {
            let guess = rules.digits(&clue.guess);
            let mut unmatched = [0; MAX_COLORS];
            guess[..rules.pegs()].iter().for_each(|&color| unmatched[usize::from(color)] += 1);
            Constraint {
                guess,
                unmatched,
                exact: clue.exact.into(),
                matched: i16::from(clue.exact) + i16::from(clue.misplaced),
            }
        };
        Self { rules, constraints: history.iter().map(constraint).collect(), digits: [0; MAX_PEGS] }
    }

    /// Tries every way to fill the pegs from `peg` on, and visits each code that fits until `visit` breaks.
    fn extend(
        &mut self,
        peg: usize,
        visit: &mut impl FnMut(&[u8]) -> ControlFlow<Code>,
    ) -> ControlFlow<Code> {
        if peg == self.rules.pegs() {
            return visit(&self.digits);
        }
        let pegs_after = (self.rules.pegs() - peg - 1) as i16;
        for color in 0..self.rules.colors().len() {
            let is_free = self.rules.repeats() || !self.digits[..peg].contains(&(color as u8));
            if is_free && self.constraints.iter().all(|constraint| constraint.allows(peg, color, pegs_after))
            {
                self.digits[peg] = color as u8;
                self.constraints.iter_mut().for_each(|constraint| constraint.place(peg, color));
                self.extend(peg + 1, visit)?;
                self.constraints.iter_mut().for_each(|constraint| constraint.remove(peg, color));
            }
        }
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;

    #[test]
    fn the_search_finds_what_a_filter_finds() {
        let mut stream = Seed::new("fitting").stream("test", 0);
        for (pegs, colors, repeats) in
            [(4, "roygbiv", true), (4, "012345", false), (9, "ab", true), (1, "abc", true)]
        {
            let rules = Rules::new(pegs, colors, repeats, 10).unwrap();
            for length in [1, 2, 3].repeat(10) {
                let secret = rules.draw(&mut stream);
                let history: Vec<Clue> = (0..length)
                    .map(|_| rules.draw(&mut stream))
                    .map(|guess| Clue::new(guess, secret.feedback(&guess)))
                    .collect();
                let codes = (0..rules.code_count() as u32).map(|index| rules.nth_code(index));
                let expected: Vec<Code> =
                    codes.filter(|code| history.iter().all(|clue| clue.admits(code))).collect();
                assert_eq!(count(&rules, &history), expected.len());
                assert_eq!(nth(&rules, &history, 0), Some(expected[0]));
                assert_eq!(nth(&rules, &history, expected.len() - 1).as_ref(), expected.last());
            }
        }
    }
}
