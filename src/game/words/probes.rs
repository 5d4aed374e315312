//! The unusual rules and positions with which `keeper check` tests a bot for words.

use super::{Rules, State};
use crate::game::Game;
use crate::game::deduction::{Guess, MAX_TURNS};
use crate::game::probes::Probes;

const SHORT_WORDS: [&str; 2] =
    ["add ant bee cat dad egg eye fog hat ice owl see tea wow yes zoo", "ate ewe tee was"];
const LONG_WORDS: [&str; 2] = [
    "balloon between compass example harvest kitchen library morning pattern science success weather",
    "letters sunrise",
];

/// Provides `keeper check` with other lists, and with the positions that have the longest `turn` lines.
pub struct WordsProbes;

impl Probes<Rules> for WordsProbes {
    fn other_rules(&self) -> Vec<Rules> {
        let rules = |lists: [&str; 2], hard, max_turns| {
            let [answers, guesses] = lists.map(|list| list.split(' ').flat_map(str::parse).collect());
            Rules::new(answers, guesses, hard, max_turns)
        };
        [rules(SHORT_WORDS, false, 10), rules(LONG_WORDS, true, 8)].into_iter().flatten().collect()
    }

    fn longest(&self, rules: &Rules) -> Vec<(Rules, State)> {
        // Plays wrong guesses up to the last turn. In hard mode, repeating a guess is always legal.
        let last_turn = |rules: Rules| {
            let secret = *rules.answers().last()?;
            let wrong: Vec<_> = rules.guesses().iter().filter(|word| **word != secret).collect();
            let stride = if rules.is_hard() { 0 } else { 97 };
            let mut state = rules.start(secret);
            for turn in 1..rules.max_turns() as usize {
                let guess = *wrong[(turn * stride).checked_rem(wrong.len())?];
                rules.play(&mut state, Guess { guess }).ok()?;
            }
            Some((rules, state))
        };
        let with_most_turns = rules.with_mode(rules.is_hard(), MAX_TURNS).ok();
        [rules.clone()].into_iter().chain(with_most_turns).filter_map(last_turn).collect()
    }
}
