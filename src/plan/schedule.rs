//! The order of a run's games, and who plays in each.

use std::ops::Range;

use super::{Selection, Shard};
use crate::game::MAX_SEATS;

/// A run's games in the order of its record: lineup by lineup, then by id.
///
/// A lineup is the bots that meet in a game: one bot, or a pairing. A round is one game for each seat, from the same
/// deal.
#[derive(Clone)]
pub(crate) struct Schedule {
    /// The bot indexes of each lineup. Only the first `seats` entries of each array are used.
    lineups: Vec<[usize; MAX_SEATS]>,
    seats: u32,
    shard: Shard,
    only: Option<u32>,
    per_lineup: u64,
    /// How many of each lineup's games come before this part of a run.
    skipped: u64,
}

/// One game of a [`Schedule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    /// The game's position among the record's games, counted from 0.
    pub index: u64,
    pub lineup: usize,
    pub id: u32,
    /// The position of the game's round among the rounds that its lineup plays, counted from 0.
    pub round: usize,
}

impl Schedule {
    /// Makes the schedule for a number of `bots`. In a duel with no `opponents`, every bot meets every other. Otherwise
    /// the last `opponents` of the bots are the opponents, and each other bot meets only those.
    pub fn new(seats: usize, bots: usize, opponents: usize, games: &Selection) -> Self {
        let named = bots - opponents;
        let rivals_of = |first: usize| if opponents == 0 { first + 1..bots } else { named..bots };
        let lineups = match seats {
            1 => (0..bots).map(|bot| [bot, 0]).collect(),
            _ => (0..named).flat_map(|first| rivals_of(first).map(move |second| [first, second])).collect(),
        };
        let seats = seats as u32;
        let shard = games.shard.unwrap_or(Shard::WHOLE);
        let rounds = (games.count / seats).saturating_sub(shard.part - 1).div_ceil(shard.of);
        let per_lineup = if games.only.is_some() { 1 } else { (rounds * seats).into() };
        Self { lineups, seats, shard, only: games.only, per_lineup, skipped: 0 }
    }

    /// Returns a schedule of only some `games` of one lineup, counted from 0. The games keep their ids and rounds.
    pub fn part(&self, lineup: usize, games: Range<u64>) -> Self {
        let per_lineup = games.end - games.start;
        Self { lineups: vec![self.lineups[lineup]], per_lineup, skipped: games.start, ..*self }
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
        slot.index + 1 == self.end_of_lineup(slot.lineup)
    }

    /// Returns the index just after a lineup's last game.
    pub fn end_of_lineup(&self, lineup: usize) -> u64 {
        (lineup as u64 + 1) * self.per_lineup
    }

    /// Returns the indexes of a lineup's bots, in the order in which the user named them.
    pub fn lineup(&self, lineup: usize) -> &[usize] {
        &self.lineups[lineup][..self.seats as usize]
    }

    /// Returns the game at an index, or `None` if the index is past the run's last game.
    pub fn slot(&self, index: u64) -> Option<Slot> {
        (index < self.len()).then(|| {
            let lineup = (index / self.per_lineup) as usize;
            let game = (self.skipped + index % self.per_lineup) as u32;
            let round = game / self.seats;
            let id = (round * self.shard.of + self.shard.part - 1) * self.seats + game % self.seats + 1;
            Slot { index, lineup, id: self.only.unwrap_or(id), round: round as usize }
        })
    }

    /// Returns the slot of the game that has this id and these bots in seat order, if the run has such a game.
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

    /// Returns the indexes of a game's bots, in seat order.
    pub fn seated(&self, slot: Slot) -> impl Iterator<Item = usize> + '_ {
        let lineup = self.lineup(slot.lineup);
        (0..lineup.len()).map(move |seat| lineup[member_at(seat, slot.id, lineup.len())])
    }
}

/// Returns which member of a lineup has a `seat` in game `id`. The members swap seats after each game: in a duel,
/// member 0 has seat 0 in games 1, 3, 5 and so on.
pub(crate) fn member_at(seat: usize, id: u32, seats: usize) -> usize {
    (seat + id as usize - 1) % seats
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GameName;

    fn shard_of(count: u32, shard: &str) -> Selection {
        Selection { shard: shard.parse().ok(), ..Selection::first(count, &GameName::DEFAULT.default_rules()) }
    }

    fn ids(seats: usize, count: u32, shard: &str) -> Vec<u32> {
        let schedule = Schedule::new(seats, seats, 0, &shard_of(count, shard));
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
        let schedule = Schedule::new(2, 4, 0, &shard_of(20, "2/3"));
        for slot in (0..).map_while(|index| schedule.slot(index)) {
            let mut seated: Vec<usize> = schedule.seated(slot).collect();
            assert_eq!(schedule.find(&seated, slot.id), Some(slot));
            assert_eq!(schedule.find(&seated, slot.id + 2), None);
            seated.reverse();
            assert_eq!(schedule.find(&seated, slot.id), None);
        }
    }
}
