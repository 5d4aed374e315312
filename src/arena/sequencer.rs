//! Hands out a run's games, and puts their results in order. Giving up on a bot is decided here, in that order,
//! so it does not depend on the number of workers.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Audience;
use super::referee::{Fixture, Played, Referee};
use crate::game::MAX_SEATS;
use crate::plan::{Deal, Schedule, Slot, member_at};
use crate::player::Failure;
use crate::protocol::FaultKind;
use crate::record::{GameRecord, Header};
use crate::util::error::Result;
use crate::util::{interrupt, text};

/// How many finished games may wait for a slow one, which keeps memory flat.
const MAX_WAITING: usize = 8192;

pub enum Claim {
    Game(Slot),
    /// Too many results are waiting for an earlier one.
    Later,
    None,
}

/// For each member of the current lineup, its timeouts and crashes in a row.
#[derive(Clone, Copy, Default)]
pub struct Streaks([u32; MAX_SEATS]);

impl Streaks {
    pub fn add(&mut self, slot: Slot, game: &GameRecord, schedule: &Schedule) {
        let has_failed = |seat| {
            game.fault_at(seat).is_some_and(|fault| {
                matches!(fault.kind, FaultKind::Timeout | FaultKind::Crash | FaultKind::GivenUp)
            })
        };
        let seats = game.bots.len();
        if schedule.is_last_of_lineup(slot) || !(0..seats).any(has_failed) {
            *self = Self::default();
            return;
        }
        // An opponent that hangs first does not clear a bot, or two that both hang would never be given up.
        (0..seats)
            .filter(|&seat| has_failed(seat))
            .for_each(|seat| self.0[member_at(seat, slot.id, seats)] += 1);
    }
}

/// Where a resumed run stands.
#[derive(Default)]
pub struct HeadStart {
    /// The audience has seen this many games.
    pub(super) seen: u64,
    streaks: Streaks,
    waiting: FxHashMap<u64, Played>,
}

impl HeadStart {
    /// Takes a recorded game. It is returned if it is the next in order, and so is for the caller to pass on.
    pub fn add(&mut self, played: Played, schedule: &Schedule) -> Option<Played> {
        if played.slot.index != self.seen {
            self.waiting.insert(played.slot.index, played);
            return None;
        }
        self.streaks.add(played.slot, &played.game, schedule);
        self.seen += 1;
        Some(played)
    }

    pub fn games(&self) -> u64 {
        self.seen + self.waiting.len() as u64
    }
}

pub struct Sequencer<'a, G: Deal> {
    header: &'a Header,
    schedule: &'a Schedule,
    referee: &'a Referee<'a, G>,
    audience: &'a mut dyn Audience,
    done: HeadStart,
    /// The first game that has not been handed out.
    cursor: u64,
    is_stopped: bool,
}

impl<'a, G: Deal> Sequencer<'a, G> {
    pub fn new(
        header: &'a Header,
        schedule: &'a Schedule,
        referee: &'a Referee<'a, G>,
        audience: &'a mut dyn Audience,
        done: HeadStart,
    ) -> Result<Self> {
        let mut sequencer = Self { header, schedule, referee, audience, done, cursor: 0, is_stopped: false };
        sequencer.release()?;
        Ok(sequencer)
    }

    /// The next game, if it is of the `wanted` lineup or none is wanted.
    pub fn claim(&mut self, wanted: Option<usize>) -> Claim {
        self.cursor = self.cursor.max(self.done.seen);
        while self.done.waiting.contains_key(&self.cursor) {
            self.cursor += 1;
        }
        match self
            .schedule
            .slot(self.cursor)
            .filter(|slot| !self.is_stopped && wanted.is_none_or(|lineup| lineup == slot.lineup))
        {
            Some(_) if self.done.waiting.len() >= MAX_WAITING && self.cursor > self.done.seen => Claim::Later,
            Some(slot) => {
                self.cursor += 1;
                Claim::Game(slot)
            }
            None => Claim::None,
        }
    }

    /// Returns whether more games of this one's lineup are wanted.
    pub fn submit(&mut self, played: Played) -> Result<bool> {
        let slot = played.slot;
        if slot.index == self.done.seen && !self.is_stopped {
            self.pass_on(&played)?;
            self.release()?;
        } else if slot.index > self.done.seen {
            self.done.waiting.insert(slot.index, played);
        }
        Ok(!self.is_stopped && self.done.seen < (slot.lineup as u64 + 1) * self.schedule.per_lineup())
    }

    pub fn tick(&mut self) -> Result<()> {
        self.audience.tick(self.done.games())
    }

    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    pub fn interrupt(&mut self) -> Result<()> {
        self.stop();
        let mut stragglers: Vec<Played> = self.done.waiting.drain().map(|(_, played)| played).collect();
        stragglers.sort_by_key(|played| played.slot.index);
        self.audience.interrupted(&stragglers)
    }

    /// Passes on the games that are now next. Those of a bot that is given up are forfeits, even if already
    /// played.
    fn release(&mut self) -> Result<()> {
        while !self.is_stopped {
            let waiting = self.done.waiting.remove(&self.done.seen);
            let Some(played) = self.given_up().or(waiting) else { break };
            self.pass_on(&played)?;
            interrupt::check()?;
        }
        Ok(())
    }

    fn given_up(&self) -> Option<Played> {
        let limit = self.header.limits.give_up;
        let is_out = |member: usize| limit > 0 && self.done.streaks.0[member] >= limit;
        let slot = (0..G::SEATS).any(is_out).then(|| self.schedule.slot(self.done.seen))??;
        let message = format!(
            "not played, after a timeout or a crash in {} in a row",
            text::count(limit.into(), "game")
        );
        let failure = *Failure::new(
            FaultKind::GivenUp,
            message,
            vec!["fix: mend those faults, or play on with --give-up 0".into()],
        );
        let seats = (0..G::SEATS).filter(|&seat| is_out(member_at(seat, slot.id, G::SEATS)));
        let fixture = Fixture { slot, bots: names(self.header, self.schedule, slot) };
        Some(self.referee.forfeit(fixture, seats.map(|seat| (seat, failure.clone())).collect()))
    }

    fn pass_on(&mut self, played: &Played) -> Result<()> {
        self.done.streaks.add(played.slot, &played.game, self.schedule);
        self.done.seen += 1;
        self.is_stopped = self.audience.watch(played)?.is_break();
        Ok(())
    }
}

/// The names of a game's bots, in seat order.
pub fn names(header: &Header, schedule: &Schedule, slot: Slot) -> Arc<[String]> {
    schedule.seated(slot).map(|bot| header.bots[bot].clone()).collect()
}
