//! Deals the opening: the random moves that start each game of tic-tac-toe.

use std::path::Path;

use clap::{Args, Command};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rules;
use crate::game::deal::{Deal, DealFacts, Dealer, Wanted};
use crate::game::options::GivenOptions;
use crate::seed::Seed;
use crate::util::error::Result;

const DEFAULT_OPENING: usize = 2;

/// How a run's games start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Settings {
    /// How many random moves start a tic-tac-toe game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<usize>,
}

/// The option that says how games start.
#[derive(Default, Args)]
#[group(skip)]
pub struct DealOptions {
    /// Tic-tac-toe: random moves that start each game [default: 2]
    #[arg(long, value_name = "N")]
    opening: Option<usize>,
}

impl Deal for Rules {
    type Settings = Settings;

    fn dealer(&self, seed: &Seed, settings: &Settings) -> Dealer<Self> {
        let rules = self.clone();
        let streams = seed.streams("opening");
        let moves = settings.opening.unwrap_or(0);
        Box::new(move |round| rules.draw_opening(&mut streams.nth(round.into()), moves))
    }

    fn add_deal_options(command: Command) -> Command {
        DealOptions::augment_args(command)
    }

    fn apply_deal_options(
        &self,
        settings: Settings,
        given: &GivenOptions,
        _only: Option<u32>,
    ) -> Result<Settings> {
        let typed = given.read::<DealOptions>()?.opening;
        Ok(Settings { opening: typed.or(settings.opening).or(Some(DEFAULT_OPENING)) })
    }

    fn check_settings(&self, settings: &Settings, _count: u32) -> Result<(), String> {
        match settings.opening {
            Some(moves) if moves > self.max_opening() => Err(format!(
                "--opening can be at most {} when {} in a row win, not {moves}",
                self.max_opening(),
                self.line()
            )),
            _ => Ok(()),
        }
    }

    fn options_to_deal_again(settings: &Settings, wanted: Wanted, _file: Option<&Path>) -> Vec<String> {
        match settings.opening {
            Some(moves) if moves != DEFAULT_OPENING => vec![format!("--opening {moves}"), wanted.option()],
            _ => vec![wanted.option()],
        }
    }

    fn facts(settings: &Settings) -> DealFacts {
        DealFacts { dealt_moves: settings.opening, ..DealFacts::default() }
    }
}
