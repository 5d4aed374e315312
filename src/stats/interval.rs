//! Confidence intervals for a mean, and the paired comparison of two bots on the same games.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// How often an interval may miss the true value.
const MISS_RATE: f64 = 0.05;

/// The fewest unequal results that can make a difference significant. With only five, the chance that one of two equal
/// bots wins them all is 2/2^5, which is over 5%.
const MIN_UNEQUAL: u64 = 6;

/// Running sums for a mean and its interval. The sums are integers, so the order of the values does not matter.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    count: u64,
    nonzero: u64,
    sum: i128,
    squares: i128,
}

/// An estimated value with its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// The low and the high end. `None` if there is only one result, or if no game was played.
    pub interval: Option<[f64; 2]>,
}

impl Sample {
    /// Adds `value` to the sample, `times` times.
    pub fn add(&mut self, value: i64, times: u64) {
        let value = i128::from(value);
        let weight = i128::from(times);
        self.count += times;
        self.nonzero += if value == 0 { 0 } else { times };
        self.sum += weight * value;
        self.squares += weight * value * value;
    }

    /// Returns the mean of the values divided by `unit`, or `None` for an empty sample. The interval stays between
    /// `lowest` and `highest`, the limits of the true mean.
    pub fn mean(&self, unit: f64, [lowest, highest]: [f64; 2]) -> Option<Estimate> {
        let count = (self.count > 0).then_some(self.count as f64)?;
        let value = self.sum as f64 / (count * unit);
        let scaled_squares = self.scaled_squares();
        let interval = t_factor(self.count).map(|factor| {
            if scaled_squares == 0 {
                // Identical results do not rule out other values. This is the highest rate at which other values could
                // occur and still plausibly have been missed.
                let unseen = 1.0 - MISS_RATE.powf(1.0 / count);
                return [value + unseen * (lowest - value), value + unseen * (highest - value)];
            }
            let margin = factor * (scaled_squares as f64 / (count - 1.0)).sqrt() / (count * unit);
            [(value - margin).max(lowest), (value + margin).min(highest)]
        });
        Some(Estimate { value, interval })
    }

    /// Returns how far the interval reaches below and above the mean, divided by `unit`.
    ///
    /// The sample may have missed a rare value. So the low end is also computed with `rare[0]` added to the sample, and
    /// the high end with `rare[1]`, and each margin is the wider of its two versions.
    pub fn margins(&self, unit: f64, rare: [i64; 2]) -> Option<[f64; 2]> {
        let ends = |sample: &Self| {
            let count = sample.count as f64;
            let margin =
                t_factor(sample.count)? * (sample.scaled_squares() as f64 / (count - 1.0)).sqrt() / count;
            let mean = sample.sum as f64 / count;
            Some([mean - margin, mean + margin])
        };
        let [with_low, with_high] = rare.map(|value| {
            let mut sample = *self;
            sample.add(value, 1);
            ends(&sample)
        });
        let [low, high] = ends(self)?;
        let mean = self.sum as f64 / self.count as f64;
        Some([(mean - low.min(with_low?[0])) / unit, (high.max(with_high?[1]) - mean) / unit])
    }

    /// Returns the sum of the squared distances from the mean, multiplied by the count to keep it an integer.
    fn scaled_squares(&self) -> i128 {
        i128::from(self.count) * self.squares - self.sum * self.sum
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn sum(&self) -> i128 {
        self.sum
    }
}

impl FromIterator<i64> for Sample {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        let mut sample = Self::default();
        values.into_iter().for_each(|value| sample.add(value, 1));
        sample
    }
}

impl Estimate {
    /// Rounds to six decimal places, since the last digits of a logarithm differ between platforms.
    pub fn rounded(self) -> Self {
        // Adding zero turns -0 into 0.
        let round = |value: f64| (value * 1e6).round() / 1e6 + 0.0;
        Self { value: round(self.value), interval: self.interval.map(|ends| ends.map(round)) }
    }

    /// Shrinks the interval to the value itself. This is for a mean over every possible game.
    pub fn exact(self) -> Self {
        Self { interval: Some([self.value; 2]), ..self }
    }
}

/// Returns the half-width of an interval in standard errors, by Student's t. `None` for fewer than two samples.
pub fn t_factor(samples: u64) -> Option<f64> {
    let level = 1.0 - MISS_RATE / 2.0;
    match samples {
        0 | 1 => None,
        // The library's t loses its accuracy with very many samples, where it equals the normal anyway.
        100_000.. => Some(Normal::standard().inverse_cdf(level)),
        _ => Some(StudentsT::new(0.0, 1.0, (samples - 1) as f64).ok()?.inverse_cdf(level)),
    }
}

/// The mean of game-by-game differences.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Paired {
    pub difference: f64,
    pub interval: Option<[f64; 2]>,
    /// Whether the difference is too large to be explained by luck.
    pub significant: bool,
}

impl Paired {
    /// Returns the mean of the `differences` divided by `unit`, or `None` if there are none. `span` is the largest
    /// possible difference between two scores.
    pub fn of(differences: &Sample, unit: f64, span: f64, is_exact: bool) -> Option<Self> {
        let estimate = differences.mean(unit, [-span, span])?;
        Some(if is_exact { Self::exact(estimate.value) } else { Self::of_estimate(differences, estimate) })
    }

    /// Wraps a difference that is known exactly, and so is significant unless it is zero.
    pub fn exact(difference: f64) -> Self {
        Self { difference, interval: Some([difference; 2]), significant: difference != 0.0 }
    }

    /// Decides whether `estimate`, the mean of the `differences`, is significant.
    pub fn of_estimate(differences: &Sample, estimate: Estimate) -> Self {
        let interval = estimate.rounded().interval;
        let is_one_sided = interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0);
        Self {
            difference: estimate.value,
            interval,
            significant: is_one_sided && differences.nonzero >= MIN_UNEQUAL,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interval(values: &[i64]) -> Option<[String; 2]> {
        let sample: Sample = values.iter().copied().collect();
        Some(sample.mean(1.0, [1.0, 11.0])?.interval?.map(|end| format!("{end:.3}")))
    }

    #[test]
    fn t_matches_the_printed_tables() {
        for (samples, expected) in [(2, 12.706), (10, 2.262), (101, 1.984), (99_999, 1.960), (1 << 31, 1.960)]
        {
            assert!((t_factor(samples).unwrap() - expected).abs() < 0.001, "{samples}");
        }
    }

    #[test]
    fn intervals_match_those_worked_by_hand() {
        assert_eq!(interval(&[4, 5, 5, 6, 7]).unwrap(), ["3.984", "6.816"]);
        assert_eq!(interval(&[5; 100]).unwrap(), ["4.882", "5.177"]);
        assert_eq!(interval(&[2, 9]).unwrap(), ["1.000", "11.000"]);
        assert_eq!(interval(&[5]), None);
        assert_eq!(interval(&[]), None);
    }

    #[test]
    fn a_few_wins_are_not_a_lead() {
        let leads = |wins: usize, is_exact| {
            let sample: Sample = [vec![1; wins], vec![0; 4]].concat().into_iter().collect();
            Paired::of(&sample, 1.0, 10.0, is_exact).unwrap().significant
        };
        assert_eq!(
            [leads(5, false), leads(6, false), leads(1, true), leads(0, true)],
            [false, true, true, false]
        );
    }
}
