//! The results that come with the keeper, for lists that take too long to solve after a run.
//!
//! Besides the built-in lists, there are results for a well-known pair that users bring. Such lists are known by their
//! fingerprint, and `totals.txt` uses it in the names of their files.

use super::{Code, Rules};
use crate::game::deduction::puzzle::StoredTotal;
use crate::game::deduction::totals;

/// The first guess with the best score in six turns, when a strategy may lose a game.
struct Opening {
    /// The fingerprint of the lists, or `None` for the built-in ones.
    lists: Option<&'static str>,
    is_hard: bool,
    guess: &'static str,
    /// The score, summed over all answers.
    cost: u32,
}

/// The fingerprint of the original lists of 2,315 answers and 12,972 guesses.
const WELL_KNOWN: Option<&str> = Some("ce3ce418edf2a1be");

const OPENINGS: [Opening; 4] = [
    Opening { lists: None, is_hard: false, guess: "caret", cost: 8035 },
    Opening { lists: None, is_hard: true, guess: "slant", cost: 8281 },
    Opening { lists: WELL_KNOWN, is_hard: false, guess: "salet", cost: 7920 },
    Opening { lists: WELL_KNOWN, is_hard: true, guess: "salet", cost: 8116 },
];

/// Returns the stored total for these lists, this mode and this many `turns`.
pub fn total(rules: &Rules, turns: u32) -> Option<StoredTotal> {
    let lists = rules.fingerprint().map(|name| format!(" --answers {name}.answers --guesses {name}.guesses"));
    let mode = if rules.is_hard() { " --hard" } else { "" };
    totals::look_up(
        include_str!("totals.txt"),
        &format!("--game words{}{mode}", lists.unwrap_or_default()),
        turns,
    )
}

/// Returns the stored best first guess for these rules, and its summed score.
pub fn best_opening(rules: &Rules) -> Option<(Code, u32)> {
    let lists = rules.fingerprint();
    let applies =
        |opening: &&Opening| opening.lists == lists.as_deref() && opening.is_hard == rules.is_hard();
    let opening = OPENINGS.iter().find(applies).filter(|_| rules.max_turns() == 6)?;
    Some((opening.guess.parse().ok()?, opening.cost))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::deduction::{Deduction, reference};

    /// With the variable `FULL_PROOFS`, this also proves that no other first guess is better, which takes minutes.
    #[test]
    fn the_built_in_openings_have_their_scores() {
        for Opening { is_hard, guess, cost, .. } in
            OPENINGS.into_iter().filter(|opening| opening.lists.is_none())
        {
            let puzzle = Rules::default().with_mode(is_hard, 6).unwrap().puzzle();
            assert_eq!(reference::solved_cost(puzzle.clone(), Some(guess)), cost);
            if std::env::var_os("FULL_PROOFS").is_some() {
                assert_eq!(reference::solved_cost(puzzle, None), cost);
            }
        }
    }
}
