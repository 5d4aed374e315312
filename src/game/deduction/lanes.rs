//! Lays out codes and feedback for vector instructions, which handle 64 codes at once and are chosen at run time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

/// How many codes are processed at once. Each code takes one byte, or *lane*, of a vector.
pub const LANES: usize = 64;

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

/// Lists the lanes whose bits are set, from the lowest.
#[inline(always)]
pub fn lanes_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}

/// Asks the processor to fetch a value from memory, without waiting for it.
#[inline(always)]
pub fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this SSE instruction, which reads and changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_value).cast());
    }
}

/// Whether the bit for `index` is set, in a list that has one number for each group of 64.
#[inline]
pub fn has_bit(bits: &[u64], index: usize) -> bool {
    bits[index / LANES] >> (index % LANES) & 1 == 1
}

/// A list of codes, laid out for vector instructions.
///
/// A game describes each code by a few bytes. Each *group* of 64 codes has one block for each of those bytes. Unused
/// lanes repeat the last code.
#[derive(Clone)]
pub struct Columns {
    /// The number of blocks in each group.
    width: usize,
    data: Vec<Block>,
}

impl Columns {
    /// Lays out the `codes`. `describe(code, blocks, lane)` writes a code's bytes into one lane of `width` blocks.
    #[inline]
    pub fn new(codes: &[u32], width: usize, describe: impl Fn(u32, &mut [Block], usize)) -> Self {
        let mut data = vec![Block::default(); codes.len().div_ceil(LANES) * width];
        for (codes, blocks) in codes.chunks(LANES).zip(data.chunks_mut(width)) {
            for lane in 0..LANES {
                describe(codes[lane.min(codes.len() - 1)], blocks, lane);
            }
        }
        Self { width, data }
    }

    /// Returns the number of groups of 64 codes.
    pub fn groups(&self) -> usize {
        self.data.len() / self.width
    }

    /// Returns the blocks of one group.
    #[inline(always)]
    pub fn group(&self, group: usize) -> &[Block] {
        &self.data[group * self.width..][..self.width]
    }
}

/// Returns the instruction sets to test: the portable fallback, each that this machine has, and the best.
#[cfg(test)]
pub fn levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;

    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let narrower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let narrower = [None];
    [Level::fallback(), Level::baseline(), best].into_iter().chain(narrower.into_iter().flatten()).collect()
}
