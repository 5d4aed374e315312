//! Elo ratings from one Bradley-Terry fit to all games, so that their order does not matter.

use nalgebra::{DMatrix, DVector};

use super::interval::{Estimate, t_factor};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
const MAX_STEPS: usize = 200;

/// `points[(a, b)]` is what `a` scored against `b`, and `rounds[a]` holds the half-points of `a` in each round.
/// The ratings average zero.
pub fn ratings(points: &DMatrix<f64>, rounds: &[Vec<u16>]) -> Option<Vec<Estimate>> {
    let bots = points.nrows();
    // Each bot gets one imagined draw, shared among its opponents. Without it a clean sweep has no finite
    // rating.
    let imagined = 1.0 / (bots - 1) as f64;
    let (strengths, sensitivity) = fit(&points.add_scalar(imagined / 2.0))?;

    let count = rounds[0].len();
    let means = DVector::from_fn(bots, |bot, _| {
        rounds[bot].iter().map(|&halves| f64::from(halves) / 2.0).sum::<f64>() / count as f64
    });
    // The sandwich estimate: how far each round's luck moved the ratings. A round is one sample, since its
    // games share an opening.
    let mut variances = DVector::zeros(bots);
    let luck =
        |round: usize| DVector::from_fn(bots, |bot, _| f64::from(rounds[bot][round]) / 2.0 - means[bot]);
    for round in 0..count {
        variances += (&sensitivity * luck(round)).map(|shift| shift * shift);
    }
    let estimate = |bot: usize| {
        // The imagined draws are as uncertain as real games, which keeps an interval from shrinking to nothing.
        let floor = 0.25 * (1.0 + imagined) * sensitivity.row(bot).norm_squared();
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

/// The likeliest strengths by Newton's method, and how they move with each bot's points.
fn fit(points: &DMatrix<f64>) -> Option<(DVector<f64>, DMatrix<f64>)> {
    let bots = points.nrows();
    let mut strengths = DVector::<f64>::zeros(bots);
    for _ in 0..MAX_STEPS {
        // Only differences of strength count. The constant pins their mean, and so makes the matrix invertible.
        let pin = 1.0 / bots as f64;
        let mut surplus = DVector::zeros(bots);
        let mut information = DMatrix::from_element(bots, bots, pin);
        for (a, b) in (0..bots).flat_map(|a| (0..bots).map(move |b| (a, b))).filter(|(a, b)| a != b) {
            let games = points[(a, b)] + points[(b, a)];
            let expected = 1.0 / (1.0 + (strengths[b] - strengths[a]).exp());
            let weight = games * expected * (1.0 - expected);
            surplus[a] += points[(a, b)] - games * expected;
            information[(a, a)] += weight;
            information[(a, b)] -= weight;
        }
        let information = information.cholesky()?;
        let step = information.solve(&surplus);
        if step.amax() < 1e-6 {
            return Some((strengths + step, information.inverse().add_scalar(-pin)));
        }
        // A long step can overshoot where the likelihood is flat.
        strengths += &step / step.amax().max(1.0);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn duel(rounds: &[u16]) -> Vec<Estimate> {
        let both = [rounds.to_vec(), rounds.iter().map(|halves| 4 - halves).collect()];
        let [first, second] = both.each_ref().map(|own| own.iter().map(|&n| f64::from(n) / 2.0).sum());
        ratings(&DMatrix::from_row_slice(2, 2, &[0.0, first, second, 0.0]), &both).unwrap()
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
