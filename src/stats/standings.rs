//! The leaderboard: all that a report says about a run, apart from single games.

use std::collections::BTreeMap;
use std::mem::take;

use nalgebra::DMatrix;

use super::elo;
use super::interval::{Estimate, Paired, Sample};
use super::skill::{self, By, Skill};
use super::tally::{Results, Tally, Worst};
use crate::game::Score;
use crate::game::coach::Optimum;
use crate::protocol::FaultKind;
use crate::record::{Header, Summary, Totals};

/// One bot's results against another.
pub type Meeting = Results;

/// The leaderboard of a finished run.
pub struct Standings {
    pub header: Header,
    /// Best first, and in the order named where totals are equal.
    pub bots: Vec<Standing>,
    /// What the ranks and the leads go by.
    pub by: By,
    pub optimum: Option<Optimum>,
    /// Games in which a pairing made the same moves as in an earlier one.
    pub repeated_games: u64,
    /// The one opponent that all the bots met, if they did not meet each other.
    pub opponent: Option<String>,
    /// How many bots were ranked, of which `bots` may have only one.
    pub entrants: usize,
}

/// One bot's line on the leaderboard.
#[derive(Clone)]
pub struct Standing {
    pub name: String,
    /// Its place among the header's bots.
    pub entry: usize,
    pub rank: usize,
    pub results: Results,
    /// Absent if it had no games, as in a shard beyond the last game.
    pub mean: Option<Estimate>,
    pub skill: Option<Skill>,
    /// Whether its mean is that over all games, and not an estimate.
    pub is_exact: bool,
    pub faults: BTreeMap<FaultKind, u64>,
    pub histogram: BTreeMap<Score, u64>,
    pub worst: Option<Worst>,
    /// How much better it is than the next bot.
    pub lead: Option<Paired>,
    pub elo: Option<Estimate>,
    /// In the order of the leaderboard. Empty in a game for one player.
    pub against: Vec<Meeting>,
}

impl Standing {
    pub fn result(&self, by: By) -> Option<Estimate> {
        match by {
            By::Mean => self.mean,
            By::Skill => self.skill.map(|skill| skill.mean),
        }
    }

    pub fn fault_count(&self) -> u64 {
        self.faults.values().sum()
    }
}

impl Standings {
    pub fn is_exact(&self) -> bool {
        self.bots.iter().all(|bot| bot.is_exact)
    }

    /// Whether bots play each other, and not each on its own.
    pub fn is_round_robin(&self) -> bool {
        self.bots.iter().any(|bot| !bot.against.is_empty())
    }

    /// The line of the bot at one place in the header, with nothing that is about another bot.
    pub fn of_one(&self, entry: usize) -> Self {
        let own = self.bots.iter().filter(|bot| bot.entry == entry);
        Self {
            header: self.header.clone(),
            bots: own.map(|bot| Standing { against: Vec::new(), ..bot.clone() }).collect(),
            opponent: self.opponent.clone(),
            ..*self
        }
    }

    pub fn forget_single_games(&mut self) {
        self.bots.iter_mut().flat_map(|bot| &mut bot.worst).for_each(|worst| worst.id = None);
    }

    /// The same totals as a record's last line has.
    pub fn summary(&self) -> Summary {
        let mut bots: Vec<&Standing> = self.bots.iter().collect();
        bots.sort_by_key(|bot| bot.entry);
        let totals = |bot: &Standing| {
            let Results { wins, total, .. } = bot.results;
            Totals {
                name: bot.name.clone(),
                games: bot.results.games(),
                wins,
                faults: bot.fault_count(),
                total,
            }
        };
        Summary { bots: bots.into_iter().map(totals).collect() }
    }

    /// Whether some bot is behind one whose skill is worse.
    pub fn would_skill_reorder(&self) -> bool {
        let skills: Vec<f64> = self.bots.iter().filter_map(|bot| Some(bot.skill?.mean.value)).collect();
        !skills.is_sorted()
    }
}

