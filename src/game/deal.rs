//! How a seed becomes the secrets or openings of a run's games: the second of the three traits that the referee needs.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Game;
use super::options::GivenOptions;
use crate::seed::Seed;
use crate::util::error::Result;

/// Returns the setup of a round. Rounds count from 1, and have one game for each seat. So in a duel both bots play
/// each setup from both sides.
pub type Dealer<G> = Box<dyn Fn(u32) -> <G as Game>::Setup + Send + Sync>;

/// Chooses what differs from one game of a run to the next.
///
/// Only [`Deal::dealer`] is required. The other methods are for a game that lets users influence the deal.
pub trait Deal: Game {
    /// What users have chosen about the deal, such as a list of secrets, or else [`NoSettings`]. A record's header
    /// holds these keys in `games`.
    type Settings: Clone + Default + Serialize + DeserializeOwned + JsonSchema;

    /// Returns the dealer for a run. The settings have passed [`Deal::check_settings`].
    fn dealer(&self, seed: &Seed, settings: &Self::Settings) -> Dealer<Self>;

    /// Adds the command-line options that change the settings.
    fn add_deal_options(command: clap::Command) -> clap::Command {
        command
    }

    /// Changes the `settings` as the options say, and fills in the game's defaults. `only` is the value of `--only`.
    fn apply_deal_options(
        &self,
        settings: Self::Settings,
        _given: &GivenOptions,
        _only: Option<u32>,
    ) -> Result<Self::Settings> {
        Ok(settings)
    }

    /// Returns the file that the options read the settings from, if any. Bots must not see that file.
    fn deal_file(_given: &GivenOptions) -> Result<Option<PathBuf>> {
        Ok(None)
    }

    /// Returns the number of games, if the settings decide it. A list of secrets does, for example.
    fn game_count(&self, _settings: &Self::Settings) -> Option<u32> {
        None
    }

    /// Says what is wrong with playing `count` games with these settings under these rules.
    fn check_settings(&self, _settings: &Self::Settings, _count: u32) -> Result<(), String> {
        Ok(())
    }

    /// Returns the command-line options that deal the `wanted` games again. `file` came from [`Deal::deal_file`].
    fn options_to_deal_again(
        _settings: &Self::Settings,
        wanted: Wanted,
        _file: Option<&Path>,
    ) -> Vec<String> {
        vec![wanted.option()]
    }

    /// Returns what the statistics and reports need to know about the settings.
    fn facts(_settings: &Self::Settings) -> DealFacts {
        DealFacts::default()
    }
}

/// The settings of a game that is always dealt from the seed alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NoSettings {}

/// What the statistics and reports need to know about a deal, whatever the game.
#[derive(Clone, Copy, Default)]
pub struct DealFacts {
    /// Whether every possible setup is dealt exactly once.
    pub has_every_setup: bool,
    /// Whether the user chose the setups, so that another seed would not change them.
    pub is_chosen: bool,
    /// How many of each game's first moves are dealt, in a game that deals moves.
    pub dealt_moves: Option<usize>,
}

/// Which of a run's games are to be dealt again.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// The game with this id.
    Only(u32),
    /// At least all games up to this id.
    UpTo(u32),
}

impl Wanted {
    /// Returns the option that picks these games from those that the seed deals.
    pub fn option(self) -> String {
        match self {
            Self::Only(id) => format!("--only {id}"),
            Self::UpTo(id) => format!("--games {id}"),
        }
    }
}
