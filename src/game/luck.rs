//! How a game tells the luck of the deal from a bot's play.

/// Luck is counted in whole units, so that its sums are the same on every machine. A point has this many.
pub const UNITS_PER_POINT: i64 = 1 << 20;

/// The luck of a turn, or of several.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Luck {
    /// What it took off the score, in units. Over all deals that averages to nothing, for any bot.
    pub gain: i64,
    /// In units squared.
    pub variance: u128,
}

impl std::ops::AddAssign for Luck {
    fn add_assign(&mut self, other: Self) {
        self.gain += other.gain;
        self.variance += other.variance;
    }
}

/// Measures the luck of one game after another. What it remembers makes it quicker, and changes no result.
pub type LuckMeter<T> = Box<dyn FnMut(&T) -> Luck>;

/// What a bot did in a position. Both are hashes, and the end of a game counts as a move.
#[derive(Clone, Copy)]
pub struct Decision {
    pub position: u64,
    pub choice: u64,
}
