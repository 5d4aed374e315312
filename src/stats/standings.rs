//! The leaderboard: everything that a report says about a run, apart from single games.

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
use crate::util::sort::Arrange;

/// One bot's results against another.
pub type HeadToHead = Results;

/// The leaderboard of a finished run.
pub struct Standings {
    pub header: Header,
    /// The bots, best first. Tied bots keep the order in which they were named, and unranked bots come last.
    pub bots: Vec<Standing>,
    /// Whether ranks and leads are based on the mean or on skill.
    pub by: By,
    pub optimum: Option<Optimum>,
    /// The number of games that repeat the moves of an earlier game of the same pairing.
    pub repeated_games: u64,
    /// The one opponent that all the bots met, if they did not meet each other.
    pub opponent: Option<String>,
    /// How many bots were ranked. After [`Standings::for_bot`] this is still the whole number, though `bots` has only
    /// one.
    pub entrants: usize,
    /// Whether reports must hide everything about single games, even their scores.
    pub hides_scores: bool,
    /// If the run is unfinished, how many of its games have finished.
    pub finished_games: Option<u64>,
}

/// One bot's line on the leaderboard.
#[derive(Clone)]
pub struct Standing {
    pub name: String,
    /// The bot's index in the header's list of bots.
    pub entry: usize,
    /// `None` for an opponent whose games cannot be compared with those of the named bots.
    pub rank: Option<usize>,
    pub is_opponent: bool,
    pub results: Results,
    /// `None` if the bot had no games, as in a shard beyond the last game.
    pub mean: Option<Estimate>,
    pub skill: Option<Skill>,
    /// Whether the mean covers every possible game, and so is not an estimate.
    pub is_exact: bool,
    /// Whether the bot is known to be deterministic. Any other bot might have used its seed in a position that came up
    /// only once.
    pub is_deterministic: bool,
    pub faults: BTreeMap<FaultKind, u64>,
    pub histogram: BTreeMap<Score, u64>,
    pub worst: Option<Worst>,
    /// How much better this bot is than the next one on the leaderboard.
    pub lead: Option<Paired>,
    pub elo: Option<Estimate>,
    /// The results against each bot, in leaderboard order. Empty in a game for one player.
    pub against: Vec<HeadToHead>,
}

impl Standing {
    /// Returns the bot's mean or its skill, as `by` chooses.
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

    /// Returns standings that show only the bot with index `entry` in the header, without its results against others.
    pub fn for_bot(&self, entry: usize) -> Self {
        let own = self.bots.iter().filter(|bot| bot.entry == entry);
        Self {
            header: self.header.clone(),
            bots: own.map(|bot| Standing { against: Vec::new(), ..bot.clone() }).collect(),
            opponent: self.opponent.clone(),
            ..*self
        }
    }

    /// Removes the scores of single games, since they can reveal secrets to someone who knows a bot's strategy. For
    /// example, a win in one guess shows that the secret was the bot's first guess.
    pub fn forget_scores(&mut self) {
        self.hides_scores = true;
        for bot in &mut self.bots {
            bot.worst = None;
            bot.histogram.clear();
        }
    }

