use super::{Rules, State};
use crate::game::Game;
use crate::game::probes::Probes;

impl Probes for Rules {
    fn other_rules() -> Vec<Self> {
        [Self::new(3, 3), Self::new(5, 4)].into_iter().flatten().collect()
    }

    fn longest(&self) -> Vec<(Self, Self::State)> {
        let last_turn = |rules: Self| {
            let goes_on = |state: &State| {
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
