//! Hands out a run's games, and puts their results in the record's order.
//!
//! The sequencer also decides when to give up on a bot. It looks at the results in the record's order, so the decision
//! does not depend on the number of workers.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::Played;
use crate::game::MAX_SEATS;
use crate::plan::{Schedule, Slot, member_at};
use crate::protocol::FaultKind;
use crate::util::sort::Arrange;

/// How many finished games may wait for an earlier game that is slow. This limit and the next keep memory use bounded.
const MAX_EARLY: usize = 8192;
/// How many results that are in order may wait to be taken.
const MAX_READY: usize = 256;

/// The answer to a worker that asks for a game.
#[derive(Debug, PartialEq)]
pub enum Claim {
    Game(Slot),
    /// Too many results are waiting, so the worker should ask again later.
    Later,
    None,
}

/// A callback that makes the result of a game in which the bots in the given seats have been given up, and forfeit.
pub type GiveUp<'a> = &'a (dyn Fn(Slot, &[usize]) -> Played + Sync);

/// The finished games of a run. A resumed run starts with the games that its record already has.
#[derive(Default)]
pub struct Finished {
    /// The games before this index are all finished.
    in_order: u64,
    /// For each member of the current lineup, the number of its timeouts and crashes in a row.
    streaks: [u32; MAX_SEATS],
    /// The games that finished while an earlier game was still unfinished. The key is the slot's index.
    early: FxHashMap<u64, Played>,
}

impl Finished {
    /// Adds a finished game. If the game is the next in order, it is returned for the caller to pass on. Otherwise it
    /// is stored among the early games.
    pub fn add(&mut self, played: Played, schedule: &Schedule) -> Option<Played> {
        if played.slot.index != self.in_order {
            self.early.insert(played.slot.index, played);
            return None;
        }
        self.count_streaks(&played, schedule);
        self.in_order += 1;
        Some(played)
    }

    pub fn count(&self) -> u64 {
        self.in_order + self.early.len() as u64
    }

    /// Removes and returns the early games, in the record's order.
    pub fn take_early(&mut self) -> Vec<Played> {
        let mut early: Vec<Played> = self.early.drain().map(|(_, played)| played).collect();
        early.arrange_by_key(|played| played.slot.index);
        early
    }

    fn count_streaks(&mut self, Played { slot, game, .. }: &Played, schedule: &Schedule) {
        let kind = |seat| game.fault_at(seat).map(|fault| fault.kind);
        let has_failed = |seat| matches!(kind(seat), Some(FaultKind::Timeout | FaultKind::Crash));
        let seats = game.bots.len();
        // A game that was given up was not played, and neither adds to a streak nor breaks it.
        let keeps_streaks = (0..seats).any(|seat| has_failed(seat) || kind(seat) == Some(FaultKind::GivenUp));
        if schedule.is_last_of_lineup(*slot) || !keeps_streaks {
            self.streaks = Default::default();
            return;
        }
        // A bot keeps its streak when its opponent fails first. Otherwise two bots that both hang would never be given
        // up.
        for seat in (0..seats).filter(|&seat| has_failed(seat)) {
            self.streaks[member_at(seat, slot.id, seats)] += 1;
        }
    }
}

/// Tracks which game is to be played next, and which result is to be passed on next. A sequencer does no I/O.
pub struct Sequencer<'a> {
    schedule: &'a Schedule,
    /// `--give-up`: a bot is given up after this many timeouts or crashes in a row. 0 means never.
    longest_streak: u32,
    give_up: GiveUp<'a>,
    finished: Finished,
    /// The results that are in order and have not been taken yet.
    ready: VecDeque<Played>,
    /// The index of the first game that has not been handed out.
    cursor: u64,
    /// The indexes of the games that workers claimed and then gave back.
    returned: BTreeSet<u64>,
}

impl<'a> Sequencer<'a> {
    pub fn new(schedule: &'a Schedule, longest_streak: u32, give_up: GiveUp<'a>, finished: Finished) -> Self {
        Self {
            schedule,
            longest_streak,
            give_up,
            finished,
            ready: VecDeque::new(),
            cursor: 0,
            returned: BTreeSet::new(),
        }
    }

