//! Turns a result into points.

use crate::games::Rules;
use crate::submission::spec::Bot;

/// Points that are tied to a result.
pub struct Mark {
    pub target: Target,
    pub points: f64,
}

/// The result that earns a mark's points.
pub enum Target {
    Number(f64),
    /// What this bot gets on the same games.
    Baseline(Bot),
}

/// A mark whose result is known.
#[derive(Clone)]
pub struct Anchor {
    /// Empty for a plain number.
    pub baseline: String,
    pub result: f64,
    pub points: f64,
}

/// A stage's marks, from the worst result to the best.
pub struct Scale {
    pub anchors: Vec<Anchor>,
    /// The worst score that a game can give.
    worst: f64,
    lower_is_better: bool,
}

impl Anchor {
    /// Such as `random (4.952)`.
    pub fn label(&self) -> String {
        match &*self.baseline {
            "" => self.result.to_string(),
            name => format!("{name} ({:.3})", self.result),
        }
    }
}

impl Scale {
    /// Returns a warning too for each anchor whose points had to be raised.
    pub fn new(mut anchors: Vec<Anchor>, rules: &Rules) -> (Self, Vec<String>) {
        let [lowest, highest] = rules.score_bounds();
        let lower_is_better = rules.lower_is_better();
        let worst = if lower_is_better { highest } else { lowest };
        let scale = Self { anchors: Vec::new(), worst, lower_is_better };
        // Of equal results the one with most points comes first, and so lifts the others.
        anchors.sort_by(|a, b| {
            scale.merit(a.result).total_cmp(&scale.merit(b.result)).then(b.points.total_cmp(&a.points))
        });
        let mut warnings = Vec::new();
        for place in 1..anchors.len() {
            let no_better = anchors[place - 1].clone();
            let anchor = &mut anchors[place];
            if anchor.points < no_better.points {
                warnings.push(format!(
                    "the marks are out of order: {} did no worse than {}, so it counts {} points and not {}",
                    anchor.label(),
                    no_better.label(),
                    no_better.points,
                    anchor.points
                ));
                anchor.points = no_better.points;
            }
        }
        (Self { anchors, ..scale }, warnings)
    }

    /// How much better than the worst score a result is.
    fn merit(&self, result: f64) -> f64 {
        if self.lower_is_better { self.worst - result } else { result - self.worst }
    }

    /// `None` if the stage has no marks.
    pub fn most_points(&self) -> Option<f64> {
        self.anchors.last().map(|best| best.points)
    }

    pub fn points(&self, result: f64) -> Option<f64> {
        let most = self.most_points()?;
        let merit = self.merit(result);
        if merit <= 0.0 {
            return Some(0.0);
        }
        let (mut merit_below, mut points_below) = (0.0, 0.0);
        for anchor in self.anchors.iter().filter(|anchor| self.merit(anchor.result) > 0.0) {
            let anchors_merit = self.merit(anchor.result);
            if merit <= anchors_merit {
                let share = (merit - merit_below) / (anchors_merit - merit_below);
                return Some(rounded(points_below + share * (anchor.points - points_below), 2));
            }
            (merit_below, points_below) = (anchors_merit, anchor.points);
        }
        Some(rounded(most, 2))
    }
}

/// Never `-0`.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (value * scale).round() / scale + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GameName;

    fn scale(game: GameName, marks: &[(f64, f64)]) -> (Scale, Vec<String>) {
        let anchor = |&(result, points): &(f64, f64)| Anchor { baseline: String::new(), result, points };
        Scale::new(marks.iter().map(anchor).collect(), &game.default_rules())
    }

    #[test]
    fn points_are_linear_between_marks_and_stop_at_the_best() {
        let (guesses, warnings) = scale(GameName::Mastermind, &[(5.0, 45.0), (7.0, 30.0), (4.75, 60.0)]);
        let points =
            [12.0, 11.0, 9.0, 7.0, 6.0, 4.9, 4.75, 1.0].map(|result| guesses.points(result).unwrap());
        assert_eq!((points, warnings.len()), ([0.0, 0.0, 15.0, 30.0, 37.5, 51.0, 60.0, 60.0], 0));
        let (wins, _) = scale(GameName::TicTacToe, &[(0.3, 10.0)]);
        assert_eq!([0.0, 0.1, 0.9].map(|result| wins.points(result).unwrap()), [0.0, 3.33, 10.0]);
        assert_eq!(scale(GameName::Mastermind, &[]).0.points(5.0), None);
    }

    #[test]
    fn a_better_result_never_gets_fewer_points() {
        let (scale, warnings) =
            scale(GameName::Mastermind, &[(5.0, 20.0), (6.0, 40.0), (4.0, 50.0), (4.0, 60.0)]);
        assert_eq!(
            [6.0, 5.5, 5.0, 4.5, 4.0].map(|result| scale.points(result).unwrap()),
            [40.0, 40.0, 40.0, 50.0, 60.0]
        );
        assert_eq!(warnings.len(), 2);
    }
}
