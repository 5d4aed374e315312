//! What a game knows about good play, for `keeper explain`, `keeper replay` and the leaderboard.

use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;

use super::luck::{Decision, LuckMeter};
use super::options::Configure;
use super::selection::Selection;
use crate::util::error::Result;

/// The coach's remarks on one game, or on all of a bot's.
pub struct Commentary {
    /// For people. It ends with a newline.
    pub text: String,
    /// For programs: an item for each move of a game, or an object for a bot.
    pub json: Value,
}

/// The best that any strategy is known to do over all the games that there are.
#[derive(Clone, Copy, Serialize)]
pub struct Optimum {
    pub total: u64,
    pub mean: f64,
    /// If not, a better strategy may yet be found.
    #[serde(skip)]
    pub is_proven: bool,
}

impl Optimum {
    /// What reports call it.
    pub fn name(&self) -> &'static str {
        if self.is_proven { "optimum" } else { "best known" }
    }
}

/// For a game and the seat that the bot had in it: a few words on each move, or none.
pub type Remarks<T> = Box<dyn Fn(&T, usize) -> Vec<String>>;

/// Finds what one bot should change, from all its games.
pub trait Reviewer<T> {
    /// The game must keep to the rules. One in which the bot made no move counts for nothing.
    fn add(&mut self, id: u32, transcript: &T, seat: usize);

    /// It does one of so many `shares` of a few seconds' work. The remarks are on the positions that it weighed.
    fn finish(self: Box<Self>, shares: usize) -> (Commentary, Remarks<T>);
}

/// Analyses positions and games.
pub trait Coach: Configure {
    /// Analyses a position that a person typed, which may itself say something about the rules.
    fn explain(options: Self::RuleOptions, position: &[String]) -> Result<impl Display + Serialize>;

    /// The game must keep to the rules. `names` are its players', in seat order, and `games` those of its run.
    fn comment(&self, transcript: &Self::Transcript, names: &[String], games: &Selection) -> Commentary;

    /// The optimum for these rules, or else the best total known, if one is stored or quickly found.
    fn optimum(&self) -> Option<Optimum>;

    /// For a game that can review a whole run.
    fn reviewer(&self, _games: &Selection) -> Option<Box<dyn Reviewer<Self::Transcript>>> {
        None
    }

    /// For a game for one player whose luck can be measured. It depends on the rules and the count of games alone.
    fn luck_meter(&self, _games: &Selection) -> Option<LuckMeter<Self::Transcript>> {
        None
    }

    /// For a game that can deal all its setups: what the player did in each position.
    fn decisions(_transcript: &Self::Transcript) -> Vec<Decision> {
        Vec::new()
    }
}
