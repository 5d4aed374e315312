//! Skill: a score with the luck of the deal taken out. It has the score's expectation, and varies far less.

use super::interval::{Estimate, Paired, Sample};
use crate::game::Score;
use crate::game::luck::{Luck, UNITS_PER_POINT};
use crate::games::Rules;
use crate::record::Header;
use crate::util::error::{Result, invalid};

/// Luck that is this many standard deviations above nothing, in at least this many games, is no luck.
const SUSPECT_LUCK: f64 = 5.0;
const SUSPECT_GAMES: u64 = 20;

/// The value of `--by`: what ranks, leads and gates go by.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum By {
    Mean,
    Skill,
}

impl By {
    /// What the user `wanted`, or else skill where these games have one.
    pub fn chosen(wanted: Option<Self>, header: &Header) -> Result<Self> {
        match (wanted, header.rules.luck_meter(&header.games)) {
            (Some(Self::Skill), None) => invalid!(
                "--by skill needs Mastermind with at most 2^20 codes, and secrets that the seed deals and not \
                 --secret or --secrets; use --by mean"
            ),
            (Some(Self::Mean), _) | (_, None) => Ok(Self::Mean),
            _ => Ok(Self::Skill),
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
    /// Its luck in standard deviations, unless its games had no room for luck.
    pub luck_z: Option<f64>,
    pub seems_to_know_secrets: bool,
}

fn units(score: Score) -> i64 {
    score.halves_as::<i64>() * (UNITS_PER_POINT / 2)
}

/// The sums from which one bot's skill is made. Only games in which a lower score is better have a skill.
#[derive(Clone, Default)]
pub struct SkillAccount {
    games: Sample,
    /// The sum of the scores.
    total: Score,
    luck: Luck,
}

/// The best and the worst score of a game, in units.
fn range(rules: &Rules) -> [i64; 2] {
    [*rules.score_range().start(), *rules.score_range().end()].map(units)
}

impl SkillAccount {
    /// Returns the game's skill, in units.
    #[inline]
    pub fn add(&mut self, score: Score, luck: Luck) -> i64 {
        let skill = units(score) + luck.gain;
        self.games.add(skill, 1);
        self.total += score;
        self.luck += luck;
        skill
    }

    /// The sum of its games' skills in units, within what scores could add up to.
    pub fn sum(&self, rules: &Rules, is_exact: bool) -> i128 {
        let [best, worst] = range(rules).map(|score| i128::from(score) * i128::from(self.games.count()));
        let total = i128::from(self.total.halves()) * i128::from(UNITS_PER_POINT / 2);
        // Over all secrets luck cancels but for rounding, and a bot that never won has got nothing from it.
        if is_exact || total == worst { total } else { self.games.sum().clamp(best, worst) }
    }

    fn value(&self, rules: &Rules, is_exact: bool) -> f64 {
        self.sum(rules, is_exact) as f64 / (self.games.count() as f64 * UNITS_PER_POINT as f64)
    }

    /// `None` if no game had a skill.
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

    /// Skill may be the same in every game but for a rare one, which is lost. So the worse end allows for a lost game,
    /// and the better end for one that takes a guess less than usual.
    fn estimate(&self, rules: &Rules, is_exact: bool) -> Estimate {
        let value = self.value(rules, is_exact);
        if is_exact {
            return Estimate { value, interval: None }.exact();
        }
        let [best, worst] = rules.score_bounds();
        let own_mean = self.games.sum() as f64 / (self.games.count() as f64 * UNITS_PER_POINT as f64);
        let rare = [own_mean - 1.0, worst].map(in_units);
        let ends = |[below, above]: [f64; 2]| {
            [(own_mean.min(value) - below).max(best), (own_mean.max(value) + above).min(worst)]
        };
        Estimate { value, interval: self.games.margins(UNITS_PER_POINT as f64, rare).map(ends) }.rounded()
    }
}

fn in_units(points: f64) -> i64 {
    (points * UNITS_PER_POINT as f64) as i64
}

/// How much higher the `second` skill is than the `first`, each with whether it is exact. The `differences` are those of
/// their games. Each end of the interval allows for a lost game of one of the two.
pub fn compare(
    rules: &Rules,
    [first, second]: [(&SkillAccount, bool); 2],
    differences: &Sample,
) -> Option<Paired> {
    if differences.count() == 0 {
        return None;
    }
    let [of_first, of_second] = [first, second].map(|(account, is_exact)| account.value(rules, is_exact));
    let value = of_second - of_first;
    if first.1 && second.1 {
        return Some(Paired::exact(value));
    }
    let [best, worst] = rules.score_bounds();
    let own_mean = differences.sum() as f64 / (differences.count() as f64 * UNITS_PER_POINT as f64);
    // Two bots that lose every game may each have missed a win.
    let rare = [(of_second - worst).min(value - 1.0), (worst - of_first).max(value + 1.0)].map(in_units);
    let ends = |[below, above]: [f64; 2]| {
        [(own_mean.min(value) - below).max(best - worst), (own_mean.max(value) + above).min(worst - best)]
    };
    let interval = differences.margins(UNITS_PER_POINT as f64, rare).map(ends);
    Some(Paired::of_estimate(differences, Estimate { value, interval }))
}
