//! Creates tic-tac-toe's built-in bots by name, and implements the simplest: `random`.

use super::heuristic::Heuristic;
use super::memory::CachedHeuristic;
use super::perfect::{self, Perfect};
use crate::game::Game;
use crate::game::builtins::{Builtins, Strategy, pick, unknown};
use crate::game::tictactoe::{Cell, Rules, View};
use crate::util::error::{Result, invalid};

/// Creates the tic-tac-toe bot that `builtin:NAME` names.
pub struct TicTacToeBuiltins;

impl Builtins<Rules> for TicTacToeBuiltins {
    fn names(&self, _rules: &Rules) -> &'static [&'static str] {
        &["random", "heuristic", "perfect"]
    }

    fn strategy(&self, rules: &Rules, name: &str) -> Result<Box<dyn Strategy<Rules>>> {
        Ok(match name {
            "random" => Box::new(Random),
            "heuristic" => Box::new(CachedHeuristic::new(rules)),
            "heuristic:no-memory" => Box::new(Heuristic::new(rules)),
            "perfect" => match Perfect::new(rules) {
                Some(perfect) => Box::new(perfect),
                None => invalid!(
                    "builtin:perfect plays boards up to {0}x{0}; take a smaller --size, or builtin:heuristic",
                    perfect::MAX_SIZE
                ),
            },
            _ => return Err(unknown(name, rules.profile().name, self.names(rules))),
        })
    }
}

/// Plays a random empty cell.
pub(super) struct Random;

impl Strategy<Rules> for Random {
    fn choose(&self, View { board, .. }: &View, seed: u32) -> Option<Cell> {
        let place = pick(seed, board.empty_cells().count())?;
        board.empty_cells().nth(place)
    }
}
