//! What `keeper check` tries a bot with.

use super::{Rules, State};
use crate::game::Game;
use crate::game::probes::Probes;

/// The other rules and the longest positions that a bot is checked with.
pub struct TicTacToeProbes;

impl Probes<Rules> for TicTacToeProbes {
    fn other_rules(&self) -> Vec<Rules> {
        [Rules::new(3, 3), Rules::new(5, 4)].into_iter().flatten().collect()
    }

    fn longest(&self, rules: &Rules) -> Vec<(Rules, State)> {
        let last_turn = |rules: Rules| {
            let goes_on = |state: &State| {
                Rules::view(state).board.empty_cells().find_map(|cell| {
                    let mut next = state.clone();
                    rules.play(&mut next, cell).ok().and(rules.due(&next)).map(|_| next)
                })
            };
            let state = std::iter::successors(rules.start(Vec::new()).ok(), goes_on).last()?;
            Some((rules, state))
        };
        [rules.clone()].into_iter().chain(Rules::new(15, 15)).filter_map(last_turn).collect()
    }
}
