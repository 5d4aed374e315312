//! The leaderboard: all that a report says about a run, apart from single games.

use std::collections::BTreeMap;
use std::mem::take;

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
    /// Best first, and in the order named where results are equal. Those that have no rank come last.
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
    /// Whether the readers may know nothing of single games, not even their scores.
    pub hides_scores: bool,
}

/// One bot's line on the leaderboard.
#[derive(Clone)]
pub struct Standing {
    pub name: String,
    /// Its place among the header's bots.
    pub entry: usize,
    /// Absent for an opponent whose games cannot be compared with those of the named bots.
    pub rank: Option<usize>,
    pub is_opponent: bool,
    pub results: Results,
    /// Absent if it had no games, as in a shard beyond the last game.
    pub mean: Option<Estimate>,
    pub skill: Option<Skill>,
    /// Whether its mean is that over all games, and not an estimate.
    pub is_exact: bool,
    /// Whether it is known to have no dice. Any other bot might use its seed in a position that it met only once.
    pub has_no_dice: bool,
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

    /// Whoever knows a bot's strategy can tell a secret from a rare score. After a win in one guess, it is the opening.
    pub fn forget_scores(&mut self) {
        self.hides_scores = true;
        for bot in &mut self.bots {
            bot.worst = None;
            bot.histogram.clear();
        }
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

    /// Whether some bot is behind one whose result is worse, if that goes by `by`.
    pub fn would_reorder(&self, by: By) -> bool {
        !self.bots.iter().filter_map(|bot| Some(bot.result(by)?.value)).is_sorted()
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
        let ranked = self.header.ranked();
        order.sort_by_key(|&bot| (bot >= ranked, badness(bot)));
        let standing = |(place, &bot): (usize, &usize)| {
            let account = &self.accounts[bot];
            let against = take(&mut meetings[bot]);
            let skill = account.skill.conclude(&self.header.rules, self.exactness.holds_for(bot));
            let has_played = self.has_played(bot);
            let as_known =
                |result: Estimate| Estimate { interval: result.interval.filter(|_| has_played), ..result };
            Standing {
                name: self.header.bots[bot].clone(),
                entry: bot,
                rank: (bot < ranked)
                    .then(|| 1 + order[..ranked].partition_point(|&other| badness(other) < badness(bot))),
                is_opponent: bot >= self.header.first_opponent(),
                results: account.results,
                mean: self.mean(bot).map(as_known),
                skill: skill.map(|skill| Skill { mean: as_known(skill.mean), ..skill }),
                is_exact: self.exactness.holds_for(bot),
                has_no_dice: self.exactness.has_no_dice(bot),
                faults: account.faults.clone(),
                histogram: account.histogram.clone(),
                worst: account.worst,
                lead: order[..ranked].get(place + 1).and_then(|&next| self.lead(bot, next)),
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
            entrants: ranked,
            hides_scores: false,
        }
    }

    /// A number that is larger for a bot that ranks lower.
    fn badness(&self, bot: usize) -> i128 {
        let account = &self.accounts[bot];
        let total = match self.by {
            By::Skill => account.skill.sum(&self.header.rules, self.exactness.holds_for(bot)),
            By::Mean => account.results.total.halves().into(),
        };
        if self.header.rules.lower_is_better() { total } else { -total }
    }

    /// The scores of a bot that never started are no sample of its play.
    fn has_played(&self, bot: usize) -> bool {
        let account = &self.accounts[bot];
        account.faults.get(&FaultKind::NoStart) != Some(&account.results.games())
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
        let rules = &self.header.rules;
        if self.by == By::Skill {
            let [own, other] = [bot, next].map(|bot| &self.accounts[bot]);
            let games = own.skills.iter().zip(&other.skills);
            let gains = games.map(|(&own, &other)| i64::from(other) - i64::from(own)).collect();
            let both =
                [(&own.skill, self.exactness.holds_for(bot)), (&other.skill, self.exactness.holds_for(next))];
            return skill::compare(rules, both, &gains);
        }
        let sign = if rules.lower_is_better() { -1 } else { 1 };
        let is_exact = self.exactness.holds_for(bot) && self.exactness.holds_for(next);
        let rounds = self.rounds[bot].iter().zip(&self.rounds[next]);
        let gains = rounds.map(|(&own, &other)| sign * (i64::from(own) - i64::from(other))).collect();
        let [lowest, highest] = rules.score_bounds();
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
        let points_of = |bot: usize| self.accounts[bot].against.iter().map(|results| results.total.value()).collect();
        elo::ratings((0..bots).map(points_of).collect(), &self.rounds)
    }
}
