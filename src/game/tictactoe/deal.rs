//! The random moves that start each game.

use std::path::Path;

use super::Rules;
use crate::game::deal::{Deal, Dealer, Wanted};
use crate::game::selection::Selection;
use crate::seed::Seed;
use crate::util::error::Result;

const DEFAULT_OPENING: usize = 2;

/// The option that says how games start.
#[derive(Default, clap::Args)]
#[group(skip)]
pub struct DealOptions {
    /// Tic-tac-toe: random moves that start each game [default: 2]
    #[arg(long, value_name = "N")]
    opening: Option<usize>,
}

impl Deal for Rules {
    type DealOptions = DealOptions;

    fn select(&self, options: &DealOptions, games: Selection) -> Result<Selection> {
        let moves = options.opening.or(games.opening).unwrap_or(DEFAULT_OPENING);
        Ok(Selection { opening: Some(moves), ..games })
    }

    fn deal_file(_options: &DealOptions) -> Option<&Path> {
        None
    }

    fn options_to_deal_again(games: &Selection, wanted: Wanted, _file: Option<&Path>) -> Vec<String> {
        match games.opening {
            Some(moves) if moves != DEFAULT_OPENING => vec![format!("--opening {moves}"), wanted.option()],
            _ => vec![wanted.option()],
        }
    }

    fn check_selection(&self, games: &Selection) -> Result<(), String> {
        match games.opening {
            _ if games.all || games.secrets.is_some() => {
                Err("tic-tac-toe has no secrets; use --games N".into())
            }
            Some(moves) if moves > self.max_opening() => Err(format!(
                "--opening can be at most {} when {} in a row win, not {moves}",
                self.max_opening(),
                self.line()
            )),
            _ => Ok(()),
        }
    }

    fn dealer(&self, seed: &Seed, games: &Selection) -> Dealer<Self> {
        let rules = self.clone();
        let streams = seed.streams("opening");
        let moves = games.opening.unwrap_or(0);
        Box::new(move |round| rules.draw_opening(&mut streams.nth(round.into()), moves))
    }
}
