//! The judging of `keeper compare`: the bots play the same games in batches, until it is known which is best.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use serde::Serialize;

use super::betting::Bet;
use super::skill::{By, SkillSums};
use super::tally::SoFar;
use crate::game::Score;
use crate::game::luck::{LuckMeter, UNITS_PER_POINT};
use crate::games::Transcript;
use crate::plan::{Slot, member_at};
use crate::record::{GameRecord, Header};
use crate::util::sort::Arrange;

/// The most bots in a race. Each is compared with each other, so the work grows with the square of their number.
pub const MAX_RACING: usize = 256;

/// A verdict can be wrong in two ways, such as too good and too bad. Each way has at most this chance.
const RISK: f64 = 0.025;

/// A batch has a multiple of this many games, and about a quarter as many as all earlier batches. Each batch starts the
/// bots' processes anew, so the batches must grow.
const BATCH_UNIT: u64 = 50;

/// How the first bot compares with the best of the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RaceVerdict {
    Better,
    Worse,
    Same,
    Undecided,
}

/// Whether a bot is still in a race.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Racing,
    /// The bot is clearly behind another.
    Behind,
    /// The bot did not start, or the keeper gave up on it.
    CannotPlay,
}

/// One bot in a race, or one of the opponents.
pub struct Runner {
    pub name: String,
    pub games: u64,
    pub faults: u64,
    pub status: Status,
    /// A hash of all the bot's games, in any order.
    moves: u64,
    total: Score,
    skill: SkillSums,
    /// The bot's result in each round of the current batch, scaled so that 1 is the whole range of scores and more is
    /// better.
    rounds: Vec<f64>,
}

/// What the games show about one named bot.
#[derive(Clone)]
struct Evidence {
    /// The sum of the bot's results in the rounds that have been weighed.
    points: f64,
    /// That the bot is not the best. Each round is weighed against the rival that had the most points before that
    /// round. The best bot is behind no rival, so one bet serves however many rivals there are.
    is_behind: Bet,
    /// For each named bot, that this bot is behind it by less than the margin, if at all.
    is_near: Vec<Bet>,
}

/// The state of a race.
pub struct Race {
    pub header: Header,
    pub by: By,
    /// The largest difference in score that counts as none.
    pub margin: f64,
    /// The named bots and then the opponents, as in the header.
    pub runners: Vec<Runner>,
    /// The evidence about each named bot.
    evidence: Vec<Evidence>,
    /// How many games of each lineup have been judged.
    judged: u64,
    luck_meter: Option<LuckMeter<Transcript>>,
}

impl Race {
    /// Starts a race of the header's named bots, of which there must be at least two.
    pub fn new(header: &Header, by: By, margin: f64) -> Self {
        let named = header.first_opponent();
        // Any one of the first bot's rivals could make it seem only equal, so those share the risk.
        let is_near = vec![Bet::new(RISK / (named - 1) as f64); named];
        let runner = |name: &String| Runner {
            name: name.clone(),
            games: 0,
            faults: 0,
            status: Status::Racing,
            moves: 0,
            total: Score::default(),
            skill: SkillSums::default(),
            rounds: Vec::new(),
        };
        Self {
            header: header.clone(),
            by,
            margin,
            runners: header.bots.iter().map(runner).collect(),
            evidence: vec![Evidence { points: 0.0, is_behind: Bet::new(RISK), is_near }; named],
            judged: 0,
            luck_meter: header.luck_meter().filter(|_| by == By::Skill),
        }
    }

    /// Returns the games that each racing bot plays next, counted from 0, or `None` if the race is over.
    pub fn next_batch(&self) -> Option<Range<u64>> {
        let size = (self.judged / 4).max(1).next_multiple_of(BATCH_UNIT);
        let batch = self.judged..(self.judged + size).min(self.header.games.count.into());
        Some(batch).filter(|batch| !batch.is_empty() && !self.is_settled() && self.lost_opponent().is_none())
    }

    /// Counts a game of the current batch, which the bots with the indexes in `lineup` played.
    pub fn add(&mut self, lineup: &[usize], slot: Slot, game: &GameRecord) {
        let luck = self.luck_meter.as_mut().map(|measure| measure(&game.transcript));
        let games_per_round = lineup.len() * self.header.opponents.max(1);
        let sign = if self.header.rules.lower_is_better() { -1.0 } else { 1.0 };
        let weight = sign / (self.span() * games_per_round as f64);
        let round = slot.round - self.judged as usize / lineup.len();
        for (seat, &score) in game.scores.iter().enumerate() {
            let runner = &mut self.runners[lineup[member_at(seat, slot.id, lineup.len())]];
            runner.games += 1;
            runner.total += score;
            let hash =
                BuildHasherDefault::<DefaultHasher>::default().hash_one((slot.round, seat, &game.transcript));
            runner.moves = runner.moves.wrapping_add(hash);
            let skill = luck.map(|luck| runner.skill.add(score, luck) as f64 / UNITS_PER_POINT as f64);
            runner.rounds.resize(runner.rounds.len().max(round + 1), 0.0);
            runner.rounds[round] += weight * skill.unwrap_or(score.value());
            if let Some(fault) = game.fault_at(seat) {
                runner.faults += 1;
                if !fault.kind.was_played() {
                    runner.status = Status::CannotPlay;
                }
            }
        }
    }

