//! Compares two records game by game.

use std::cmp::{Ordering, Reverse};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::Serialize;

use super::exactness::Exactness;
use super::interval::{Paired, Sample};
use super::skill::{self, By, SkillSums};
use super::tally::ROUND_FITS;
use crate::game::luck::{Luck, LuckMeter};
use crate::game::{MAX_SEATS, Score};
use crate::games::{Rules, Transcript};
use crate::record::{GameRecord, Header, Reader};
use crate::util::error::{Result, invalid};
use crate::util::text;

const SHOWN_REGRESSIONS: usize = 5;

/// How two records of the same games differ.
#[derive(Serialize)]
pub struct Diff {
    /// The number of games that both records hold.
    pub games: u64,
    /// How many of those games differ in a move, a score or the kind of a fault.
    pub changed: u64,
    pub first_changed: Option<GameLabel>,
    pub bots: Vec<Change>,
    /// The bots of the old record that match no bot in the new one.
    pub only_old: Vec<String>,
    /// The bots of the new record that match no bot in the old one.
    pub only_new: Vec<String>,
}

/// Identifies one game in a record.
#[derive(Serialize)]
pub struct GameLabel {
    pub id: u32,
    /// The players' names in the new record.
    pub bots: Vec<String>,
}

/// How one bot's scores changed.
#[derive(Default, Serialize)]
pub struct Change {
    pub name: String,
    pub old_name: String,
    pub better: u64,
    pub worse: u64,
    pub same: u64,
    pub old_total: Score,
    pub new_total: Score,
    /// The new mean minus the old mean.
    #[serde(flatten)]
    pub paired: Option<Paired>,
    /// The games whose scores got worse by the most, worst first.
    pub worst: Vec<Regression>,
    /// The new skill minus the old skill.
    pub skill: Option<Paired>,
    /// The bot's faults in the old record, counting only the games that were compared.
    pub old_faults: u64,
    pub new_faults: u64,
    /// The number of games in which the bot faults in the new record but not in the old one.
    pub newly_faulted: u64,
    /// Whether the new run had this bot as an opponent (`--against`), and not as one of the named bots.
    pub opponent: bool,
    /// Whether the bot's result is exact in both records, so that no part of the change is luck.
    #[serde(skip)]
    pub is_exact: bool,
    /// The sums for the bot's skill in the old record, and in the new one.
    #[serde(skip)]
    skill_sums: [SkillSums; 2],
    /// The change in each game's skill.
    #[serde(skip)]
    skills: Sample,
    /// The change in half-points in each round.
    #[serde(skip)]
    rounds: Vec<i16>,
}

/// A game in which a bot scored worse than before.
#[derive(Serialize)]
pub struct Regression {
    #[serde(flatten)]
    pub game: GameLabel,
    pub old: Score,
    pub new: Score,
}

/// A compact summary of a game, so that a million old games fit in little memory.
struct GameSummary {
    /// A hash of the parts of the game that are compared.
    comparison_key: u64,
    /// Each seat's score, in half-points.
    halves: [u16; MAX_SEATS],
    has_faulted: [bool; MAX_SEATS],
    /// The game's [`Luck::gain`], or 0 if the run does not measure luck.
    luck_gain: i32,
}

impl GameSummary {
    fn of(game: &GameRecord, luck_meter: &mut Option<LuckMeter<Transcript>>) -> Self {
        Self {
            luck_gain: luck_meter.as_mut().map_or(0, |measure| measure(&game.transcript).gain as i32),
            comparison_key: BuildHasherDefault::<DefaultHasher>::default().hash_one(game.comparison_key()),
            halves: std::array::from_fn(|seat| game.scores.get(seat).map_or(0, |score| score.halves_as())),
            has_faulted: std::array::from_fn(|seat| game.fault_at(seat).is_some()),
        }
    }
}

impl GameLabel {
    fn of(game: &GameRecord) -> Self {
        Self { id: game.id, bots: game.bots.to_vec() }
    }
}

