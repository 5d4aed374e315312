//! Detects a bot that spends much time on positions that it has answered before, so that `--ask-once` can be suggested.

use std::hash::{BuildHasher, Hash};
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Only this many turns of each copy of a bot are tracked, so that the tracking does not slow down a quick bot.
pub const WATCHED_TURNS: u64 = 2000;
const MAX_POSITIONS: usize = 4096;

/// The hint is given only if the repeats reach all three of these minimums: in number, in total time and in mean time.
const LEAST_REPEATS: u32 = 5;
const LEAST_TIME: Duration = Duration::from_millis(500);
const LEAST_TIME_EACH: Duration = Duration::from_millis(5);

/// A bot's answers in the positions that it has seen, and the time that it spent on repeated positions.
#[derive(Default)]
pub struct Repeats {
    /// The hash of the first answer in each position, by the position's hash.
    answers: FxHashMap<u64, u64>,
    has_changed_an_answer: bool,
    count: u32,
    time: Duration,
}

impl Repeats {
    pub fn add(&mut self, position: u64, answer: impl Hash, time: Duration) {
        let answer = FxBuildHasher.hash_one(answer);
        match self.answers.get(&position) {
            Some(&earlier) => {
                self.has_changed_an_answer |= earlier != answer;
                self.count += 1;
                self.time += time;
            }
            None if self.answers.len() < MAX_POSITIONS => drop(self.answers.insert(position, answer)),
            None => {}
        }
    }

    /// Returns the time that `--ask-once` would have saved. Returns `None` if that time is small, or if the bot ever
    /// answered the same position in two ways.
    pub fn time_wasted(&self) -> Option<Duration> {
        let is_much =
            self.count >= LEAST_REPEATS && self.time >= LEAST_TIME.max(LEAST_TIME_EACH * self.count);
        (is_much && !self.has_changed_an_answer).then_some(self.time)
    }
}
