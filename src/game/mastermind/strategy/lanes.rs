//! Computes feedback for 64 codes at once, with vector instructions that are chosen at run time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};
use fearless_simd_macros::simd;

use super::encoding::{Class, Pegs};
use crate::game::mastermind::Rules;

/// How many codes are processed at once. Each code takes one byte, or *lane*, of a vector.
pub const LANES: usize = 64;

/// How many classes one pass over the candidates counts.
pub const CLASSES_AT_ONCE: usize = 4;

/// For each number of matching pegs up to 15, the lowest class with that many matches.
const TRIANGULAR: [u8; 16] = [0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 78, 91, 105, 120];
/// What to add to `TRIANGULAR[15]` for more than 15 matching pegs, indexed by the number of matches minus 15.
const BEYOND: [u8; 16] = [0, 16, 33, 51, 70, 90, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// One byte for each of 64 codes.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block(pub [u8; LANES]);

impl Default for Block {
    fn default() -> Self {
        Self([0; LANES])
    }
}

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u8x64<S> {
        u8x64::load_array_ref(simd, &self.0)
    }
}

/// Builds a 16-entry lookup table for `swizzle_dyn_within_blocks`.
#[inline(always)]
pub fn table<S: Simd>(simd: S, entries: [u8; 16]) -> u8x64<S> {
    u8x64::block_splat(u8x16::load_array(simd, entries))
}

/// A list of codes, laid out for vector instructions.
///
/// Each group of 64 codes has one block for each peg, which holds the colours at that peg. Then it has one block for
/// each colour, which holds the counts of that colour. Unused lanes repeat the last code.
pub struct Columns {
    pegs: usize,
    /// The number of blocks in each group of 64 codes.
    width: usize,
    data: Vec<Block>,
}

impl Columns {
    pub fn new(rules: &Rules, codes: &[Pegs]) -> Self {
        let pegs = rules.pegs();
        let width = rules.pegs() + rules.colors().len();
        let mut data = vec![Block::default(); codes.len().div_ceil(LANES) * width];
        for (codes, blocks) in codes.chunks(LANES).zip(data.chunks_mut(width)) {
            for lane in 0..LANES {
                let code = &codes[lane.min(codes.len() - 1)];
                let (digits, counts) = blocks.split_at_mut(pegs);
                digits.iter_mut().zip(code.digits).for_each(|(block, digit)| block.0[lane] = digit);
                counts.iter_mut().zip(code.counts).for_each(|(block, count)| block.0[lane] = count);
            }
        }
        Self { pegs, width, data }
    }

    /// Returns the number of groups of 64 codes, which is also the number of blocks in a row of feedback.
    pub fn blocks(&self) -> usize {
        self.data.len() / self.width
    }

    /// Returns the class of the feedback between `code` and each of the 64 codes in group number `block`.
    #[inline(always)]
    pub fn score<S: Simd>(&self, simd: S, block: usize, code: &Pegs) -> Block {
        let (digits, counts) = self.data[block * self.width..][..self.width].split_at(self.pegs);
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
        if self.pegs > 15 {
            first += table(simd, BEYOND).swizzle_dyn_within_blocks(matched - in_table);
        }
        Block((first + exact).to_array())
    }

    /// Fills `row` with the class of the feedback between `code` and every code.
    #[simd]
    pub fn score_all<S: Simd>(&self, simd: S, code: &Pegs, row: &mut [Block]) {
        for (block, classes) in row.iter_mut().enumerate() {
            *classes = self.score(simd, block, code);
        }
    }
}

/// Measures the parts of 64 guesses at once. Each block holds one candidate's feedback for those guesses. In the
/// result, `[i][lane]` is the number of blocks that have `classes[i]` in that lane.
#[inline(always)]
pub fn part_sizes<S: Simd>(simd: S, blocks: &[Block], classes: &[Class]) -> [[u32; LANES]; CLASSES_AT_ONCE] {
    let mut wanted = [u8x64::splat(simd, Class::MAX); CLASSES_AT_ONCE];
    for (wanted, &class) in wanted.iter_mut().zip(classes) {
        *wanted = u8x64::splat(simd, class);
    }
    let mut sizes = [[0; LANES]; CLASSES_AT_ONCE];
    // A byte overflows after 255, so the counts are added to `sizes` after every 255 blocks.
    for chunk in blocks.chunks(u8::MAX.into()) {
        let mut counts = [u8x64::splat(simd, 0); CLASSES_AT_ONCE];
        for block in chunk {
            let block = block.load(simd);
            for (count, &class) in counts.iter_mut().zip(&wanted) {
                *count = block.simd_eq(class).select(*count + 1, *count);
            }
        }
        for (sizes, counts) in sizes.iter_mut().zip(counts) {
            for (size, count) in sizes.iter_mut().zip(counts.to_array()) {
                *size += u32::from(count);
            }
        }
    }
    sizes
}

/// Returns the instruction sets to test: the portable fallback, the build's baseline, and the best on this machine.
#[cfg(test)]
pub fn levels() -> [fearless_simd::Level; 3] {
    [fearless_simd::Level::fallback(), fearless_simd::Level::baseline(), fearless_simd::Level::new()]
}