    /// Returns each bot's totals, as they appear in the last line of a record.
    pub fn summary(&self) -> Summary {
        let mut bots: Vec<&Standing> = self.bots.iter().collect();
        bots.arrange_by_key(|bot| bot.entry);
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

    /// Whether ranking by `by` would put the bots in a different order.
    pub fn would_reorder(&self, by: By) -> bool {
        !self.bots.iter().filter_map(|bot| Some(bot.result(by)?.value)).is_sorted()
    }
}

impl Tally {
    /// Builds the leaderboard, once all games are counted.
    pub fn standings(mut self, optimum: Option<Optimum>) -> Standings {
        let ratings = self.ratings();
        // A thousand bots have a million pairwise results, so these are moved and not copied.
        let mut meetings: Vec<_> = self.counts.iter_mut().map(|counts| take(&mut counts.against)).collect();
        let badness = |bot: usize| self.badness(bot);
        let mut order: Vec<usize> = (0..self.counts.len()).collect();
        let ranked = self.header.ranked();
        order.arrange_by_key(|&bot| (bot >= ranked, badness(bot)));
        let standing = |(place, &bot): (usize, &usize)| {
            let counts = &self.counts[bot];
            let against = take(&mut meetings[bot]);
            let skill = counts.skill.conclude(&self.header.rules, self.exactness.is_exact(bot));
            let has_played = self.has_played(bot);
            let drop_interval_if_unplayed =
                |result: Estimate| Estimate { interval: result.interval.filter(|_| has_played), ..result };
            Standing {
                name: self.header.bots[bot].clone(),
                entry: bot,
                rank: (bot < ranked)
                    .then(|| 1 + order[..ranked].partition_point(|&other| badness(other) < badness(bot))),
                is_opponent: bot >= self.header.first_opponent(),
                results: counts.results,
                mean: self.mean(bot).map(drop_interval_if_unplayed),
                skill: skill.map(|skill| Skill { mean: drop_interval_if_unplayed(skill.mean), ..skill }),
                is_exact: self.exactness.is_exact(bot),
                is_deterministic: self.exactness.is_deterministic(bot),
                faults: counts.faults.clone(),
                histogram: counts.histogram.clone(),
                worst: counts.worst,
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
            finished_games: None,
        }
    }

    /// Builds the leaderboard of a run that may be unfinished. Its bots have then played different games, so it has no
    /// leads and no ratings.
    pub fn standings_so_far(mut self, optimum: Option<Optimum>) -> Standings {
        let seats = self.header.rules.seats() as u64;
        let finished = self.counts.iter().map(|counts| counts.results.games()).sum::<u64>() / seats;
        if finished == self.header.schedule().len() {
            return self.standings(optimum);
        }
        // The first secrets of `--all` are no random sample, and a duel's interval needs whole rounds.
        let has_intervals = seats == 1 && !self.header.games.is_exhaustive();
        self.rounds.clear();
        self.exactness.rule_out();
        let mut standings = self.standings(optimum);
        for bot in &mut standings.bots {
            bot.rank = bot.rank.filter(|_| bot.results.games() > 0);
            for result in bot.mean.iter_mut().chain(bot.skill.iter_mut().map(|skill| &mut skill.mean)) {
                result.interval = result.interval.filter(|_| has_intervals);
            }
        }
        Standings { finished_games: Some(finished), ..standings }
    }

    /// Returns a sort key that is larger for a bot that ranks lower.
    fn badness(&self, bot: usize) -> i128 {
        let counts = &self.counts[bot];
        let total = match self.by {
            By::Skill => counts.skill.sum(&self.header.rules, self.exactness.is_exact(bot)),
            By::Mean => counts.results.total.halves().into(),
        };
        // In an unfinished run the bots have different numbers of games. The scale keeps unequal totals apart.
        let Some(mean) = (total << 48).checked_div(counts.results.games().into()) else { return i128::MAX };
        if self.header.rules.lower_is_better() { mean } else { -mean }
    }

    /// Whether the bot started in at least one game. If it never did, its scores say nothing about its play.
    fn has_played(&self, bot: usize) -> bool {
        let counts = &self.counts[bot];
        counts.faults.get(&FaultKind::NoStart) != Some(&counts.results.games())
    }

    /// Returns the divisor that turns a bot's half-points in a round into its mean score per game.
    fn unit(&self, bot: usize) -> f64 {
        match self.rounds.get(bot) {
            Some(rounds) => 2.0 * self.counts[bot].results.games() as f64 / rounds.len() as f64,
            None => 2.0,
        }
    }

    fn mean(&self, bot: usize) -> Option<Estimate> {
        let mut sample = Sample::default();
        match self.rounds.get(bot) {
            Some(rounds) => rounds.iter().for_each(|&halves| sample.add(halves.into(), 1)),
            None => {
                for (score, &games) in &self.counts[bot].histogram {
                    sample.add(score.halves_as(), games);
                }
            }
        }
        let mean = sample.mean(self.unit(bot), self.header.rules.score_bounds())?;
        Some(if self.exactness.is_exact(bot) { mean.exact() } else { mean })
    }

    /// Returns how much better `bot` is than `next`, comparing them on the same games.
    fn lead(&self, bot: usize, next: usize) -> Option<Paired> {
        let rules = &self.header.rules;
        let rounds = self.rounds.get(bot)?.iter().zip(&self.rounds[next]);
        if self.by == By::Skill {
            let [own, other] = [bot, next].map(|bot| &self.counts[bot]);
            let games = own.skills.iter().zip(&other.skills);
            let gains = games.map(|(&own, &other)| i64::from(other) - i64::from(own)).collect();
            let both =
                [(&own.skill, self.exactness.is_exact(bot)), (&other.skill, self.exactness.is_exact(next))];
            return skill::compare(rules, both, &gains);
        }
        let sign = if rules.lower_is_better() { -1 } else { 1 };
        let is_exact = self.exactness.is_exact(bot) && self.exactness.is_exact(next);
        let gains = rounds.map(|(&own, &other)| sign * (i64::from(own) - i64::from(other))).collect();
        let [lowest, highest] = rules.score_bounds();
        Paired::of(&gains, self.unit(bot), highest - lowest, is_exact)
    }

    /// Returns the Elo ratings, if the bots played each other. A game that both sides forfeit gives no points, and so
    /// does not affect the ratings.
    fn ratings(&self) -> Option<Vec<Estimate>> {
        let bots = self.counts.len();
        if !self.header.rules.profile().is_duel()
            || self.opponent.is_some()
            || self.rounds.first().is_none_or(Vec::is_empty)
        {
            return None;
        }
        let points_of =
            |bot: usize| self.counts[bot].against.iter().map(|results| results.total.value()).collect();
        elo::ratings((0..bots).map(points_of).collect(), &self.rounds)
    }
}
