//! Notices a bot that spends its time on positions that it has answered before.

use std::hash::{BuildHasher, Hash};
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Each copy of a bot is watched for this many turns, so that a quick one pays nothing.
pub const WATCHED_TURNS: u64 = 2000;
const MAX_POSITIONS: usize = 4096;

/// Less than this is not worth a hint.
const LEAST_REPEATS: u32 = 5;
const LEAST_TIME: Duration = Duration::from_millis(500);
const LEAST_TIME_EACH: Duration = Duration::from_millis(5);

/// What a bot answered in the positions that it has seen.
#[derive(Default)]
pub struct Repeats {
    answers: FxHashMap<u64, u64>,
    has_changed_its_mind: bool,
    count: u32,
    time: Duration,
}

impl Repeats {
    pub fn add(&mut self, position: u64, answer: impl Hash, time: Duration) {
        let answer = FxBuildHasher.hash_one(answer);
        match self.answers.get(&position) {
            Some(&earlier) => {
                self.has_changed_its_mind |= earlier != answer;
                self.count += 1;
                self.time += time;
            }
            None if self.answers.len() < MAX_POSITIONS => drop(self.answers.insert(position, answer)),
            None => {}
        }
    }

    /// What `--ask-once` would have saved, if that is much and would have changed no game.
    pub fn time_wasted(&self) -> Option<Duration> {
        let is_much =
            self.count >= LEAST_REPEATS && self.time >= LEAST_TIME.max(LEAST_TIME_EACH * self.count);
        (is_much && !self.has_changed_its_mind).then_some(self.time)
    }
}