impl Tally {
    /// For a finished run.
    pub fn standings(mut self, optimum: Option<Optimum>) -> Standings {
        let ratings = self.ratings();
        // A thousand bots have a million meetings, so these are moved and not copied.
        let mut meetings: Vec<_> =
            self.accounts.iter_mut().map(|account| take(&mut account.against)).collect();
        let badness = |bot: usize| self.badness(bot);
        let mut order: Vec<usize> = (0..self.accounts.len()).collect();
        order.sort_by_key(|&bot| badness(bot));
        let standing = |(place, &bot): (usize, &usize)| {
            let account = &self.accounts[bot];
            let against = take(&mut meetings[bot]);
            Standing {
                name: self.header.bots[bot].clone(),
                entry: bot,
                rank: 1 + order.partition_point(|&other| badness(other) < badness(bot)),
                results: account.results,
                mean: self.mean(bot),
                skill: account.skill.conclude(self.mean(bot).filter(|_| self.exactness.holds_for(bot))),
                is_exact: self.exactness.holds_for(bot),
                faults: account.faults.clone(),
                histogram: account.histogram.clone(),
                worst: account.worst,
                lead: order.get(place + 1).and_then(|&next| self.lead(bot, next)),
                elo: ratings.as_ref().map(|ratings| ratings[bot]),
                against: order.iter().filter_map(|&other| against.get(other).copied()).collect(),
            }
        };
        Standings {
            header: self.header.clone(),
            bots: order.iter().enumerate().map(standing).collect(),
            by: self.by,
            optimum,
            repeated_games: self.repeated_games,
            opponent: self.opponent.clone(),
            entrants: order.len(),
        }
    }

    /// A number that is larger for a bot that ranks lower.
    fn badness(&self, bot: usize) -> i128 {
        let account = &self.accounts[bot];
        let goes_by_skill = self.by == By::Skill && !self.exactness.holds_for(bot);
        let total = if goes_by_skill {
            account.skill.games.sum()
        } else {
            skill::units(account.results.total).into()
        };
        if self.header.rules.lower_is_better() { total } else { -total }
    }

    /// What a bot's half-points in a round are divided by to give its mean score in it.
    fn unit(&self, bot: usize) -> f64 {
        match self.rounds.get(bot) {
            Some(rounds) => 2.0 * self.accounts[bot].results.games() as f64 / rounds.len() as f64,
            None => 2.0,
        }
    }

    fn mean(&self, bot: usize) -> Option<Estimate> {
        let mut sample = Sample::default();
        match self.rounds.get(bot) {
            Some(rounds) => rounds.iter().for_each(|&halves| sample.add(halves.into(), 1)),
            None => {
                for (score, &games) in &self.accounts[bot].histogram {
                    sample.add(score.halves_as(), games);
                }
            }
        }
        let mean = sample.mean(self.unit(bot), self.header.rules.score_bounds())?;
        Some(if self.exactness.holds_for(bot) { mean.exact() } else { mean })
    }

    fn lead(&self, bot: usize, next: usize) -> Option<Paired> {
        let sign = if self.header.rules.lower_is_better() { -1 } else { 1 };
        let is_exact = self.exactness.holds_for(bot) && self.exactness.holds_for(next);
        if self.by == By::Skill && !is_exact {
            let games = self.accounts[bot].skills.iter().zip(&self.accounts[next].skills);
            return skill::compare(
                &games.map(|(&own, &other)| sign * (i64::from(own) - i64::from(other))).collect(),
            );
        }
        let rounds = self.rounds[bot].iter().zip(&self.rounds[next]);
        let gains = rounds.map(|(&own, &other)| sign * (i64::from(own) - i64::from(other))).collect();
        let [lowest, highest] = self.header.rules.score_bounds();
        Paired::of(&gains, self.unit(bot), highest - lowest, is_exact)
    }

    /// A game that both sides forfeit gives no points, and so drops out.
    fn ratings(&self) -> Option<Vec<Estimate>> {
        let bots = self.accounts.len();
        if !self.header.rules.profile().is_duel()
            || self.opponent.is_some()
            || self.accounts[0].results.games() == 0
        {
            return None;
        }
        let points = |bot: usize, other: usize| self.accounts[bot].against[other].total.value();
        elo::ratings(&DMatrix::from_fn(bots, bots, points), &self.rounds)
    }
}
