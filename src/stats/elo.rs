//! Computes Elo ratings by fitting a Bradley-Terry model to all games at once, so the order of games does not matter.

mod cholesky;

use self::cholesky::{Cholesky, Matrix, dot};
use super::interval::{Estimate, t_factor};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
const MAX_STEPS: usize = 200;

/// Returns each bot's rating with its interval, or `None` if the fit does not converge. The ratings average zero.
///
/// `points[a][b]` is what bot `a` scored against bot `b`. `rounds[a]` holds the half-points of bot `a` in each round.
pub fn ratings(mut points: Matrix, rounds: &[Vec<u16>]) -> Option<Vec<Estimate>> {
    let bots = points.len();
    // Each bot gets one virtual draw, shared among its opponents. Otherwise a bot that won every game would have an
    // infinite rating.
    let virtual_draws_per_pair = 1.0 / (bots - 1) as f64;
    points.iter_mut().flatten().for_each(|scored| *scored += virtual_draws_per_pair / 2.0);
    let Fit { strengths, sensitivity } = fit(&points)?;

    let count = rounds[0].len();
    let variances = sandwich_variances(&sensitivity, rounds);
    let estimate = |bot: usize| {
        // The virtual draws count as uncertain, like real games, so that an interval never shrinks to a point.
        let floor = 0.25 * (1.0 + virtual_draws_per_pair) * dot(&sensitivity[bot], &sensitivity[bot]);
        let value = ELO_PER_LOGIT * strengths[bot];
        let interval = t_factor(count as u64).map(|factor| {
            let variance = variances[bot] * count as f64 / (count - 1) as f64 + floor;
            let margin = factor * ELO_PER_LOGIT * variance.sqrt();
            [value - margin, value + margin]
        });
        Estimate { value, interval }
    };
    Some((0..bots).map(estimate).collect())
}

/// The maximum-likelihood fit of the model.
struct Fit {
    /// Each bot's strength, in logits.
    strengths: Vec<f64>,
    /// `sensitivity[a][b]` is how far the strength of bot `a` moves for each extra point that bot `b` scores.
    sensitivity: Matrix,
}

/// Fits the strengths to the points by Newton's method. Returns `None` if that does not converge.
fn fit(points: &Matrix) -> Option<Fit> {
    let bots = points.len();
    // Only differences of strength matter, so the information matrix is singular. Adding this constant to every
    // entry makes the matrix invertible, and keeps the mean strength at zero.
    let offset = 1.0 / bots as f64;
    let mut strengths = vec![0.0_f64; bots];
    for _ in 0..MAX_STEPS {
        let mut gradient = vec![0.0; bots];
        let mut information = vec![vec![offset; bots]; bots];
        for (a, b) in (0..bots).flat_map(|a| (0..bots).map(move |b| (a, b))).filter(|(a, b)| a != b) {
            let games = points[a][b] + points[b][a];
            let expected = 1.0 / (1.0 + (strengths[b] - strengths[a]).exp());
            let weight = games * expected * (1.0 - expected);
            gradient[a] += points[a][b] - games * expected;
            information[a][a] += weight;
            information[b][a] -= weight;
        }
        let information = Cholesky::new(information)?;
        let step = information.solve(gradient);
        let largest_change = step.iter().map(|change| change.abs()).fold(0.0, f64::max);
        // A long step can overshoot where the likelihood is flat, so no strength moves by more than 1.
        for (strength, change) in strengths.iter_mut().zip(step) {
            *strength += change / largest_change.max(1.0);
        }
        if largest_change < 1e-6 {
            let mut sensitivity = information.inverse();
            sensitivity.iter_mut().flatten().for_each(|entry| *entry -= offset);
            return Some(Fit { strengths, sensitivity });
        }
    }
    None
}

/// Returns the sandwich estimate of the variance of each bot's strength. That is the sum, over the rounds, of the
/// squared shift in strength that the round's luck caused. A round is one sample, since its games share an opening.
fn sandwich_variances(sensitivity: &Matrix, rounds: &[Vec<u16>]) -> Vec<f64> {
    let count = rounds[0].len();
    let points = |halves: &u16| f64::from(*halves) / 2.0;
    let means: Vec<f64> =
        rounds.iter().map(|own| own.iter().map(points).sum::<f64>() / count as f64).collect();
    let mut variances = vec![0.0; rounds.len()];
    for round in 0..count {
        let luck: Vec<f64> =
            rounds.iter().zip(&means).map(|(own, mean)| points(&own[round]) - mean).collect();
        for (variance, row) in variances.iter_mut().zip(sensitivity) {
            *variance += dot(row, &luck).powi(2);
        }
    }
    variances
}

#[cfg(test)]
mod tests {
    use super::*;

    fn duel(rounds: &[u16]) -> Vec<Estimate> {
        let both = [rounds.to_vec(), rounds.iter().map(|halves| 4 - halves).collect()];
        let [first, second] = both.each_ref().map(|own| own.iter().map(|&n| f64::from(n) / 2.0).sum());
        ratings(vec![vec![0.0, first], vec![second, 0.0]], &both).unwrap()
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        let ratings = duel(&[4, 2].repeat(5000));
        assert_eq!((ratings[0].value - ratings[1].value).round(), 191.0);
        assert!((ratings[0].value + ratings[1].value).abs() < 1e-6);
    }

    #[test]
    fn sweeps_and_draws_have_finite_intervals() {
        for rounds in [vec![4; 2], vec![4; 1_000_000], vec![2; 50], vec![0; 50]] {
            for Estimate { value, interval } in duel(&rounds) {
                let [low, high] = interval.unwrap();
                assert!(low.is_finite() && low < value && value < high && high.is_finite());
            }
        }
        assert_eq!(duel(&[4])[0].interval, None);
    }
}
