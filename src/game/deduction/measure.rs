//! How the one-step heuristics value a guess: by the sizes of the parts into which it splits the candidates.

use super::lanes::LANES;
use super::part_sizes::Sizes;

/// The number of fractional bits in a fixed-point logarithm. A sum for 2^20 codes still fits in 64 bits.
pub const FRACTION_BITS: u32 = 38;

/// What a one-step heuristic looks for in a guess. Each is a built-in bot of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// The largest part is as small as possible.
    Knuth,
    /// The fewest codes are left on average.
    Expected,
    /// The feedback gives the most information.
    Entropy,
    /// There are as many parts as possible.
    Parts,
}

impl Measure {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "knuth" => Some(Self::Knuth),
            "expected" => Some(Self::Expected),
            "entropy" => Some(Self::Entropy),
            "parts" => Some(Self::Parts),
            _ => None,
        }
    }
}

/// A [`Measure`] as a cost function. Lower is better, and adding a part never lowers the cost.
pub struct Cost {
    measure: Measure,
    /// The value of `size * log2(size)` for each size. Empty unless the measure is entropy.
    weights: Vec<u64>,
}

impl Cost {
    pub fn new(measure: Measure, codes: usize) -> Self {
        Self {
            measure,
            weights: if measure == Measure::Entropy { entropy_weights(codes) } else { Vec::new() },
        }
    }

    /// Adds the cost of one more part to each lane, given that part's size in each lane. A size may be 0.
    #[inline(always)]
    pub fn add(&self, costs: &mut [u64; LANES], sizes: &Sizes) {
        let lanes = costs.iter_mut().zip(sizes).map(|(cost, &size)| (cost, u64::from(size)));
        match self.measure {
            Measure::Knuth => lanes.for_each(|(cost, size)| *cost = size.max(*cost)),
            Measure::Expected => lanes.for_each(|(cost, size)| *cost += size * size),
            Measure::Entropy => lanes.for_each(|(cost, size)| *cost += self.weights[size as usize]),
            Measure::Parts => lanes.for_each(|(cost, size)| *cost += size.saturating_sub(1)),
        }
    }

    /// Returns the cost of the most even split, which no guess can beat.
    pub fn floor(&self, candidates: usize, classes: usize) -> u64 {
        let mut costs = [0; LANES];
        let parts = classes.min(candidates);
        (0..parts).for_each(|part| self.add(&mut costs, &[((candidates + part) / parts) as u32; LANES]));
        costs[0]
    }
}

/// Returns `size * log2(size)` for each size up to `codes`, in fixed point.
///
/// Each logarithm is the sum of the logarithms of the number's prime factors. So splits of equal entropy get exactly
/// equal costs, on every platform.
fn entropy_weights(codes: usize) -> Vec<u64> {
    let mut logs = vec![0; codes + 1];
    for number in 2..=codes {
        let is_prime = logs[number] == 0;
        if !is_prime {
            continue;
        }
        let log = log2(number as u64);
        let next_power = |power: &usize| power.checked_mul(number).filter(|&next| next <= codes);
        for power in std::iter::successors(Some(number), next_power) {
            logs[power..].iter_mut().step_by(power).for_each(|multiple| *multiple += log);
        }
    }
    logs.iter().zip(0..).map(|(log, size)| log * size).collect()
}

/// Returns the base-2 logarithm in fixed point, with [`FRACTION_BITS`] fractional bits.
///
/// The bits are found one at a time. Squaring the mantissa doubles its logarithm, which moves the next bit in front of
/// the binary point.
pub fn log2(number: u64) -> u64 {
    let mut log = u64::from(number.ilog2());
    let mut mantissa = u128::from(number << (62 - number.ilog2()));
    for _ in 0..FRACTION_BITS {
        mantissa = (mantissa * mantissa) >> 62;
        let bit = mantissa >> 63;
        log = 2 * log + bit as u64;
        mantissa >>= bit;
    }
    log
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_entropies_tie_exactly() {
        let weights = entropy_weights(1000);
        // 6^6 = 3^3 * 3^3 * 2^2 * 2^2 * 2^2
        assert_eq!(weights[6], 2 * weights[3] + 3 * weights[2]);
        assert!((weights[997] as f64 / 2f64.powi(FRACTION_BITS as i32) - 997.0 * 997f64.log2()).abs() < 1e-7);
    }
}
