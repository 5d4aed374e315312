//! Chooses the games for the page's viewer: all of a small run, and of a large one the faulted, the worst and
//! the first games of each bot or pairing. Ids are dealt at random, so the first games are a fair sample.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::games::{Playable, Rules, with_game};
use crate::plan::{Schedule, Slot};
use crate::protocol::FaultKind;
use crate::record::{GameRecord, Header};
use crate::report::Readers;
use crate::util::text::excerpt;

const MAX_BYTES: usize = 2_000_000;
const WORST_KEPT: usize = 10;
/// How many of a lineup's faulted games go in for each game of its sample.
const FAULTS_PER_SAMPLE: u64 = 8;

/// A game's place in the queue for room, lower first, and then its place in the record.
type Priority = (u64, u64);

/// The games that the page has room for, chosen while the record is read.
pub struct GameSample {
    rules: Rules,
    schedule: Schedule,
    readers: Readers,
    chosen: BTreeMap<Priority, String>,
    bytes: usize,
    /// The most urgent game that was turned away. None after it need be looked at.
    cutoff: Priority,
    /// Of the lineup that is being read. Its worst games are known only at its end.
    faults: u64,
    worst: Vec<(Slot, GameRecord)>,
}

fn badness<G: Playable>(_: &G, game: &GameRecord) -> i64 {
    G::badness(G::own(&game.transcript), &game.scores)
}

/// The moves and the setup, as the game's painter reads them.
fn painted<G: Playable>(_: &G, game: &GameRecord, readers: Readers) -> (Vec<Value>, Option<String>) {
    let transcript = G::own(&game.transcript);
    let is_public = readers == Readers::Public;
    let setup = G::setup(transcript).filter(|setup| !(setup.is_secret && is_public));
    (G::painted_moves(transcript, is_public), setup.map(|setup| setup.text))
}

impl GameSample {
    pub fn new(header: &Header, readers: Readers) -> Self {
        Self {
            rules: header.rules.clone(),
            schedule: header.schedule(),
            readers,
            chosen: BTreeMap::new(),
            bytes: 0,
            cutoff: (u64::MAX, 0),
            faults: 0,
            worst: Vec::new(),
        }
    }

    pub fn add(&mut self, slot: Slot, game: GameRecord) {
        if game.faults.is_empty() {
            let badness = |game: &GameRecord| with_game!(&self.rules, rules => badness(rules, game));
            let place = self.worst.partition_point(|(_, other)| badness(other) >= badness(&game));
            self.worst.insert(place, (slot, game));
            if let Some((slot, game)) = self.worst.split_off(self.worst.len().min(WORST_KEPT)).pop() {
                self.offer(u64::MAX, slot, &game);
            }
        } else if game
            .faults
            .iter()
            .all(|it| matches!(it.fault.kind, FaultKind::NoStart | FaultKind::GivenUp))
        {
            // These were never played, so there is little to see.
            self.offer(u64::MAX, slot, &game);
        } else {
            self.offer(self.faults / FAULTS_PER_SAMPLE, slot, &game);
            self.faults += 1;
        }
        if self.schedule.is_last_of_lineup(slot) {
            self.faults = 0;
            for ((slot, game), rank) in std::mem::take(&mut self.worst).into_iter().zip(0..) {
                self.offer(rank, slot, &game);
            }
        }
    }

    fn offer(&mut self, urgency: u64, slot: Slot, game: &GameRecord) {
        let priority = (urgency.min(slot.round as u64 + 1), slot.index);
        if priority < self.cutoff {
            // Inside a script element, only "<" could end the data early.
            let json = self.describe(slot, game).to_string().replace('<', "\\u003c");
            self.bytes += json.len() + 1;
            self.chosen.insert(priority, json);
            self.shrink_to(MAX_BYTES);
        }
    }

    fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes
            && let Some((priority, json)) = self.chosen.pop_last()
        {
            self.cutoff = priority;
            self.bytes -= json.len() + 1;
        }
    }

    fn describe(&self, slot: Slot, game: &GameRecord) -> Value {
        let private = |text: &str| (self.readers == Readers::Owner).then(|| excerpt(text));
        let fault =
            |seat| game.fault_at(seat).map(|fault| json!([seat, fault.kind, private(&fault.message)]));
        let faults: Vec<Value> = (0..game.bots.len()).filter_map(fault).collect();
        let bots: Vec<usize> = self.schedule.seated(slot).collect();
        let (moves, setup) = with_game!(&self.rules, rules => painted(rules, game, self.readers));
        json!([game.id, bots, game.scores, moves, setup, faults])
    }

    /// The games that fit in `room` bytes, as JSON, in the order of the record.
    pub fn into_games(mut self, room: usize) -> Vec<String> {
        self.shrink_to(room);
        let mut games: Vec<_> = self.chosen.into_iter().collect();
        games.sort_by_key(|((_, index), _)| *index);
        games.into_iter().map(|(_, json)| json).collect()
    }
}
