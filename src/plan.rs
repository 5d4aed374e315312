//! Which games a run consists of. Everything here is pure, and computed on demand.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::mastermind::{self, Code};
use crate::game::{Game, MAX_SEATS, Rules, tictactoe, with_game};
use crate::seed::Seed;
use crate::util::text::thousands;

/// Ids fit the `int` of any language.
pub const MAX_GAMES: u32 = 2_000_000_000;
pub const MAX_SECRETS: usize = 1_000_000;
pub const MAX_BOTS: usize = 1000;
const MAX_ALL: u128 = 1 << 24;

/// Which games each bot, or each pair of bots, plays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Selection {
    /// The games have ids from 1 to this.
    pub count: u32,
    /// Whether the secrets are every code once, shuffled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all: bool,
    /// Secrets that the user chose, by id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secrets: Option<Arc<[Code]>>,
    /// How many random moves start a tic-tac-toe game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<usize>,
    /// If present, only this game is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<u32>,
    /// If present, only this part of the games is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

/// Every `of`th game or round, starting with number `part`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shard {
    /// From 1 to `of`.
    pub part: u32,
    /// The number of shards.
    pub of: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { part: 1, of: 1 };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(part, of)| (part.trim().parse(), of.trim().parse())) {
            Some((Ok(part), Ok(of))) if (1..=of).contains(&part) => Ok(Self { part, of }),
            _ => Err("write K/N with K from 1 to N, such as 2/8".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

impl Selection {
    /// Says what is wrong with playing these games under these rules.
    pub(crate) fn check(&self, rules: &Rules) -> Result<(), String> {
        with_game!(rules, game => game.check_selection(self))?;
        let count = self.count;
        if !(1..=MAX_GAMES).contains(&count) {
            return Err(format!("--games must be 1 to {}, not {count}", thousands(MAX_GAMES.into())));
        }
        if !count.is_multiple_of(rules.seats() as u32) {
            return Err(format!(
                "--games must be even, as each opening is played from both sides; try {}",
                count + 1
            ));
        }
        match (self.only, self.shard) {
            (Some(id), _) if !(1..=count).contains(&id) => {
                Err(format!("--only {id} is not a game of this run: ids go from 1 to {count}"))
            }
            (Some(_), Some(_)) => Err("--only and --shard cannot be combined; drop one".into()),
            (_, Some(shard)) if !(1..=shard.of).contains(&shard.part) => {
                Err(format!("there is no shard {shard}"))
            }
            _ => Ok(()),
        }
    }

    /// Whether the games are all that there are, so that a mean is not an estimate.
    pub(crate) fn is_exhaustive(&self) -> bool {
        self.all && self.only.is_none() && self.shard.is_none_or(|shard| shard.of == 1)
    }
}

/// Gives the secret or the opening of the game with an id.
pub(crate) type Dealer<G> = Box<dyn Fn(u32) -> <G as Game>::Setup + Sync>;

/// How a game turns a seed into setups.
pub(crate) trait Deal: Game {
    fn check_selection(&self, games: &Selection) -> Result<(), String>;
    /// The selection must have passed its check.
    fn dealer(&self, seed: &Seed, games: &Selection) -> Dealer<Self>;
}

impl Deal for mastermind::Rules {
    fn check_selection(&self, games: &Selection) -> Result<(), String> {
        if games.all && self.code_count() > MAX_ALL {
            let (limit, codes) = (thousands(MAX_ALL as u64), self.code_count());
            return Err(format!(
                "--all plays at most {limit} codes, and these rules have {codes}; use --games N"
            ));
        }
        let is_consistent = match &games.secrets {
            Some(secrets) => {
                !games.all
                    && secrets.len() == games.count as usize
                    && secrets.iter().all(|secret| self.allows(secret))
            }
            None => !games.all || self.code_count() == games.count.into(),
        };
        if is_consistent {
            Ok(())
        } else {
            Err("the secrets do not fit the rules or the number of games".into())
        }
    }

    fn dealer(&self, seed: &Seed, games: &Selection) -> Dealer<Self> {
        let rules = self.clone();
        if let Some(secrets) = games.secrets.clone() {
            return Box::new(move |id| secrets[id as usize - 1]);
        }
        if games.all {
            let mut order: Vec<u32> = (0..games.count).collect();
            let mut stream = seed.stream("order", 0);
            for last in (1..order.len()).rev() {
                order.swap(last, stream.index(last + 1));
            }
            return Box::new(move |id| rules.nth_code(order[id as usize - 1]));
        }
        let streams = seed.streams("secret");
        Box::new(move |id| rules.draw(&mut streams.nth(id.into())))
    }
}

impl Deal for tictactoe::Rules {
    fn check_selection(&self, games: &Selection) -> Result<(), String> {
        match games.opening {
            _ if games.all || games.secrets.is_some() => {
                Err("tic-tac-toe has no secrets; use --games N".into())
            }
            Some(moves) if moves > self.max_opening() => Err(format!(
                "--opening can be at most {} when {} in a row win, not {moves}",
                self.max_opening(),
                self.line()
            )),
            _ => Ok(()),
        }
    }

    fn dealer(&self, seed: &Seed, games: &Selection) -> Dealer<Self> {
        let (rules, streams, moves) = (self.clone(), seed.streams("opening"), games.opening.unwrap_or(0));
        Box::new(move |id| rules.draw_opening(&mut streams.nth(id.div_ceil(2).into()), moves))
    }
}

/// A run's games in the order of its record: lineup by lineup, then by id.
///
/// A lineup is one bot in Mastermind and a pairing in tic-tac-toe. A round is one game for each seat.
#[derive(Clone)]
pub(crate) struct Schedule {
    /// Only the first `seats` of each count.
    lineups: Vec<[usize; MAX_SEATS]>,
    seats: u32,
    shard: Shard,
    only: Option<u32>,
    per_lineup: u64,
}

/// One game of a [`Schedule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    /// Its place in the record, from 0.
    pub index: u64,
    pub lineup: usize,
    pub id: u32,
    /// Its round's place among the rounds that the lineup plays, from 0.
    pub round: usize,
}

impl Schedule {
    pub fn new(seats: usize, bots: usize, games: &Selection) -> Self {
        let lineups = match seats {
            1 => (0..bots).map(|bot| [bot, 0]).collect(),
            _ => (0..bots).flat_map(|first| (first + 1..bots).map(move |second| [first, second])).collect(),
        };
        let (seats, shard) = (seats as u32, games.shard.unwrap_or(Shard::WHOLE));
        let rounds = (games.count / seats).saturating_sub(shard.part - 1).div_ceil(shard.of);
        let per_lineup = if games.only.is_some() { 1 } else { (rounds * seats).into() };
        Self { lineups, seats, shard, only: games.only, per_lineup }
    }

    pub fn len(&self) -> u64 {
        self.per_lineup * self.lineups.len() as u64
    }

    pub fn lineup_count(&self) -> usize {
        self.lineups.len()
    }

    pub fn per_lineup(&self) -> u64 {
        self.per_lineup
    }

    pub fn is_last_of_lineup(&self, slot: Slot) -> bool {
        slot.index + 1 == (slot.lineup as u64 + 1) * self.per_lineup
    }

    /// The bots of a lineup, in the order named.
    pub fn lineup(&self, lineup: usize) -> &[usize] {
        &self.lineups[lineup][..self.seats as usize]
    }

    pub fn slot(&self, index: u64) -> Option<Slot> {
        (index < self.len()).then(|| {
            let (lineup, game) = ((index / self.per_lineup) as usize, (index % self.per_lineup) as u32);
            let round = game / self.seats;
            let id = (round * self.shard.of + self.shard.part - 1) * self.seats + game % self.seats + 1;
            Slot { index, lineup, id: self.only.unwrap_or(id), round: round as usize }
        })
    }

    /// The slot of the game with this id and these bots in seat order, if the run has one.
    pub fn find(&self, seated: &[usize], id: u32) -> Option<Slot> {
        let mut bots = seated.to_vec();
        bots.sort_unstable();
        let lineup =
            self.lineups.binary_search_by(|lineup| lineup[..self.seats as usize].cmp(&bots)).ok()? as u64;
        let game = id.checked_sub(1)?;
        let game = if self.only.is_some() {
            0
        } else {
            game / self.seats / self.shard.of * self.seats + game % self.seats
        };
        let slot = self.slot(lineup * self.per_lineup + u64::from(game))?;
        (slot.id == id && self.seated(slot).eq(seated.iter().copied())).then_some(slot)
    }

    /// The bots of a game, in seat order.
    pub fn seated(&self, slot: Slot) -> impl Iterator<Item = usize> + '_ {
        let lineup = self.lineup(slot.lineup);
        (0..lineup.len()).map(move |seat| lineup[member_at(seat, slot.id, lineup.len())])
    }
}

