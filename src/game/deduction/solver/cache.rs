//! A cache of the costs of sets of candidates. The cache has a fixed size, and all threads share it without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::game::deduction::kernel::Key;
use crate::game::deduction::lanes::prefetch;

/// How many low bits of an entry hold its value. They replace the low bits of the key, which choose the bucket.
const VALUE_BITS: u32 = 24;
const VALUE_MASK: u64 = (1 << VALUE_BITS) - 1;
const MAX_BUCKETS: u64 = 1 << 22;

/// A lower bound on a set's cost, which may be exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CostBound {
    /// The set costs at least this.
    pub cost: u32,
    /// Whether `cost` is the exact cost, and not only a lower bound.
    pub is_exact: bool,
}

/// Four entries of two words each, which fill one cache line. An entry's second word is XORed with its first, so that
/// an entry that two threads wrote at once matches no key.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; 4]);

/// A hash table of fixed size, from the key of a position to what is known about its cost.
pub struct Cache {
    buckets: Vec<Bucket>,
}

impl Cache {
    /// Creates a cache that suits a number of `pairs` of a secret and a guess, and a `work` budget.
    pub fn new(pairs: usize, work: u64) -> Self {
        let buckets = (pairs as u64 / 32).min(work >> 12).next_power_of_two().clamp(1 << 8, MAX_BUCKETS);
        Self { buckets: (0..buckets).map(|_| Bucket::default()).collect() }
    }

    pub fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<CostBound> {
        let value = self.bucket(key).iter().find_map(|entry| read(entry, key))?;
        Some(CostBound { cost: (value >> 1) as u32, is_exact: value & 1 == 1 })
    }

    /// Starts to fetch a key's bucket from memory, so that several lookups wait for it together.
    #[inline]
    pub fn warm(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    /// Stores a bound, unless a bound that is at least as good is stored already. A full bucket evicts its cheapest
    /// set, which is the quickest to compute again.
    pub fn put(&self, key: Key, known: CostBound) {
        let bucket = self.bucket(key);
        let value = u64::from(known.cost) << 1 | u64::from(known.is_exact);
        let entry = match bucket.iter().find_map(|entry| Some((entry, read(entry, key)?))) {
            Some((_, old)) if old >= value => return,
            Some((entry, _)) => entry,
            None => {
                bucket.iter().min_by_key(|entry| entry[0].load(Relaxed) & VALUE_MASK).unwrap_or(&bucket[0])
            }
        };
        let first = key as u64 & !VALUE_MASK | value;
        entry[0].store(first, Relaxed);
        entry[1].store((key >> 64) as u64 ^ first, Relaxed);
    }

    #[inline]
    fn bucket(&self, key: Key) -> &[[AtomicU64; 2]; 4] {
        &self.buckets[key as usize & (self.buckets.len() - 1)].0
    }
}

/// Returns the entry's value, if the entry belongs to this key.
#[inline]
fn read(entry: &[AtomicU64; 2], key: Key) -> Option<u64> {
    let first = entry[0].load(Relaxed);
    let second = entry[1].load(Relaxed);
    let has_key = (first ^ key as u64) <= VALUE_MASK && first ^ second == (key >> 64) as u64;
    has_key.then_some(first & VALUE_MASK)
}
