//! How a seed becomes the secrets or the openings of a run's games.

use std::path::Path;

use super::Game;
use super::selection::Selection;
use crate::seed::Seed;
use crate::util::error::Result;

/// Gives the setup of a round, counted from 1. A round is one game for each seat, so in a duel both bots play
/// each setup from both sides.
pub type Dealer<G> = Box<dyn Fn(u32) -> <G as Game>::Setup + Sync>;

/// Which of a run's games are to be dealt again.
#[derive(Clone, Copy)]
pub enum Wanted {
    Only(u32),
    /// At least all games up to this one.
    UpTo(u32),
}

impl Wanted {
    /// The option for these games, where the seed deals them.
    pub fn option(self) -> String {
        match self {
            Self::Only(id) => format!("--only {id}"),
            Self::UpTo(id) => format!("--games {id}"),
        }
    }
}

/// How a game chooses what differs from one of a run's games to the next.
pub trait Deal: Game {
    /// The game's own options for that. Their names must differ from those of other games.
    type DealOptions: clap::Args + Default;

    /// Changes `games` as the options say, and fills in the game's defaults.
    fn select(&self, options: &Self::DealOptions, games: Selection) -> Result<Selection>;

    /// The file that `select` reads, if any. Bots are not to see it.
    fn deal_file(options: &Self::DealOptions) -> Option<&Path>;

    /// The options that deal the `wanted` ones of these games again. `file` is what `deal_file` gave.
    fn options_to_deal_again(games: &Selection, wanted: Wanted, file: Option<&Path>) -> Vec<String>;

    /// Says what is wrong with playing these games under these rules.
    fn check_selection(&self, games: &Selection) -> Result<(), String>;

    /// The selection must have passed its check.
    fn dealer(&self, seed: &Seed, games: &Selection) -> Dealer<Self>;
}
