//! The unusual rules and positions with which `keeper check` tests a Mastermind bot.

use super::{Guess, MAX_TURNS, Rules, State};
use crate::game::Game;
use crate::game::probes::Probes;

/// Provides `keeper check` with non-default rules, and with the positions that have the longest `turn` lines.
pub struct MastermindProbes;

impl Probes<Rules> for MastermindProbes {
    fn other_rules(&self) -> Vec<Rules> {
        [Rules::new(5, "roy", true, 12), Rules::new(3, "012345", false, 8)].into_iter().flatten().collect()
    }

    fn longest(&self, rules: &Rules) -> Vec<(Rules, State)> {
        // Plays wrong guesses up to the last turn. The secret is code number `wrong_codes`, and every guess has a lower
        // number.
        let last_turn = |rules: Rules| {
            let wrong_codes = (rules.code_count() - 1).min(MAX_TURNS.into()) as u32;
            let mut state = rules.start(rules.nth_code(wrong_codes));
            for turn in 1..rules.max_turns() {
                rules.play(&mut state, Guess { guess: rules.nth_code(turn * 97 % wrong_codes) }).ok()?;
            }
            Some((rules, state))
        };
        let with_most_turns =
            Rules::new(rules.pegs(), rules.colors(), rules.repeats(), Rules::most_turns(rules.pegs())).ok();
        [rules.clone()].into_iter().chain(with_most_turns).filter_map(last_turn).collect()
    }
}