    /// Claims the next game. If a lineup is `wanted`, only a game of that lineup is handed out.
    pub fn claim(&mut self, wanted: Option<usize>) -> Claim {
        // A process must see game ids in rising order. So a game that was given back goes only to a worker that has no
        // lineup yet, and will start new processes.
        while wanted.is_none()
            && let Some(index) = self.returned.pop_first()
        {
            if let Some(slot) = self.schedule.slot(index).filter(|_| index >= self.first_wanted()) {
                return Claim::Game(slot);
            }
        }
        self.cursor = self.cursor.max(self.first_wanted());
        while self.finished.early.contains_key(&self.cursor) {
            self.cursor += 1;
        }
        let Some(slot) = self.schedule.slot(self.cursor) else { return Claim::None };
        if wanted.is_some_and(|lineup| lineup != slot.lineup) {
            return Claim::None;
        }
        // The limit on early games must not hold back the game that they are all waiting for.
        let is_far_ahead = self.finished.early.len() >= MAX_EARLY && self.cursor > self.finished.in_order;
        if is_far_ahead && !self.returned.is_empty() {
            return Claim::None;
        }
        if is_far_ahead || self.ready.len() >= MAX_READY {
            return Claim::Later;
        }
        self.cursor += 1;
        Claim::Game(slot)
    }

    /// Undoes a `claim`.
    pub fn give_back(&mut self, slot: Slot) {
        self.returned.insert(slot.index);
    }

    /// Accepts a finished game, and returns whether more games of its lineup are still needed.
    pub fn submit(&mut self, played: Played) -> bool {
        let slot = played.slot;
        if slot.index >= self.first_wanted() {
            self.accept(played);
        }
        self.first_wanted() < self.schedule.end_of_lineup(slot.lineup)
    }

    /// Removes and returns the next result in order. Once a bot is given up, its later games in that lineup come out as
    /// forfeits, even if they have already been played.
    pub fn take(&mut self) -> Option<Played> {
        // There may be billions of forfeits, so each is made only when it is due.
        if self.ready.is_empty()
            && let Some(slot) = self.next_forfeit()
        {
            let seats = self.schedule.lineup(slot.lineup).len();
            let out: Vec<usize> =
                (0..seats).filter(|&seat| self.is_given_up(member_at(seat, slot.id, seats))).collect();
            self.finished.early.remove(&slot.index);
            self.accept((self.give_up)(slot, &out));
        }
        self.ready.pop_front()
    }

    /// Undoes the last `take`.
    pub fn put_back(&mut self, played: Played) {
        self.ready.push_front(played);
    }

    pub fn finished_count(&self) -> u64 {
        self.finished.count()
    }

    /// Removes and returns the finished games that were not taken, in the record's order. Used when a run ends early.
    /// Games that a forfeit would have replaced are left out.
    pub fn take_rest(&mut self) -> Vec<Played> {
        let first_wanted = self.first_wanted();
        let early = self.finished.take_early().into_iter().filter(|played| played.slot.index >= first_wanted);
        self.ready.drain(..).chain(early).collect()
    }

    /// Stores a result. If it is the next in order, moves it to `ready`, along with the early games that waited for it.
    fn accept(&mut self, played: Played) {
        let mut next = Some(played);
        while let Some(in_order) = next.and_then(|played| self.finished.add(played, self.schedule)) {
            self.ready.push_back(in_order);
            if self.finished.early.is_empty() || self.next_forfeit().is_some() {
                return;
            }
            next = self.finished.early.remove(&self.finished.in_order);
        }
    }

    /// Whether this member of the current lineup has been given up.
    fn is_given_up(&self, member: usize) -> bool {
        self.longest_streak > 0 && self.finished.streaks[member] >= self.longest_streak
    }

    /// Returns the next game in order if one of its bots has been given up.
    fn next_forfeit(&self) -> Option<Slot> {
        if (0..MAX_SEATS).any(|member| self.is_given_up(member)) {
            self.schedule.slot(self.finished.in_order)
        } else {
            None
        }
    }

    /// Returns the index of the first game that may still need to be played.
    fn first_wanted(&self) -> u64 {
        match self.next_forfeit() {
            Some(slot) => self.schedule.end_of_lineup(slot.lineup),
            None => self.finished.in_order,
        }
    }
}

#[cfg(test)]
mod tests;