impl Diff {
    /// Whether the records have the same bots, and no game changed.
    pub fn is_empty(&self) -> bool {
        self.changed == 0 && self.only_old.is_empty() && self.only_new.is_empty()
    }
}

impl Change {
    /// Whether the bot's mean or skill, as `by` chooses, is worse in the new record.
    pub fn is_worse(&self, rules: &Rules, by: By) -> bool {
        match by {
            By::Mean => rules.badness(self.new_total) > rules.badness(self.old_total),
            By::Skill => self.skill.is_some_and(|skill| skill.difference > 0.0),
        }
    }

    /// Counts one game, in which the bot scored `old` in the old record and `new` in the new one.
    fn add(&mut self, rules: &Rules, round: usize, game: &GameRecord, old: Score, new: Score) {
        self.old_total += old;
        self.new_total += new;
        self.rounds.resize(self.rounds.len().max(round + 1), 0);
        let change = new.halves_as::<i16>() - old.halves_as::<i16>();
        self.rounds[round] = self.rounds[round].checked_add(change).expect(ROUND_FITS);
        let loss = |old, new| Reverse(rules.badness(new) - rules.badness(old));
        match rules.badness(new).cmp(&rules.badness(old)) {
            Ordering::Less => self.better += 1,
            Ordering::Equal => self.same += 1,
            Ordering::Greater => {
                self.worse += 1;
                let place = self.worst.partition_point(|other| loss(other.old, other.new) <= loss(old, new));
                if place < SHOWN_REGRESSIONS {
                    self.worst.insert(place, Regression { game: GameLabel::of(game), old, new });
                    self.worst.truncate(SHOWN_REGRESSIONS);
                }
            }
        }
    }

    /// Counts the skill of one game, given the score and the luck gain in the old record and in the new one.
    fn add_skills(&mut self, games: [(Score, i32); 2]) {
        let [old, new] = [0, 1].map(|side| {
            let (score, gain) = games[side];
            self.skill_sums[side].add(score, Luck { gain: gain.into(), variance: 0 })
        });
        self.skills.add(new - old, 1);
    }

    /// Computes the changes in mean and in skill, once all games are counted.
    fn conclude(&mut self, header: &Header, [was_exact, is_now_exact]: [bool; 2]) {
        let is_exact = was_exact && is_now_exact;
        // Dividing a round's half-points by `unit` gives points per game.
        let unit = 2.0 * (self.better + self.worse + self.same) as f64 / self.rounds.len() as f64;
        let [lowest, highest] = header.rules.score_bounds();
        let changes = self.rounds.iter().map(|&halves| i64::from(halves)).collect();
        self.paired = Paired::of(&changes, unit, highest - lowest, is_exact);
        let [old, new] = &self.skill_sums;
        self.skill = skill::compare(&header.rules, [(old, was_exact), (new, is_now_exact)], &self.skills);
        self.is_exact = is_exact;
    }
}

