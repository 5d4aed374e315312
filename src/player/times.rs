use std::time::Duration;

/// How long a bot's moves took, in constant space.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveTimes {
    moves: u64,
    total: Duration,
    pub slowest: Duration,
}

impl MoveTimes {
    #[inline]
    pub fn add(&mut self, time: Duration) {
        self.merge(Self { moves: 1, total: time, slowest: time });
    }

    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.moves += other.moves;
        self.total += other.total;
        self.slowest = self.slowest.max(other.slowest);
    }

    pub fn mean(&self) -> Option<Duration> {
        (self.moves > 0).then(|| self.total.div_f64(self.moves as f64))
    }
}
