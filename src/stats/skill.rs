//! Skill: a score with the luck of the deal taken out. It has the score's expectation, and varies far less.

use super::interval::{Estimate, Paired, Sample};
use crate::game::Score;
use crate::game::luck::{Luck, UNITS_PER_POINT};
use crate::record::Header;
use crate::util::error::{Result, invalid};

/// Luck that is this many standard deviations above nothing, in at least this many games, is no luck.
const SUSPECT_LUCK: f64 = 5.0;
const SUSPECT_GAMES: u64 = 20;

/// The value of `--by`: what ranks, leads and gates go by.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum By {
    #[default]
    Mean,
    Skill,
}

impl By {
    /// Refuses to go by a skill that these games do not have.
    pub fn check(self, header: &Header) -> Result<()> {
        if self == Self::Skill && header.rules.luck_meter(&header.games).is_none() {
            invalid!(
                "--by skill needs Mastermind with at most 2^20 codes, and secrets that the seed deals and not \
                 --secret or --secrets; use --by mean"
            );
        }
        Ok(())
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

/// A game's skill, in units.
pub fn of_game(score: Score, luck: Luck) -> i64 {
    units(score) + luck.gain
}

pub fn units(score: Score) -> i64 {
    score.halves_as::<i64>() * (UNITS_PER_POINT / 2)
}

/// The mean of game-by-game `differences` in skill, which are in units.
pub fn compare(differences: &Sample) -> Option<Paired> {
    Some(Paired::of_estimate(differences, differences.plain_mean(UNITS_PER_POINT as f64)?))
}

/// The sums from which one bot's skill is made.
#[derive(Clone, Default)]
pub struct SkillAccount {
    pub games: Sample,
    luck: Luck,
}

impl SkillAccount {
    /// Returns the game's skill.
    #[inline]
    pub fn add(&mut self, score: Score, luck: Luck) -> i64 {
        let skill = of_game(score, luck);
        self.games.add(skill, 1);
        self.luck += luck;
        skill
    }

    /// If the bot has an `exact` mean, its luck has cancelled but for rounding.
    pub fn conclude(&self, exact: Option<Estimate>) -> Option<Skill> {
        let Luck { gain, variance } = self.luck;
        let gain = if exact.is_some() { 0 } else { gain };
        let luck_z = (variance > 0).then(|| gain as f64 / (variance as f64).sqrt());
        Some(Skill {
            mean: exact.or(self.games.plain_mean(UNITS_PER_POINT as f64).map(Estimate::rounded))?,
            luck_z,
            seems_to_know_secrets: luck_z > Some(SUSPECT_LUCK) && self.games.count() >= SUSPECT_GAMES,
        })
    }
}
