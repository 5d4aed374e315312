//! Hands out a run's games, and puts their results in order. Giving up on a bot is decided here, in that order,
//! so it does not depend on the number of workers.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::Played;
use crate::game::MAX_SEATS;
use crate::plan::{Schedule, Slot, member_at};
use crate::protocol::FaultKind;

/// How many finished games may wait for a slow one, and how many may wait to be taken. This keeps memory flat.
const MAX_EARLY: usize = 8192;
const MAX_READY: usize = 256;

/// The answer to a worker that asks for a game.
#[derive(Debug, PartialEq)]
pub enum Claim {
    Game(Slot),
    /// Too many results are waiting.
    Later,
    None,
}

/// Makes the result of a game that the bots in these seats forfeit, as they have been given up. Returns
/// `None`, and cancels the run, if the rules fail to deal that game.
pub type GiveUp<'a> = &'a (dyn Fn(Slot, &[usize]) -> Option<Played> + Sync);

/// The games of a run that are finished. A resumed run starts with some.
#[derive(Default)]
pub struct Finished {
    /// The games before this index are all finished.
    in_order: u64,
    /// For each member of the current lineup, its timeouts and crashes in a row.
    streaks: [u32; MAX_SEATS],
    /// Games that finished before an earlier one did, by index.
    early: FxHashMap<u64, Played>,
}

impl Finished {
    /// Takes a game. It is returned if it is the next in order, and so is for the caller to pass on.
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

    /// The games that follow one that is not finished, in the record's order.
    pub fn take_early(&mut self) -> Vec<Played> {
        let mut early: Vec<Played> = self.early.drain().map(|(_, played)| played).collect();
        early.sort_by_key(|played| played.slot.index);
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
        // An opponent that hangs first does not clear a bot, or two that both hang would never be given up.
        for seat in (0..seats).filter(|&seat| has_failed(seat)) {
            self.streaks[member_at(seat, slot.id, seats)] += 1;
        }
    }
}

/// Knows which game is to be played next, and which result is to be passed on next. It does no I/O.
pub struct Sequencer<'a> {
    schedule: &'a Schedule,
    /// `--give-up`.
    longest_streak: u32,
    give_up: GiveUp<'a>,
    finished: Finished,
    /// Results in order, which nobody has taken yet.
    ready: VecDeque<Played>,
    /// The first game that has not been handed out.
    cursor: u64,
    /// Games before that one which a worker has given back.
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

    /// The next game, if it is of the `wanted` lineup or none is wanted.
    pub fn claim(&mut self, wanted: Option<usize>) -> Claim {
        // A process sees games in rising order, so one that was given back is for a new process.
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
        // The game that all the early ones wait for is never held back by them.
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

    /// Takes a result, and returns whether more games of its lineup are wanted.
    pub fn submit(&mut self, played: Played) -> bool {
        let slot = played.slot;
        if slot.index >= self.first_wanted() {
            self.accept(played);
        }
        self.first_wanted() < self.schedule.end_of_lineup(slot.lineup)
    }

    /// The next result in order. The games of a bot that is given up are forfeits, even if already played.
    pub fn take(&mut self) -> Option<Played> {
        // There may be billions of forfeits, so each is made only when it is due.
        if self.ready.is_empty()
            && let Some(slot) = self.next_forfeit()
        {
            let seats = self.schedule.lineup(slot.lineup).len();
            let out: Vec<usize> =
                (0..seats).filter(|&seat| self.is_out(member_at(seat, slot.id, seats))).collect();
            self.finished.early.remove(&slot.index);
            self.accept((self.give_up)(slot, &out)?);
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

    /// For a run that ends early: the games that are worth keeping and were not taken, in the record's order.
    pub fn take_rest(&mut self) -> Vec<Played> {
        let first_wanted = self.first_wanted();
        let early = self.finished.take_early().into_iter().filter(|played| played.slot.index >= first_wanted);
        self.ready.drain(..).chain(early).collect()
    }

    /// Files a result, and then those that were waiting for it.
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

    fn is_out(&self, member: usize) -> bool {
        self.longest_streak > 0 && self.finished.streaks[member] >= self.longest_streak
    }

    /// The next game in order, if one of its bots has been given up.
    fn next_forfeit(&self) -> Option<Slot> {
        if (0..MAX_SEATS).any(|member| self.is_out(member)) {
            self.schedule.slot(self.finished.in_order)
        } else {
            None
        }
    }

    /// No game before this index is still to be played.
    fn first_wanted(&self) -> u64 {
        match self.next_forfeit() {
            Some(slot) => self.schedule.end_of_lineup(slot.lineup),
            None => self.finished.in_order,
        }
    }
}

#[cfg(test)]
mod tests;