/// Compares the games that two records have in common. Fails if the records cannot be compared.
pub fn diff(mut old: Reader, mut new: Reader) -> Result<Diff> {
    let partners = pair_up(&old, &new)?;
    let mut luck_meter = old.header().luck_meter();
    let mut old_exactness = Exactness::new(old.header());
    let mut new_exactness = Exactness::new(new.header());
    let old_schedule = old.header().schedule();
    let mut summaries = Vec::new();
    while let Some((slot, game)) = old.next_game()? {
        old_schedule.seated(slot).for_each(|bot| old_exactness.add(bot, &game));
        summaries.push(GameSummary::of(&game, &mut luck_meter));
    }
    let before = old.header();
    let header = new.header().clone();
    let schedule = header.schedule();
    let change = |(bot, partner): (usize, &Option<usize>)| {
        Some(Change {
            name: header.bots[bot].clone(),
            old_name: before.bots[(*partner)?].clone(),
            opponent: bot >= header.named(),
            ..Change::default()
        })
    };
    let mut changes: Vec<Option<Change>> = partners.iter().enumerate().map(change).collect();
    let mut games = 0;
    let mut changed = 0;
    let mut first_changed = None;

    while let Some((slot, game)) = new.next_game()? {
        let seated: Option<Vec<usize>> = schedule.seated(slot).map(|bot| partners[bot]).collect();
        let Some(old_slot) = seated.and_then(|seated| old_schedule.find(&seated, game.id)) else { continue };
        let summary = &summaries[old_slot.index as usize];
        games += 1;
        let now = GameSummary::of(&game, &mut luck_meter);
        if summary.comparison_key != now.comparison_key {
            changed += 1;
            first_changed.get_or_insert_with(|| GameLabel::of(&game));
        }
        for (seat, bot) in schedule.seated(slot).enumerate() {
            if let Some(change) = &mut changes[bot] {
                let old_score = Score::from_halves(summary.halves[seat].into());
                change.add(&header.rules, slot.round, &game, old_score, game.scores[seat]);
                change.old_faults += u64::from(summary.has_faulted[seat]);
                change.new_faults += u64::from(now.has_faulted[seat]);
                change.newly_faulted += u64::from(now.has_faulted[seat] && !summary.has_faulted[seat]);
                new_exactness.add(bot, &game);
                if luck_meter.is_some() {
                    change.add_skills([(old_score, summary.luck_gain), (game.scores[seat], now.luck_gain)]);
                }
            }
        }
    }
    for (bot, (change, partner)) in changes.iter_mut().zip(&partners).enumerate() {
        if let Some((change, partner)) = change.as_mut().zip(*partner) {
            change.conclude(&header, [old_exactness.is_exact(partner), new_exactness.is_exact(bot)]);
        }
    }
    let names = |header: &Header, is_unmatched: &dyn Fn(usize) -> bool| {
        (0..header.bots.len()).filter(|&bot| is_unmatched(bot)).map(|bot| header.bots[bot].clone()).collect()
    };
    Ok(Diff {
        games,
        changed,
        first_changed,
        bots: changes.into_iter().flatten().collect(),
        only_old: names(before, &|bot| !partners.contains(&Some(bot))),
        only_new: names(&header, &|bot| partners[bot].is_none()),
    })
}

/// Returns, for each bot of the new record, the index of the matching bot in the old record.
fn pair_up(old: &Reader, new: &Reader) -> Result<Vec<Option<usize>>> {
    let before = old.header();
    let after = new.header();
    let names = format!("{} and {}", old.name(), new.name());
    let differences = after.game_differences(before);
    if !differences.is_empty() {
        invalid!(
            "{names} hold different games: the second differs in {}; run it again with the first one's seed \
             and options",
            differences.join(", ")
        );
    }
    let seats = after.rules.seats();
    let is_duel = after.rules.profile().is_duel();
    let mut partners: Vec<_> =
        after.bots.iter().map(|name| before.bots.iter().position(|other| other == name)).collect();
    // If each record has just one bot or one pairing, the bots are matched even when their names differ.
    if (before.bots.len(), after.bots.len()) == (seats, seats) {
        for bot in 0..seats {
            let free = (0..seats).find(|&other| !partners.contains(&Some(other)));
            partners[bot] = partners[bot].or(free);
        }
    }
    let schedule = after.schedule();
    let is_in_both = |lineup: usize| match *schedule.lineup(lineup) {
        [one, other] => {
            partners[one].zip(partners[other]).is_some_and(|(one, other)| before.play_each_other(one, other))
        }
        ref bots => bots.iter().all(|&bot| partners[bot].is_some()),
    };
    if !(0..schedule.lineup_count()).any(is_in_both) {
        invalid!(
            "{names} have no {} in common ({}; {}); give the bots the same names with NAME=BOT",
            if is_duel { "pairing" } else { "bot" },
            before.bot_list(),
            after.bot_list()
        );
    }
    if is_duel && !partners.iter().flatten().is_sorted() {
        invalid!(
            "{names} name the bots in another order, so they had other sides; run the second again in the \
             order {}",
            text::excerpt(before.bot_list())
        );
    }
    Ok(partners)
}
