//! A test that stays valid however often it is looked at.
//!
//! A bettor starts with a wealth of 1, and stakes a part of it on each value being positive. Unless the values' true
//! mean is positive, that is a losing or a fair game. By Ville's inequality, the chance that the wealth ever reaches
//! `goal` is then at most `1 / goal`. The test assumes only that no value is below -1, so a rare disaster cannot fool it.

/// The largest part of the wealth that is staked. With all of it, one value of -1 would end the test for good.
const MAX_STAKE: f64 = 0.9;

/// The evidence that a series of values has a positive mean.
#[derive(Clone, Copy)]
pub struct Bet {
    /// The wealth as a part of the goal.
    progress: f64,
    sum: f64,
    squares: f64,
}

impl Bet {
    /// Starts a test that is passed by mistake with a chance of at most `risk`.
    pub fn new(risk: f64) -> Self {
        Self { progress: risk, sum: 0.0, squares: 0.0 }
    }

    /// Bets on the next value, which must be at least -1.
    pub fn add(&mut self, value: f64) {
        if self.is_won() {
            return;
        }
        // This is about the stake that would have done best on the earlier values.
        let stake = if self.sum > 0.0 { (self.sum / self.squares).min(MAX_STAKE) } else { 0.0 };
        self.progress *= 1.0 + stake * value;
        self.sum += value;
        self.squares += value * value;
    }

    /// Whether the mean has been shown to be positive.
    pub fn is_won(&self) -> bool {
        self.progress >= 1.0
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Counts the bets, of 1,000, that are won within 3,000 values. A value is `rare` with its `chance`, or else `usual`.
    fn wins(usual: f64, rare: f64, chance: f64) -> usize {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        let is_won = |_: &usize| {
            let mut bet = Bet::new(0.05);
            (0..3000).for_each(|_| bet.add(if dice.random_bool(chance) { rare } else { usual }));
            bet.is_won()
        };
        (0..1000).filter(is_won).count()
    }

    #[test]
    fn a_mean_of_zero_wins_within_the_risk_even_if_its_losses_are_rare() {
        for (usual, rare, chance) in
            [(1.0, -1.0, 0.5), (0.1, -0.1, 0.5), (0.01, -0.99, 0.01), (0.002, -0.998, 0.002)]
        {
            // 70 is three standard deviations above 5%.
            assert!(wins(usual, rare, chance) <= 70, "{usual} {rare}");
        }
    }

    #[test]
    fn a_positive_mean_wins() {
        assert_eq!([wins(0.01, 0.01, 0.5), wins(0.14, -0.1, 0.5), wins(-0.1, -0.1, 0.5)], [1000, 1000, 0]);
    }
}