/// Which member of a lineup takes a seat: they change sides with each game.
pub(crate) fn member_at(seat: usize, id: u32, seats: usize) -> usize {
    (seat + id as usize - 1) % seats
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(seats: usize, count: u32, shard: &str) -> Vec<u32> {
        let schedule = Schedule::new(
            seats,
            seats,
            &Selection { count, shard: shard.parse().ok(), ..Default::default() },
        );
        (0..).map_while(|index| schedule.slot(index)).map(|slot| slot.id).collect()
    }

    #[test]
    fn a_shard_takes_every_nth_game_or_round() {
        assert_eq!(ids(1, 8, "2/3"), [2, 5, 8]);
        assert_eq!(ids(2, 12, "2/3"), [3, 4, 9, 10]);
        assert_eq!(ids(1, 2, "3/3"), [0; 0]);
    }

    #[test]
    fn find_is_the_inverse_of_slot() {
        let schedule =
            Schedule::new(2, 4, &Selection { count: 20, shard: "2/3".parse().ok(), ..Default::default() });
        for slot in (0..).map_while(|index| schedule.slot(index)) {
            let mut seated: Vec<usize> = schedule.seated(slot).collect();
            assert_eq!(schedule.find(&seated, slot.id), Some(slot));
            assert_eq!(schedule.find(&seated, slot.id + 2), None);
            seated.reverse();
            assert_eq!(schedule.find(&seated, slot.id), None);
        }
    }
}
