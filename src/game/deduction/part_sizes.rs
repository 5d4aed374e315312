//! Measures the parts that 64 guesses make, all at once.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::lanes::{Block, LANES};
use super::space::Space;

/// How many classes one pass over the candidates counts.
const CLASSES_AT_ONCE: usize = 4;

/// The size of one part for each of 64 guesses. A size may be 0.
pub type Sizes = [u32; LANES];

/// Finds the sizes of parts, by the method that suits the game's number of classes.
pub struct PartSizer<'a> {
    space: &'a Space,
    /// For each class and lane, the candidates that have been counted. Empty if the classes are few.
    tally: Vec<[u16; LANES]>,
}

impl<'a> PartSizer<'a> {
    pub fn new(space: &'a Space) -> Self {
        let classes = if space.shape.few_classes.is_some() { 0 } else { space.class_count() };
        Self { space, tally: vec![[0; LANES]; classes] }
    }

    /// Passes the size of every part to `visit`, a few parts at a time, until `visit` breaks. `scored` holds each
    /// candidate's feedback for one group of guesses.
    #[inline(always)]
    pub fn each<S: Simd>(
        &mut self,
        simd: S,
        scored: &[Block],
        mut visit: impl FnMut(&[Sizes]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Some(classes) = &self.space.shape.few_classes {
            for classes in classes.chunks(CLASSES_AT_ONCE) {
                visit(&count_classes(simd, scored, classes)[..classes.len()])?;
            }
            return ControlFlow::Continue(());
        }
        for sizes in self.count_in_tally(scored).chunks(16 * CLASSES_AT_ONCE) {
            visit(sizes)?;
        }
        ControlFlow::Continue(())
    }

    /// Counts the candidates one by one, and leaves the tally empty again.
    fn count_in_tally(&mut self, scored: &[Block]) -> Vec<Sizes> {
        let Self { space, tally } = self;
        let candidates = scored.chunks(space.class_bytes());
        let class = |blocks: &[Block], lane: usize| usize::from(space.class_at(blocks, lane as u32));
        for blocks in candidates.clone() {
            (0..LANES).for_each(|lane| tally[class(blocks, lane)][lane] += 1);
        }
        if candidates.len() >= tally.len() / 8 {
            return tally
                .iter_mut()
                .map(|sizes| std::mem::replace(sizes, [0; LANES]).map(u32::from))
                .collect();
        }
        // Most classes are empty, so only those of the candidates are read. A part's first candidate takes its size.
        let take =
            |blocks| std::array::from_fn(|lane| std::mem::take(&mut tally[class(blocks, lane)][lane]).into());
        candidates.map(take).collect()
    }
}

/// In the result, `[i][lane]` is the number of blocks that have `classes[i]` in that lane.
#[inline(always)]
fn count_classes<S: Simd>(simd: S, blocks: &[Block], classes: &[u8]) -> [Sizes; CLASSES_AT_ONCE] {
    let mut wanted = [u8x64::splat(simd, u8::MAX); CLASSES_AT_ONCE];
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
