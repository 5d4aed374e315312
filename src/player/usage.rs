//! Measurements of a bot's time and memory. They never go into a record.

use std::time::Duration;

use crate::game::builtins::MemoryUse;
use crate::process::os::Exit;

/// What a bot used in a run, over all its copies.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// The time that `--ask-once` would have saved, if it is long enough to mention.
    pub time_on_repeats: Option<Duration>,
    pub wrote_stderr: bool,
    pub was_stderr_shown: bool,
    pub times: MoveTimes,
    /// The total processor time of the bot's processes, if the system reports it.
    pub processor_time: Option<Duration>,
    /// The most memory that any one copy used, in bytes.
    pub peak_memory: Option<u64>,
    /// The cache statistics of a built-in bot that caches positions.
    pub positions: Option<MemoryUse>,
}

impl Usage {
    pub fn add_process(&mut self, exit: Exit) {
        self.processor_time =
            self.processor_time.into_iter().chain(exit.processor_time).reduce(|sum, time| sum + time);
        self.peak_memory = self.peak_memory.max(exit.peak_memory);
    }
}

/// How long a bot's moves took, in constant space.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveTimes {
    pub moves: u64,
    total: Duration,
    slowest: TimedMove,
}

/// A move, and how long it took.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimedMove {
    pub time: Duration,
    /// The game.
    pub id: u32,
    pub turn: u32,
}

impl MoveTimes {
    #[inline]
    pub fn add(&mut self, timed: TimedMove) {
        self.merge(Self { moves: 1, total: timed.time, slowest: timed });
    }

    #[inline]
    pub fn merge(&mut self, other: Self) {
        if self.moves == 0 || other.slowest.time > self.slowest.time {
            self.slowest = other.slowest;
        }
        self.moves += other.moves;
        self.total += other.total;
    }

    pub fn slowest(&self) -> Option<TimedMove> {
        (self.moves > 0).then_some(self.slowest)
    }

    pub fn mean(&self) -> Option<Duration> {
        (self.moves > 0).then(|| self.total.div_f64(self.moves as f64))
    }
}
