//! The unusual rules and positions with which `keeper check` tests a tic-tac-toe bot.

use super::{Rules, State};
use crate::game::Game;
use crate::game::probes::Probes;

/// Provides `keeper check` with non-default rules, and with the positions that have the longest `turn` lines.
pub struct TicTacToeProbes;

impl Probes<Rules> for TicTacToeProbes {
    fn other_rules(&self) -> Vec<Rules> {
        [Rules::new(3, 3), Rules::new(5, 4)].into_iter().flatten().collect()
    }

    fn longest(&self, rules: &Rules) -> Vec<(Rules, State)> {
        // Fills the board for as long as some move does not end the game.
        let last_turn = |rules: Rules| {
            let next_open_state = |state: &State| {
                Rules::view(state).board.empty_cells().find_map(|cell| {
                    let mut next = state.clone();
                    rules.play(&mut next, cell).ok().and(rules.due(&next)).map(|_| next)
                })
            };
            let state = std::iter::successors(Some(rules.start(Vec::new())), next_open_state).last()?;
            Some((rules, state))
        };
        [rules.clone()].into_iter().chain(Rules::new(15, 15)).filter_map(last_turn).collect()
    }
}
