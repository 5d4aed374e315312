//! The heuristic player's memory: both arrays by board, kept from game to game.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::heuristic::{Arrays, Heuristic};
use crate::game::builtins::{MemoryUse, Strategy};
use crate::game::tictactoe::{Cell, Rules, View};
use crate::util::lock;

/// The most cells that all remembered boards may have together. That is 32,768 boards of 4x4.
const MAX_CELLS: usize = 1 << 19;

struct Entry {
    arrays: Arrays,
    times_met: u64,
}

#[derive(Default)]
struct Memory {
    boards: FxHashMap<Box<[u8]>, Entry>,
    usage: MemoryUse,
}

/// `builtin:heuristic`: plays just as [`Heuristic`] does, but looks up the arrays of boards that it has met.
pub struct Remembering {
    heuristic: Heuristic,
    capacity: usize,
    memory: Mutex<Memory>,
}

impl Remembering {
    pub fn new(rules: &Rules) -> Self {
        Self::holding(rules, MAX_CELLS / rules.size().pow(2))
    }

    /// With room for `capacity` boards.
    pub(super) fn holding(rules: &Rules, capacity: usize) -> Self {
        Self { heuristic: Heuristic::new(rules), capacity, memory: Mutex::default() }
    }
}

impl Memory {
    /// Forgets the boards that were met least often, until half the room is free.
    fn make_room(&mut self, capacity: usize) {
        let mut too_few_meetings = 1;
        while self.boards.len() > capacity / 2 {
            self.boards.retain(|_, entry| entry.times_met > too_few_meetings);
            too_few_meetings *= 2;
        }
    }
}

impl Strategy<Rules> for Remembering {
    fn choose(&self, View { board, .. }: &View, _seed: u32) -> Option<Cell> {
        let memory = &mut *lock(&self.memory);
        if let Some(entry) = memory.boards.get_mut(board.symbols()) {
            entry.times_met += 1;
            memory.usage.hits += 1;
            return entry.arrays.move_to_play(board);
        }
        memory.usage.misses += 1;
        if memory.boards.len() >= self.capacity {
            memory.make_room(self.capacity);
        }
        let entry = Entry { arrays: self.heuristic.arrays(board), times_met: 1 };
        memory.boards.entry(board.symbols().into()).or_insert(entry).arrays.move_to_play(board)
    }

    fn memory_use(&self) -> Option<MemoryUse> {
        let memory = lock(&self.memory);
        Some(MemoryUse { boards: memory.boards.len() as u64, ..memory.usage })
    }
}
