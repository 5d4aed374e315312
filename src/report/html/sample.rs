//! Chooses the games for the page's viewer: all of a small run, and of a large one each bot's faults and worst
//! games, and the first games of each bot or pairing. Ids are dealt at random, so the first are a fair sample.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arena::review::BotReview;
use crate::games::{Playable, with_game};
use crate::plan::{Schedule, Slot};
use crate::protocol::FaultKind;
use crate::record::{GameRecord, Header};
use crate::report::Readers;
use crate::util::text::excerpt;

const MAX_BYTES: usize = 2_000_000;
const WORST_KEPT: usize = 10;
/// How many of a bot's faulted games go in for each game of its sample.
const FAULTS_PER_SAMPLE: u64 = 8;

/// A game's place in the queue for room, lower first, and then its place in the record.
type Priority = (u64, u64);

/// The games that the page may have room for, chosen while the record is read.
pub struct GameSample {
    header: Header,
    schedule: Schedule,
    readers: Readers,
    played: u64,
    /// Each with its size on the page, remarks aside.
    chosen: BTreeMap<Priority, (Slot, GameRecord, usize)>,
    bytes: usize,
    /// The most urgent game that was turned away. None after it need be looked at.
    cutoff: Priority,
    /// In the order of the header.
    bots: Vec<LowPoints>,
}

/// What went badly for one bot.
#[derive(Default)]
struct LowPoints {
    faults: BTreeMap<FaultKind, u64>,
    /// Of its games without a fault of its own, each with its badness: worst first, and then as in the record.
    worst: Vec<(i64, Slot, GameRecord)>,
}

/// The games on a page.
#[derive(Default, Serialize, Deserialize)]
pub struct ShownGames {
    /// The items of a JSON list, as `viewer.js` reads them.
    pub rows: String,
    pub shown: u64,
    pub played: u64,
    /// Of the bots, by the numbers that the rows have.
    pub names: Vec<String>,
    /// The faults that are among them.
    pub kinds: BTreeSet<FaultKind>,
}

/// The moves and the setup, as the game's painter reads them.
fn painted<G: Playable>(_: &G, game: &GameRecord) -> (Vec<Value>, Option<String>) {
    let transcript = G::own(&game.transcript);
    (G::painted_moves(transcript), G::setup(transcript).map(|setup| setup.text))
}

impl GameSample {
    pub fn new(header: &Header, readers: Readers) -> Self {
        Self {
            header: header.clone(),
            schedule: header.schedule(),
            readers,
            played: 0,
            chosen: BTreeMap::new(),
            bytes: 0,
            cutoff: (u64::MAX, 0),
            bots: header.bots.iter().map(|_| LowPoints::default()).collect(),
        }
    }

    pub fn add(&mut self, slot: Slot, game: GameRecord) {
        self.played += 1;
        let mut urgency = slot.round as u64 + 1;
        for (seat, bot) in
            self.schedule.seated(slot).enumerate().filter(|&(_, bot)| self.readers.care_about(bot))
        {
            let LowPoints { faults, worst } = &mut self.bots[bot];
            if let Some(fault) = game.fault_at(seat) {
                let earlier = faults.entry(fault.kind).or_default();
                // Games that were never played are all alike, so one is enough.
                if *earlier == 0 || fault.kind.was_played() {
                    urgency = urgency.min(earlier.div_ceil(FAULTS_PER_SAMPLE));
                }
                *earlier += 1;
                continue;
            }
            let badness = self.header.rules.badness(game.scores[seat]);
            let place = worst.partition_point(|(other, ..)| *other >= badness);
            if place < WORST_KEPT {
                worst.insert(place, (badness, slot, game.clone()));
                worst.truncate(WORST_KEPT);
            }
        }
        let priority = (urgency, slot.index);
        if priority < self.cutoff {
            let size = self.row(slot, &game, Vec::new()).len();
            self.bytes += size;
            self.chosen.insert(priority, (slot, game, size));
        }
        while self.bytes > MAX_BYTES
            && let Some((priority, (.., size))) = self.chosen.pop_last()
        {
            self.cutoff = priority;
            self.bytes -= size;
        }
    }

    fn row(&self, slot: Slot, game: &GameRecord, remarks: Vec<String>) -> String {
        let fault =
            |seat| game.fault_at(seat).map(|fault| json!([seat, fault.kind, excerpt(&fault.message)]));
        let faults: Vec<Value> = (0..game.bots.len()).filter_map(fault).collect();
        let bots: Vec<usize> = self.schedule.seated(slot).collect();
        let (moves, setup) = with_game!(&self.header.rules, rules => painted(rules, game));
        // Inside a script element, only "<" could end the data early.
        json!([game.id, bots, game.scores, moves, setup, faults, remarks]).to_string().replace('<', "\\u003c")
    }

    /// The games that fit in `room` bytes, in the order of the record, with the remarks of the `reviews`.
    pub fn into_games(self, room: usize, reviews: &[BotReview]) -> ShownGames {
        let worst = self.bots.iter().flat_map(|bot| bot.worst.iter().zip(0..));
        let mut queue: Vec<(Priority, Slot, &GameRecord)> = worst
            .map(|((_, slot, game), rank)| ((rank, slot.index), *slot, game))
            .chain(self.chosen.iter().map(|(&priority, (slot, game, _))| (priority, *slot, game)))
            .collect();
        queue.sort_by_key(|(priority, ..)| *priority);

        let reviews: HashMap<&String, &BotReview> =
            reviews.iter().map(|review| (&review.name, review)).collect();
        let mut room = room.min(2 * MAX_BYTES);
        let mut rows = BTreeMap::new();
        let mut kinds = BTreeSet::new();
        for (_, slot, game) in queue {
            if rows.contains_key(&slot.index) {
                continue;
            }
            let row = self.row(slot, game, remarks_on(game, &reviews));
            let Some(left) = room.checked_sub(row.len() + 1) else { break };
            room = left;
            rows.insert(slot.index, row);
            kinds.extend(game.faults.iter().map(|entry| entry.fault.kind));
        }
        ShownGames {
            shown: rows.len() as u64,
            rows: Vec::from_iter(rows.into_values()).join(","),
            played: self.played,
            names: self.header.bots,
            kinds,
        }
    }
}

/// For each move, what the review of the bot that made it says.
fn remarks_on(game: &GameRecord, reviews: &HashMap<&String, &BotReview>) -> Vec<String> {
    let mut remarks: Vec<String> = Vec::new();
    for (seat, name) in game.bots.iter().enumerate() {
        let own =
            reviews.get(name).map(|review| (review.remarks)(&game.transcript, seat)).unwrap_or_default();
        remarks.resize(remarks.len().max(own.len()), String::new());
        remarks.iter_mut().zip(own).for_each(|(remark, more)| *remark += &more);
    }
    remarks
}
