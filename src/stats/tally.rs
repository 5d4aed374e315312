//! Counts the results of a run, one game at a time.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashSet;

use super::exactness::Exactness;
use super::skill::{By, SkillSums};
use crate::game::luck::{Luck, LuckMeter};
use crate::game::{Outcome, Score};
use crate::games::Transcript;
use crate::plan::{Schedule, Slot, member_at};
use crate::protocol::FaultKind;
use crate::record::{GameRecord, Header};

/// The most games of one pairing that are remembered in order to detect repeats. The limit bounds memory use.
const MAX_REMEMBERED: usize = 1 << 14;

/// The panic message for a round whose scores overflow.
pub const ROUND_FITS: &str = "a round's scores fit in two bytes, as `Game::score_range` promises";

/// One bot's results, against everyone or against one opponent.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The sum of the scores.
    pub total: Score,
}

impl Results {
    fn add(&mut self, outcome: Outcome, score: Score) {
        *match outcome {
            Outcome::Win => &mut self.wins,
            Outcome::Draw => &mut self.draws,
            Outcome::Loss => &mut self.losses,
        } += 1;
        self.total += score;
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

/// The first game in which a bot got its worst score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worst {
    pub id: u32,
    pub score: Score,
}

/// A bot's skill or mean in the games that have finished.
pub struct SoFar<'a> {
    pub name: &'a str,
    pub result: f64,
    pub faults: u64,
}

/// The running counts for one bot.
#[derive(Clone, Default)]
pub(super) struct BotCounts {
    pub results: Results,
    pub faults: BTreeMap<FaultKind, u64>,
    /// The number of games with each score.
    pub histogram: BTreeMap<Score, u64>,
    pub worst: Option<Worst>,
    /// The results against each opponent, by the opponent's index.
    pub against: Vec<Results>,
    pub skill: SkillSums,
    /// The skill of each game. Kept only if bots are compared by skill.
    pub skills: Vec<i32>,
}

/// The running counts from which the standings are made.
pub struct Tally {
    pub(super) header: Header,
    schedule: Schedule,
    pub(super) counts: Vec<BotCounts>,
    /// For each bot, its half-points in each round. Kept only if there is another bot to compare with.
    pub(super) rounds: Vec<Vec<u16>>,
    pub(super) repeated_games: u64,
    pub(super) by: By,
    pub(super) opponent: Option<String>,
    pub(super) exactness: Exactness,
    luck_meter: Option<LuckMeter<Transcript>>,
    /// Hashes of the current pairing's games.
    seen: FxHashSet<u64>,
}

impl Tally {
    pub fn new(header: &Header, by: By) -> Self {
        Self::with_opponents(header, by, if header.rules.profile().is_duel() { header.bots.len() } else { 0 })
    }

    /// Creates a tally in which each bot has separate results against each of `opponents` other bots.
    fn with_opponents(header: &Header, by: By, opponents: usize) -> Self {
        let bots = header.bots.len();
        let counts = BotCounts { against: vec![Results::default(); opponents], ..BotCounts::default() };
        Self {
            header: header.clone(),
            schedule: header.schedule(),
            counts: vec![counts; bots],
            rounds: vec![Vec::new(); if bots > 1 || header.rules.profile().is_duel() { bots } else { 0 }],
            repeated_games: 0,
            by,
            opponent: None,
            exactness: Exactness::new(header),
            luck_meter: header.luck_meter(),
            seen: FxHashSet::default(),
        }
    }

    /// Creates a tally for named bots that each played in a run of their own, either alone or against the header's
    /// opponent. The opponent gets no row. Add the games with [`Tally::count`].
    pub fn of_separate_runs(header: &Header, by: By) -> Self {
        let (named, opponents) = header.bots.split_at(header.first_opponent());
        let without_opponent = header.clone().with_bots(named.iter().map(String::as_str), &[]);
        Self { opponent: opponents.first().cloned(), ..Self::with_opponents(&without_opponent, by, 0) }
    }

    /// Records that a bot is the built-in called `name`. A live run knows this, but a record does not.
    pub fn note_builtin(&mut self, bot: usize, name: &str) {
        self.exactness.note_builtin(bot, name);
    }

    /// Counts a game for all its players. Games must be added in the order of the record.
    pub fn add(&mut self, slot: Slot, game: &GameRecord) {
        let luck = self.luck_meter.as_mut().map(|measure| measure(&game.transcript));
        for (seat, &score) in game.scores.iter().enumerate() {
            let bot = self.schedule.lineup(slot.lineup)[member_at(seat, slot.id, game.scores.len())];
            self.count(bot, seat, slot.round, game, luck);
            for &opponent in self.schedule.lineup(slot.lineup).iter().filter(|&&other| other != bot) {
                self.counts[bot].against[opponent].add(self.header.rules.outcome(score), score);
            }
        }
        if self.header.rules.profile().is_duel() {
            self.look_for_repeat(slot, game);
        }
    }

    /// Counts a game for the one bot in `seat`, with luck that the caller has measured. A bot's games must come in
    /// order.
    #[inline]
    pub fn count(&mut self, bot: usize, seat: usize, round: usize, game: &GameRecord, luck: Option<Luck>) {
        let rules = &self.header.rules;
        let score = game.scores[seat];
        let counts = &mut self.counts[bot];
        counts.results.add(rules.outcome(score), score);
        *counts.histogram.entry(score).or_default() += 1;
        if let Some(fault) = game.fault_at(seat) {
            *counts.faults.entry(fault.kind).or_default() += 1;
        }
        if counts.worst.is_none_or(|worst| rules.badness(score) > rules.badness(worst.score)) {
            counts.worst = Some(Worst { id: game.id, score });
        }
        self.exactness.add(bot, game);
        if let Some(luck) = luck {
            let skill = counts.skill.add(score, luck);
            if self.by == By::Skill && !self.rounds.is_empty() {
                counts.skills.push(skill as i32);
            }
        }
        if let Some(rounds) = self.rounds.get_mut(bot) {
            rounds.resize(rounds.len().max(round + 1), 0);
            rounds[round] = (u64::from(rounds[round]) + score.halves()).try_into().expect(ROUND_FITS);
        }
    }

    /// Lists the results of the named bots that have played, starting with the bot that began last.
    pub fn so_far(&self) -> Vec<SoFar<'_>> {
        let named = self.header.bots.iter().zip(&self.counts).take(self.header.first_opponent());
        let played = named.rev().filter(|(_, counts)| counts.results.games() > 0);
        Vec::from_iter(played.map(|(name, counts)| {
            let result = match self.by {
                By::Skill => counts.skill.value(&self.header.rules, false),
                By::Mean => counts.results.total.value() / counts.results.games() as f64,
            };
            SoFar { name, result, faults: counts.faults.values().sum() }
        }))
    }

    /// Counts the game as a repeat if it has the same moves as an earlier game of its pairing.
    fn look_for_repeat(&mut self, slot: Slot, game: &GameRecord) {
        if game.faults.is_empty() {
            // The id's parity says which bot had which side. The same moves with the sides swapped are not a repeat:
            // they are another game, and within one round they are part of one sample.
            let moves =
                BuildHasherDefault::<DefaultHasher>::default().hash_one((&game.transcript, game.id % 2));
            if self.seen.contains(&moves) {
                self.repeated_games += 1;
            } else if self.seen.len() < MAX_REMEMBERED {
                self.seen.insert(moves);
            }
        }
        if self.schedule.is_last_of_lineup(slot) {
            self.seen.clear();
        }
    }
}
