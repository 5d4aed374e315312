//! A cache for the heuristic player: the cell values of each board that it has seen, kept from game to game.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::heuristic::{Arrays, Heuristic};
use crate::game::builtins::{MemoryUse, Strategy};
use crate::game::tictactoe::{Cell, Rules, View};
use crate::util::lock;

/// The most cells that all cached boards may have together. That is 32,768 boards of 4x4.
const MAX_CELLS: usize = 1 << 19;

struct Entry {
    arrays: Arrays,
    times_seen: u64,
}

#[derive(Default)]
struct Memory {
    boards: FxHashMap<Box<[u8]>, Entry>,
    usage: MemoryUse,
}

/// `builtin:heuristic`, which plays just as [`Heuristic`] does but caches the cell values of each board.
pub struct CachedHeuristic {
    heuristic: Heuristic,
    capacity: usize,
    memory: Mutex<Memory>,
}

impl CachedHeuristic {
    pub fn new(rules: &Rules) -> Self {
        Self::holding(rules, MAX_CELLS / rules.size().pow(2))
    }

    /// Creates the bot with a cache of `capacity` boards.
    pub(super) fn holding(rules: &Rules, capacity: usize) -> Self {
        Self { heuristic: Heuristic::new(rules), capacity, memory: Mutex::default() }
    }
}

impl Memory {
    /// Evicts the least often seen boards, until the cache is at most half full.
    fn make_room(&mut self, capacity: usize) {
        let mut eviction_threshold = 1;
        while self.boards.len() > capacity / 2 {
            self.boards.retain(|_, entry| entry.times_seen > eviction_threshold);
            eviction_threshold *= 2;
        }
    }
}

impl Strategy<Rules> for CachedHeuristic {
    fn choose(&self, View { board, .. }: &View, _seed: u32) -> Option<Cell> {
        let memory = &mut *lock(&self.memory);
        if let Some(entry) = memory.boards.get_mut(board.symbols()) {
            entry.times_seen += 1;
            memory.usage.hits += 1;
            return entry.arrays.move_to_play(board);
        }
        memory.usage.misses += 1;
        if memory.boards.len() >= self.capacity {
            memory.make_room(self.capacity);
        }
        let entry = Entry { arrays: self.heuristic.arrays(board), times_seen: 1 };
        memory.boards.entry(board.symbols().into()).or_insert(entry).arrays.move_to_play(board)
    }

    fn memory_use(&self) -> Option<MemoryUse> {
        let memory = lock(&self.memory);
        Some(MemoryUse { boards: memory.boards.len() as u64, ..memory.usage })
    }
}
