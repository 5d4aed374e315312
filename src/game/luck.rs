//! The types with which a game separates the luck of the deal from a bot's skill.

/// The number of luck units in one point of score. Luck is an integer, so that sums are the same on every machine.
pub const UNITS_PER_POINT: i64 = 1 << 20;

/// The luck of one turn, or the summed luck of several turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Luck {
    /// How much luck lowered the score, in units (see [`UNITS_PER_POINT`]). For any bot, the mean over all deals is 0.
    pub gain: i64,
    /// The variance of `gain`, in units squared.
    pub variance: u128,
}

impl std::ops::AddAssign for Luck {
    fn add_assign(&mut self, other: Self) {
        self.gain += other.gain;
        self.variance += other.variance;
    }
}

/// A function that measures the luck of a game from its transcript. The function may cache work between games, but the
/// cache never changes a result.
pub type LuckMeter<T> = Box<dyn FnMut(&T) -> Luck>;

/// The choice that a bot made in a position. Both fields are hashes. A game that stops at a position without a move
/// counts as a choice too.
#[derive(Clone, Copy)]
pub struct Decision {
    pub position: u64,
    pub choice: u64,
}
