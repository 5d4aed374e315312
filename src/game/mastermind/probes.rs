use super::{Guess, MAX_TURNS, Rules};
use crate::game::Game;
use crate::game::probes::Probes;

impl Probes for Rules {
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
        let endless =
            Self::new(self.pegs(), self.colors(), self.repeats(), Self::most_turns(self.pegs())).ok();
        [self.clone()].into_iter().chain(endless).filter_map(last_turn).collect()
    }
}
