//! Lists all codes that the rules allow, in sorted order and in a form that is quick to compare.

use fearless_simd::{Level, dispatch};

use super::encoding::{Class, Pegs, class_of};
use super::lanes::{Block, Columns, LANES};
use crate::game::mastermind::{Clue, Code, Feedback, Rules};

/// The most codes that a [`Space`] lists.
pub const MAX_CODES: u64 = 1 << 20;

/// Every code that the rules allow. The strategies refer to a code by its *number*, which is its index in `codes`.
pub struct Space {
    pub rules: Rules,
    pub codes: Vec<Pegs>,
    /// The contents of `codes`, laid out for vector instructions.
    pub columns: Columns,
    /// Every feedback that can occur, the most common first.
    pub classes: Vec<Class>,
    /// The class of the feedback in which every peg is exact.
    pub win: Class,
    /// The vector instructions to use.
    pub level: Level,
}

impl Space {
    /// Lists the codes. The rules must have at most [`MAX_CODES`] codes.
    pub fn new(rules: &Rules) -> Self {
        let count = rules.code_count() as u32;
        let codes: Vec<Pegs> = (0..count).map(|index| Pegs::new(rules, &rules.nth_code(index))).collect();
        let pegs = rules.pegs() as u8;
        let feedbacks = (0..=pegs)
            .flat_map(|exact| (0..=pegs - exact).map(move |misplaced| Feedback { exact, misplaced }));
        // With all other pegs right, the last cannot be misplaced.
        let mut classes: Vec<Class> = feedbacks
            .filter(|feedback| !(feedback.exact + 1 == pegs && feedback.misplaced == 1))
            .map(class_of)
            .collect();
        // A fixed sample of pairs of codes shows which classes are common.
        let mut times_seen = [0u32; 256];
        for sample in 0..1000u32 {
            let [secret, guess] =
                [0x9e37_79b1, 0x85eb_ca6b].map(|stride| rules.nth_code(sample.wrapping_mul(stride) % count));
            times_seen[usize::from(class_of(secret.feedback(&guess)))] += 1;
        }
        classes.sort_by_key(|&class| std::cmp::Reverse(times_seen[usize::from(class)]));
        let columns = Columns::new(rules, &codes);
        let win = class_of(Feedback { exact: pegs, misplaced: 0 });
        Self { rules: rules.clone(), codes, columns, classes, win, level: Level::new() }
    }

    /// Returns the numbers of all codes.
    pub fn all(&self) -> Vec<u32> {
        (0..self.codes.len() as u32).collect()
    }

    pub fn pegs(&self, code: u32) -> &Pegs {
        &self.codes[code as usize]
    }

    /// Returns the code with this number, in the rules' own symbols.
    pub fn code_at(&self, code: u32) -> Code {
        self.rules.code_from_digits(&self.pegs(code).digits)
    }

    /// Returns the number of a code. The rules must allow the code.
    pub fn number(&self, code: &Code) -> u32 {
        let Pegs { digits, .. } = Pegs::new(&self.rules, code);
        self.codes.partition_point(|pegs| pegs.digits < digits) as u32
    }

    /// Returns the pegs of each of these codes.
    pub fn gather(&self, codes: &[u32]) -> Vec<Pegs> {
        codes.iter().map(|&code| *self.pegs(code)).collect()
    }

    /// Returns the class of the feedback between `code` and each code in `columns`.
    pub fn row(&self, code: u32, columns: &Columns) -> Vec<Block> {
        let mut row = vec![Block::default(); columns.blocks()];
        dispatch!(self.level, simd => columns.score_all(simd, self.pegs(code), &mut row));
        row
    }

    /// Returns the non-empty parts into which a guess splits the candidates, in order of class.
    pub fn split(&self, candidates: &[u32], guess: u32) -> Vec<(Class, Vec<u32>)> {
        let row = self.row(guess, &Columns::new(&self.rules, &self.gather(candidates)));
        let mut parts: Vec<(Class, Vec<u32>)> = (0..=self.win).map(|class| (class, Vec::new())).collect();
        for (place, &code) in candidates.iter().enumerate() {
            parts[usize::from(row[place / LANES].0[place % LANES])].1.push(code);
        }
        parts.retain(|(_, part)| !part.is_empty());
        parts
    }

    /// Lists the parts that still have to be played after a guess, which is every part but the win.
    pub fn parts_left(&self, candidates: &[u32], guess: u32) -> impl Iterator<Item = Vec<u32>> {
        let parts = self.split(candidates, guess).into_iter();
        parts.filter(|(class, _)| *class != self.win).map(|(_, part)| part)
    }

    /// Lists the parts that still have to be played after a guess, each with the clue that leads to it.
    pub fn branches(&self, candidates: &[u32], guess: u32) -> impl Iterator<Item = (Clue, Vec<u32>)> {
        let code = self.code_at(guess);
        self.parts_left(candidates, guess)
            .map(move |part| (Clue::new(code, self.code_at(part[0]).feedback(&code)), part))
    }

    /// Returns the candidates that are still possible after a clue.
    pub fn narrow(&self, candidates: &[u32], clue: &Clue) -> Vec<u32> {
        let part = self
            .split(candidates, self.number(&clue.guess))
            .into_iter()
            .find(|(class, _)| *class == class_of(clue.feedback()));
        part.map_or_else(Vec::new, |(_, part)| part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vector_path_gives_the_plain_feedback() {
        for (pegs, colors, repeats) in [
            (4, "roygbiv", true),
            (4, "0123456789", false),
            (18, "ab", true),
            (2, "0123456789abcdefghijklmnopqrstuvwxyz", true),
        ] {
            let mut space = Space::new(&Rules::new(pegs, colors, repeats, 10).unwrap());
            for level in super::super::lanes::levels() {
                space.level = level;
                for guess in space.all().into_iter().step_by(space.codes.len() / 7) {
                    for (class, part) in space.split(&space.all(), guess) {
                        assert!(space.classes.contains(&class));
                        assert!(
                            part.iter()
                                .all(|&code| class_of(space.code_at(code).feedback(&space.code_at(guess)))
                                    == class)
                        );
                    }
                    assert_eq!(space.number(&space.code_at(guess)), guess);
                }
            }
        }
    }
}
