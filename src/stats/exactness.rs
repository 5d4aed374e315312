//! Finds whose results are exact. Playing every secret is not enough if the bot itself leaves things to chance.

use rustc_hash::FxHashMap;

use crate::games::Rules;
use crate::record::{GameRecord, Header};

/// Watches whether each bot always meets the same position with the same move.
pub struct Exactness {
    rules: Rules,
    is_exact: Vec<bool>,
    /// The bot whose games are going by, and what it has done so far.
    current: usize,
    choices: FxHashMap<u64, u64>,
}

impl Exactness {
    pub fn new(header: &Header) -> Self {
        let is_exact = vec![header.games.is_exhaustive(); header.bots.len()];
        Self { rules: header.rules.clone(), is_exact, current: 0, choices: FxHashMap::default() }
    }

    /// A bot's games must come one after another, as in a record.
    #[inline]
    pub fn add(&mut self, bot: usize, game: &GameRecord) {
        if !self.is_exact[bot] {
            return;
        }
        if std::mem::replace(&mut self.current, bot) != bot {
            self.choices.clear();
        }
        for decision in self.rules.decisions(&game.transcript) {
            self.is_exact[bot] &=
                *self.choices.entry(decision.position).or_insert(decision.choice) == decision.choice;
        }
    }

    pub fn holds_for(&self, bot: usize) -> bool {
        self.is_exact[bot]
    }
}
