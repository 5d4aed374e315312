//! Lists all codes that the rules allow, and splits sets of them by feedback.

use std::sync::Arc;

use fearless_simd::Level;

use super::kernel::{Demands, NO_DEMANDS, Role, Shape, Symmetry};
use super::lanes::{Block, Columns, LANES};
use super::{Class, Clue, Code, Kernel, Puzzle};

/// Every code that the rules allow. The strategies refer to a code by its number.
pub struct Space {
    pub puzzle: Arc<dyn Puzzle>,
    pub kernel: Box<dyn Kernel>,
    pub shape: Shape,
    /// All codes, laid out for vector instructions.
    pub columns: Columns,
    /// The vector instructions to use.
    pub level: Level,
}

impl Space {
    /// Lists the codes. The rules must be small enough for that.
    pub fn new(puzzle: Arc<dyn Puzzle>) -> Self {
        let kernel = puzzle.kernel();
        let shape = kernel.shape();
        let columns = kernel.columns(&Vec::from_iter(0..shape.codes as u32));
        Self { puzzle, kernel, shape, columns, level: Level::new() }
    }

    pub fn code_at(&self, number: u32) -> Code {
        self.kernel.code_at(number)
    }

    /// Returns the number of a code. The rules must allow the code.
    pub fn number(&self, code: &Code) -> u32 {
        self.kernel.number(code)
    }

    /// Returns the number of classes. No guess makes more parts than that.
    pub fn class_count(&self) -> usize {
        self.shape.few_classes.as_ref().map_or(usize::from(self.shape.win) + 1, Vec::len)
    }

    /// Returns how many bytes a class takes, and so how many blocks a row has for each group of codes.
    #[inline(always)]
    pub fn class_bytes(&self) -> usize {
        1 + usize::from(self.shape.win > u8::MAX.into())
    }

    /// Returns the feedback between `code` and each code in `columns`.
    pub fn row(&self, role: Role, code: u32, columns: &Columns) -> Vec<Block> {
        let mut row = vec![Block::default(); columns.groups() * self.class_bytes()];
        self.kernel.score(self.level, role, &[code], columns, 0..columns.groups(), &mut row);
        row
    }

    /// Returns the class that a row holds for the code at `index` in its columns.
    #[inline(always)]
    pub fn class_at(&self, row: &[Block], index: u32) -> Class {
        let (group, lane) = (index as usize / LANES, index as usize % LANES);
        match self.class_bytes() {
            1 => row[group].0[lane].into(),
            _ => Class::from_le_bytes([row[2 * group].0[lane], row[2 * group + 1].0[lane]]),
        }
    }

    /// Returns the non-empty parts into which a guess splits the candidates, in order of class.
    pub fn split(&self, candidates: &[u32], guess: u32) -> Vec<(Class, Vec<u32>)> {
        let row = self.row(Role::Guess, guess, &self.kernel.columns(candidates));
        let classes = || (0..).map(|index| usize::from(self.class_at(&row, index))).take(candidates.len());
        // Each class's entry first counts its codes, and then holds the index of its part.
        let mut entries = vec![0u32; usize::from(self.shape.win) + 1];
        let mut present = Vec::new();
        for class in classes() {
            if entries[class] == 0 {
                present.push(class as u32);
            }
            entries[class] += 1;
        }
        present.sort_unstable();
        let mut parts = Vec::with_capacity(present.len());
        for class in present {
            let size = std::mem::replace(&mut entries[class as usize], parts.len() as u32);
            parts.push((class as Class, Vec::with_capacity(size as usize)));
        }
        for (class, &code) in classes().zip(candidates) {
            parts[entries[class] as usize].1.push(code);
        }
        parts
    }

    /// Lists the parts that still have to be played after a guess, which is every part but the win.
    pub fn parts_left(&self, candidates: &[u32], guess: u32) -> Vec<(Class, Vec<u32>)> {
        let mut parts = self.split(candidates, guess);
        parts.pop_if(|(class, _)| *class == self.shape.win);
        parts
    }

    /// Returns the candidates that are still possible after a clue.
    pub fn narrow(&self, candidates: &[u32], clue: &Clue) -> Vec<u32> {
        let mut parts = self.split(candidates, self.number(&clue.guess)).into_iter();
        parts.find(|(class, _)| *class == clue.class).map_or_else(Vec::new, |(_, part)| part)
    }

    /// Returns what a guess and its feedback demand of later guesses.
    #[inline]
    pub fn demands(&self, guess: u32, class: Class) -> Demands {
        if self.shape.has_demands { self.kernel.demands(guess, class) } else { NO_DEMANDS }
    }

    /// Returns what a history of legal guesses demands of later guesses.
    pub fn demands_after(&self, history: &[Clue]) -> Demands {
        history.last().map_or(NO_DEMANDS, |clue| self.demands(self.number(&clue.guess), clue.class))
    }

    /// Returns the symmetry that is left after a history, in a game that has one.
    pub fn symmetry_after(&self, history: &[Clue]) -> Option<Box<dyn Symmetry>> {
        let start = self.kernel.symmetry()?;
        Some(history.iter().fold(start, |before, clue| before.after(self.number(&clue.guess))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::deduction::{Deduction, lanes, reference};
    use crate::game::mastermind::Rules;

    #[test]
    fn every_vector_path_splits_mastermind_by_the_plain_feedback() {
        let most_colors = Rules::new(2, "0123456789abcdefghijklmnopqrstuvwxyz", true, 10).unwrap().puzzle();
        let boards = [(4, 7, true), (4, 10, false), (18, 2, true)];
        let boards = boards.map(|(pegs, colors, repeats)| reference::mastermind(pegs, colors, repeats, 10));
        for puzzle in boards.into_iter().chain([most_colors]) {
            let mut space = Space::new(puzzle.clone());
            for level in lanes::levels() {
                space.level = level;
                for &number in space.shape.secrets.iter().step_by(space.shape.codes / 7) {
                    let guess = space.code_at(number);
                    for (class, part) in space.split(&space.shape.secrets, number) {
                        assert!(space.shape.few_classes.as_ref().unwrap().contains(&(class as u8)));
                        assert!(part.iter().all(|&code| puzzle.class(&space.code_at(code), &guess) == class));
                    }
                    assert_eq!(space.number(&guess), number);
                }
            }
        }
    }
}