    /// Weighs the games of a `batch` that all racing bots have finished, and drops the bots that are clearly behind.
    pub fn judge(&mut self, batch: Range<u64>) {
        self.judged = batch.end;
        let racing = self.racing();
        let rounds = racing.iter().map(|&bot| self.runners[bot].rounds.len()).min().unwrap_or(0);
        (0..rounds).for_each(|round| self.weigh(round, &racing));
        self.runners.iter_mut().for_each(|runner| runner.rounds.clear());
        // The leader stays, so that the bots cannot all drop each other.
        for &bot in racing.iter().skip(1).filter(|&&bot| self.evidence[bot].is_behind.is_won()) {
            self.runners[bot].status = Status::Behind;
        }
    }

    /// Settles the bets on one `round` of the current batch.
    fn weigh(&mut self, round: usize, racing: &[usize]) {
        let margin = self.margin / self.span();
        let result = |bot: usize| self.runners[bot].rounds[round];
        // Skill rests on estimates, which could take a difference a little past the range of scores.
        let deficit = |bot: usize, other: usize| (result(other) - result(bot)).clamp(-1.0, 1.0);
        let mut by_points = racing.to_vec();
        by_points
            .arrange_by(|&one, &other| self.evidence[other].points.total_cmp(&self.evidence[one].points));
        for &bot in racing {
            let Evidence { points, is_behind, is_near } = &mut self.evidence[bot];
            *points += result(bot);
            if let Some(&best_rival) = by_points.iter().find(|&&other| other != bot) {
                is_behind.add(deficit(bot, best_rival));
            }
            racing.iter().for_each(|&other| is_near[other].add(margin - deficit(bot, other)));
        }
    }

    /// Returns the range of a game's scores.
    fn span(&self) -> f64 {
        let [lowest, highest] = self.header.rules.score_bounds();
        highest - lowest
    }

    /// Returns a bot's skill or mean so far, or `None` if it has no games.
    pub fn result(&self, bot: usize) -> Option<f64> {
        let Runner { games, total, skill, .. } = &self.runners[bot];
        (*games > 0).then(|| match self.by {
            By::Skill => skill.value(&self.header.rules, false),
            By::Mean => total.value() / *games as f64,
        })
    }

    pub fn so_far(&self, bot: usize) -> Option<SoFar<'_>> {
        let Runner { name, faults, .. } = &self.runners[bot];
        Some(SoFar { name, result: self.result(bot)?, faults: *faults })
    }

    /// Lists the named bots, best first: those that are racing, and then the others by how long they lasted.
    pub fn order(&self) -> Vec<usize> {
        let sign = if self.header.rules.lower_is_better() { 1.0 } else { -1.0 };
        let key = |bot: usize| match self.runners[bot] {
            Runner { status: Status::Racing, .. } => (0, 0),
            Runner { status: Status::Behind, games, .. } => (1, u64::MAX - games),
            Runner { status: Status::CannotPlay, .. } => (2, 0),
        };
        let badness = |bot: usize| self.result(bot).map_or(f64::INFINITY, |result| sign * result);
        let mut order = Vec::from_iter(0..self.evidence.len());
        order.arrange_by(|&one, &other| {
            key(one).cmp(&key(other)).then(badness(one).total_cmp(&badness(other)))
        });
        order
    }

    /// Lists the named bots that are still racing, best first.
    pub fn racing(&self) -> Vec<usize> {
        self.order().into_iter().filter(|&bot| self.runners[bot].status == Status::Racing).collect()
    }

    /// Returns an opponent that cannot play. Wins against it say nothing, so the race has no verdict.
    pub fn lost_opponent(&self) -> Option<&Runner> {
        self.runners[self.evidence.len()..].iter().find(|runner| runner.status == Status::CannotPlay)
    }

    /// Whether the racing bots are all known to be within the margin of each other, as one bot alone is.
    pub fn is_settled(&self) -> bool {
        let racing = self.racing();
        let is_near = |bot: usize, other: usize| bot == other || self.evidence[bot].is_near[other].is_won();
        racing.iter().all(|&bot| racing.iter().all(|&other| is_near(bot, other)))
    }

    /// Whether several bots are racing, and they have all made the same moves.
    pub fn are_identical(&self) -> bool {
        let racing = self.racing();
        racing.len() > 1 && racing.iter().all(|&bot| self.runners[bot].moves == self.runners[racing[0]].moves)
    }

    pub fn verdict(&self) -> RaceVerdict {
        match &self.racing()[..] {
            _ if self.lost_opponent().is_some() => RaceVerdict::Undecided,
            [] => RaceVerdict::Undecided,
            [0] => RaceVerdict::Better,
            racing if !racing.contains(&0) => RaceVerdict::Worse,
            _ if self.is_settled() => RaceVerdict::Same,
            _ => RaceVerdict::Undecided,
        }
    }
}
