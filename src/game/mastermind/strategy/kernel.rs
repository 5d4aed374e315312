//! Numbers Mastermind's codes, and computes feedback for 64 codes at once.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use fearless_simd_macros::simd;

use super::canonical::canonical_key;
use super::pegs::{AllCodes, Pegs};
use super::symmetry::PegSymmetry;
use crate::game::deduction::Kernel;
use crate::game::deduction::kernel::{Curve, Key, Role, Shape, Symmetry};
use crate::game::deduction::lanes::{Block, Columns, table};
use crate::game::mastermind::{Code, Feedback, Rules};
use crate::util::sort::Arrange;

/// For each number of matching pegs up to 15, the lowest class with that many matches.
const TRIANGULAR: [u8; 16] = [0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 78, 91, 105, 120];
/// What to add to `TRIANGULAR[15]` for more than 15 matching pegs, indexed by the number of matches minus 15.
const BEYOND: [u8; 16] = [0, 16, 33, 51, 70, 90, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// Mastermind's kernel. In its columns, each group has one block for each peg, which holds the colours at that peg.
/// Then it has one block for each colour, which holds the counts of that colour.
pub struct MastermindKernel(Arc<AllCodes>);

impl MastermindKernel {
    pub fn new(rules: &Rules) -> Self {
        Self(Arc::new(AllCodes::new(rules)))
    }

    /// Lists every class that can occur, the most common first.
    fn classes(&self) -> Vec<u8> {
        let rules = &self.0.rules;
        let pegs = rules.pegs() as u8;
        let feedbacks = (0..=pegs)
            .flat_map(|exact| (0..=pegs - exact).map(move |misplaced| Feedback { exact, misplaced }));
        // With all other pegs right, the last cannot be misplaced.
        let mut classes: Vec<u8> = feedbacks
            .filter(|feedback| !(feedback.exact + 1 == pegs && feedback.misplaced == 1))
            .map(|feedback| feedback.class() as u8)
            .collect();
        // A fixed sample of pairs of codes shows which classes are common.
        let count = self.0.pegs.len() as u32;
        let mut times_seen = [0u32; 256];
        for sample in 0..1000u32 {
            let [secret, guess] =
                [0x9e37_79b1, 0x85eb_ca6b].map(|stride| rules.nth_code(sample.wrapping_mul(stride) % count));
            times_seen[usize::from(secret.feedback(&guess).class())] += 1;
        }
        classes.arrange_by_key(|&class| std::cmp::Reverse(times_seen[usize::from(class)]));
        classes
    }

    #[simd]
    fn score_with<S: Simd>(
        &self,
        simd: S,
        codes: &[u32],
        columns: &Columns,
        groups: Range<usize>,
        classes: &mut [Block],
    ) {
        let pegs = self.0.rules.pegs();
        let all_pegs = &self.0.pegs[..];
        let row_length = groups.len();
        for (place, group) in groups.enumerate() {
            let group = columns.group(group).split_at(pegs);
            for (row, &code) in codes.iter().enumerate() {
                classes[row * row_length + place] = score_group(simd, group, &all_pegs[code as usize]);
            }
        }
    }
}

impl Kernel for MastermindKernel {
    fn shape(&self) -> Shape {
        let codes = self.0.pegs.len();
        Shape {
            codes,
            secrets: (0..codes as u32).collect(),
            win: Feedback { exact: self.0.rules.pegs() as u8, misplaced: 0 }.class(),
            few_classes: Some(self.classes()),
            has_demands: false,
            prunes_guesses: false,
            curve: Curve { start: 115, efficiency: 87 },
        }
    }

    fn code_at(&self, number: u32) -> Code {
        self.0.rules.code_from_digits(&self.0.get(number).digits)
    }

    fn number(&self, code: &Code) -> u32 {
        let Pegs { digits, .. } = Pegs::new(&self.0.rules, code);
        self.0.pegs.partition_point(|pegs| pegs.digits < digits) as u32
    }

    fn columns(&self, codes: &[u32]) -> Columns {
        let rules = &self.0.rules;
        Columns::new(codes, rules.pegs() + rules.colors().len(), |code, blocks, lane| {
            let code = self.0.get(code);
            let (digits, counts) = blocks.split_at_mut(rules.pegs());
            digits.iter_mut().zip(code.digits).for_each(|(block, digit)| block.0[lane] = digit);
            counts.iter_mut().zip(code.counts).for_each(|(block, count)| block.0[lane] = count);
        })
    }

    /// The feedback is the same whichever code is the secret, so the role does not matter.
    fn score(
        &self,
        level: Level,
        _: Role,
        codes: &[u32],
        columns: &Columns,
        groups: Range<usize>,
        classes: &mut [Block],
    ) {
        dispatch!(level, simd => self.score_with(simd, codes, columns, groups, classes));
    }

    fn symmetry(&self) -> Option<Box<dyn Symmetry>> {
        Some(Box::new(PegSymmetry::new(self.0.clone())))
    }

    fn canonical_key(&self, codes: &[u32]) -> Option<Key> {
        Some(canonical_key(&self.0, codes))
    }
}

/// Returns the class of the feedback between `code` and each of the 64 codes in a group.
#[inline(always)]
fn score_group<S: Simd>(simd: S, (digits, counts): (&[Block], &[Block]), code: &Pegs) -> Block {
    let mut exact = u8x64::splat(simd, 0);
    let mut matched = u8x64::splat(simd, 0);
    for (column, &digit) in digits.iter().zip(&code.digits) {
        exact = column.load(simd).simd_eq(digit).select(exact + 1, exact);
    }
    for (column, &count) in counts.iter().zip(&code.counts) {
        matched += column.load(simd).min(count);
    }
    let in_table = matched.min(15);
    let mut first = table(simd, TRIANGULAR).swizzle_dyn_within_blocks(in_table);
    if digits.len() > 15 {
        first += table(simd, BEYOND).swizzle_dyn_within_blocks(matched - in_table);
    }
    Block((first + exact).to_array())
}
