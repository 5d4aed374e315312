//! Tic-tac-toe's built-in bots by name, and the simplest of them.

use super::heuristic::Heuristic;
use super::memory::Remembering;
use super::perfect::{self, Perfect};
use crate::game::builtins::{Builtins, Strategy, pick, unknown};
use crate::game::tictactoe::{Cell, Rules, View};
use crate::util::error::{Result, invalid};

impl Builtins for Rules {
    const BUILTINS: &[&str] = &["random", "heuristic", "perfect"];

    fn builtin(&self, name: &str) -> Result<Box<dyn Strategy<Self>>> {
        Ok(match name {
            "random" => Box::new(Random),
            "heuristic" => Box::new(Remembering::new(self)),
            "heuristic:no-memory" => Box::new(Heuristic::new(self)),
            "perfect" => match Perfect::new(self) {
                Some(perfect) => Box::new(perfect),
                None => invalid!(
                    "builtin:perfect plays boards up to {0}x{0}; take a smaller --size, or builtin:heuristic",
                    perfect::MAX_SIZE
                ),
            },
            _ => return Err(unknown::<Self>(name)),
        })
    }
}

/// Plays any empty cell.
pub(super) struct Random;

impl Strategy<Rules> for Random {
    fn choose(&self, View { board, .. }: &View, seed: u32) -> Option<Cell> {
        let place = pick(seed, board.empty_cells().count())?;
        board.empty_cells().nth(place)
    }
}
