//! Skill is a bot's score with the luck of the deal taken out. Skill has the same expected value as the score, and a
//! much smaller variance.
//!
//! The sums here are integers, in *units*. A point has [`UNITS_PER_POINT`] units.

use super::interval::{Estimate, Paired, Sample};
use crate::game::Score;
use crate::game::luck::{Luck, UNITS_PER_POINT};
use crate::games::Rules;
use crate::record::Header;
use crate::util::error::{Result, invalid};

/// A bot is suspected of knowing the secrets if its luck is more than this many standard deviations above zero.
const SUSPECT_LUCK: f64 = 5.0;
/// No bot is suspected after fewer games than this.
const SUSPECT_GAMES: u64 = 20;

/// The value of `--by`: what ranks, leads and gates go by.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum By {
    Mean,
    Skill,
}

impl By {
    /// Returns the measure that the user `wanted`. The default is skill if these games have one, and otherwise the
    /// mean.
    pub fn chosen(wanted: Option<Self>, header: &Header) -> Result<Self> {
        match (wanted, header.luck_meter()) {
            (Some(Self::Skill), None) => invalid!(
                "--by skill needs words, or Mastermind with at most 2^20 codes, and secrets that the seed deals and not \
                 --secret or --secrets; use --by mean"
            ),
            (Some(Self::Mean), _) | (_, None) => Ok(Self::Mean),
            _ => Ok(Self::Skill),
        }
    }

    /// Returns the name for the head of a column.
    pub fn title(self) -> &'static str {
        match self {
            Self::Mean => "Mean",
            Self::Skill => "Skill",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Skill => "skill",
        }
    }
}

/// One bot's skill over its games.
#[derive(Clone, Copy)]
pub struct Skill {
    pub mean: Estimate,
    /// The bot's total luck in standard deviations. `None` if luck could not vary in its games.
    pub luck_z: Option<f64>,
    pub seems_to_know_secrets: bool,
}

fn units(score: Score) -> i64 {
    score.halves_as::<i64>() * (UNITS_PER_POINT / 2)
}

/// Running sums for one bot's skill. Only games in which a lower score is better have a skill.
#[derive(Clone, Default)]
pub struct SkillSums {
    /// The skill of each game, in units.
    games: Sample,
    /// The sum of the scores.
    total: Score,
    luck: Luck,
}

/// Returns the best and the worst possible score of a game, in units.
fn range(rules: &Rules) -> [i64; 2] {
    [*rules.score_range().start(), *rules.score_range().end()].map(units)
}

impl SkillSums {
    /// Counts one game, and returns its skill in units.
    #[inline]
    pub fn add(&mut self, score: Score, luck: Luck) -> i64 {
        let skill = units(score) + luck.gain;
        self.games.add(skill, 1);
        self.total += score;
        self.luck += luck;
        skill
    }

    /// Returns the total skill of all games in units, clamped to the range of possible total scores.
    pub fn sum(&self, rules: &Rules, is_exact: bool) -> i128 {
        let [best, worst] = range(rules).map(|score| i128::from(score) * i128::from(self.games.count()));
        let total = i128::from(self.total.halves()) * i128::from(UNITS_PER_POINT / 2);
        // Luck is ignored in two cases. Over all secrets it cancels, apart from rounding. And a bot that never won has
        // gained nothing from it.
        if is_exact || total == worst { total } else { self.games.sum().clamp(best, worst) }
    }

    /// Returns the mean skill, in points.
    pub fn value(&self, rules: &Rules, is_exact: bool) -> f64 {
        self.sum(rules, is_exact) as f64 / (self.games.count() as f64 * UNITS_PER_POINT as f64)
    }

    /// Returns the bot's skill, or `None` if no game was counted.
    pub fn conclude(&self, rules: &Rules, is_exact: bool) -> Option<Skill> {
        let Luck { gain, variance } = self.luck;
        let gain = if is_exact { 0 } else { gain };
        let luck_z = (variance > 0).then(|| gain as f64 / (variance as f64).sqrt());
        (self.games.count() > 0).then(|| Skill {
            mean: self.estimate(rules, is_exact),
            luck_z,
            seems_to_know_secrets: luck_z > Some(SUSPECT_LUCK) && self.games.count() >= SUSPECT_GAMES,
        })
    }

    /// Returns the mean skill with its interval.
    ///
    /// A bot can have the same skill in nearly every game and still lose a rare one. So the worse end of the interval
    /// allows for one lost game, and the better end for one game that takes a guess less than usual.
    fn estimate(&self, rules: &Rules, is_exact: bool) -> Estimate {
        let value = self.value(rules, is_exact);
        if is_exact {
            return Estimate { value, interval: None }.exact();
        }
        let [best, worst] = rules.score_bounds();
        let raw_mean = self.games.sum() as f64 / (self.games.count() as f64 * UNITS_PER_POINT as f64);
        let rare = [raw_mean - 1.0, worst].map(in_units);
        let ends = |[below, above]: [f64; 2]| {
            [(raw_mean.min(value) - below).max(best), (raw_mean.max(value) + above).min(worst)]
        };
        Estimate { value, interval: self.games.margins(UNITS_PER_POINT as f64, rare).map(ends) }.rounded()
    }
}

fn in_units(points: f64) -> i64 {
    (points * UNITS_PER_POINT as f64) as i64
}

/// Returns the `second` bot's skill minus the `first` bot's, or `None` if there are no games.
///
/// Each bot is given as its sums and whether its result is exact. `differences` holds the difference in skill for each
/// game. Each end of the interval allows for one lost game of one of the bots.
pub fn compare(
    rules: &Rules,
    [first, second]: [(&SkillSums, bool); 2],
    differences: &Sample,
) -> Option<Paired> {
    if differences.count() == 0 {
        return None;
    }
    let [first_skill, second_skill] = [first, second].map(|(sums, is_exact)| sums.value(rules, is_exact));
    let value = second_skill - first_skill;
    if first.1 && second.1 {
        return Some(Paired::exact(value));
    }
    let [best, worst] = rules.score_bounds();
    let raw_mean = differences.sum() as f64 / (differences.count() as f64 * UNITS_PER_POINT as f64);
    // The rare values are at least a point away, since even a bot that lost every game might win another.
    let rare =
        [(second_skill - worst).min(value - 1.0), (worst - first_skill).max(value + 1.0)].map(in_units);
    let ends = |[below, above]: [f64; 2]| {
        [(raw_mean.min(value) - below).max(best - worst), (raw_mean.max(value) + above).min(worst - best)]
    };
    let interval = differences.margins(UNITS_PER_POINT as f64, rare).map(ends);
    Some(Paired::of_estimate(differences, Estimate { value, interval }))
}
