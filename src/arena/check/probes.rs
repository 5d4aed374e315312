//! The unusual rules and positions with which each game tries a bot.

use crate::game::mastermind::{self, Guess, MAX_TURNS};
use crate::game::{Game, tictactoe};

pub trait Probes: Game {
    /// Small enough for any strategy, and unlike the default in every option.
    fn other_rules() -> Vec<Self>;

    /// Positions whose turn lines are as long as they get, the shortest first.
    fn longest(&self) -> Vec<(Self, Self::State)>;
}

impl Probes for mastermind::Rules {
    fn other_rules() -> Vec<Self> {
        [Self::new(5, "roy", true, 12), Self::new(3, "012345", false, 8)].into_iter().flatten().collect()
    }

    fn longest(&self) -> Vec<(Self, Self::State)> {
        let last_turn = |rules: Self| {
            let wrong_codes = (rules.code_count() - 1).min(MAX_TURNS.into()) as u32;
            let mut state = rules.start(rules.nth_code(wrong_codes));
            for turn in 1..rules.max_turns() {
                rules.play(&mut state, Guess { guess: rules.nth_code(turn * 97 % wrong_codes) }).ok()?;
            }
            Some((rules, state))
        };
        let endless = Self::new(self.pegs(), self.colors(), self.repeats(), MAX_TURNS).ok();
        [self.clone()].into_iter().chain(endless).filter_map(last_turn).collect()
    }
}

impl Probes for tictactoe::Rules {
    fn other_rules() -> Vec<Self> {
        [Self::new(3, 3), Self::new(5, 4)].into_iter().flatten().collect()
    }

    fn longest(&self) -> Vec<(Self, Self::State)> {
        let last_turn = |rules: Self| {
            let goes_on = |state: &tictactoe::State| {
                Self::view(state).board.empty_cells().find_map(|cell| {
                    let mut next = state.clone();
                    rules.play(&mut next, cell).ok().and(rules.due(&next)).map(|_| next)
                })
            };
            let state = std::iter::successors(Some(rules.start(Vec::new())), goes_on).last()?;
            Some((rules, state))
        };
        [self.clone()].into_iter().chain(Self::new(15, 15)).filter_map(last_turn).collect()
    }
}
