//! The strategies and totals that come with the keeper, for rules that take too long to solve after a run.

use crate::game::deduction::puzzle::StoredTotal;
use crate::game::deduction::tree::Tree;
use crate::game::deduction::{strategy_file, totals};
use crate::game::mastermind::{Code, Rules};

/// Optimal strategies for 4 pegs with 6 and with 7 colours, as `keeper solve --out` wrote them. A test solves both
/// again.
const TREES: [(usize, &str); 2] = [(6, include_str!("trees/4x6.json")), (7, include_str!("trees/4x7.json"))];

/// The best summed score after some kinds of first guess, for 4 pegs and a number of colours. The best kind comes first.
/// A test proves each score.
const OPENINGS: [(usize, &[(&str, u32)]); 2] = [
    (6, &[("rroy", 5625)]),
    (7, &[("rroy", 11228), ("royg", 11269), ("rroo", 11425), ("rrro", 11590), ("rrrr", 12603)]),
];
/// The fewest turns for which `OPENINGS` holds.
const TURNS_FOR_OPENINGS: u32 = 7;

const TOTALS: &str = include_str!("totals.txt");

fn has_four_pegs_with(rules: &Rules, colors: usize) -> bool {
    rules.pegs() == 4 && rules.colors().len() == colors && rules.repeats()
}

/// Returns the stored optimal strategy for these codes, in the rules' own symbols.
pub fn tree(rules: &Rules) -> Option<Tree> {
    let (_, json) = TREES.iter().find(|(colors, _)| has_four_pegs_with(rules, *colors))?;
    Some(strategy_file::parse(json).ok()?.tree.map(&|guess| respelled(rules, guess)))
}

/// Lists the stored kinds of first guess for these rules with their summed scores, the best first. Each kind is given by
/// its lowest code.
pub fn openings(rules: &Rules) -> impl Iterator<Item = (Code, u32)> {
    let applies = |colors| has_four_pegs_with(rules, colors) && rules.max_turns() >= TURNS_FOR_OPENINGS;
    let kinds = OPENINGS.iter().filter(move |(colors, _)| applies(*colors)).flat_map(|(_, kinds)| *kinds);
    kinds.filter_map(|(kind, cost)| Some((respelled(rules, &kind.parse().ok()?), *cost)))
}

/// Translates a code from the default symbols to those of the rules.
fn respelled(rules: &Rules, code: &Code) -> Code {
    rules.code_from_digits(&Rules::default().digits(code))
}

/// Returns the stored total for these codes and this many `turns`.
pub fn total(rules: &Rules, turns: u32) -> Option<StoredTotal> {
    let repeats = if rules.repeats() { "" } else { " --no-repeats" };
    totals::look_up(
        TOTALS,
        &format!("--pegs {} --colors {}{repeats}", rules.pegs(), rules.colors().len()),
        turns,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::deduction::solver::{Options, solve};
    use crate::game::deduction::space::Space;
    use crate::game::deduction::{Deduction, reference};
    use crate::game::mastermind::PALETTE;

    fn stored(pegs: usize, colors: &str, repeats: bool, turns: u32) -> Option<(u64, bool)> {
        total(&Rules::new(pegs, colors, repeats, turns).unwrap(), turns)
            .map(|best| (best.total, best.is_proven))
    }

    #[test]
    fn a_total_holds_only_where_its_strategy_wins_in_time() {
        assert_eq!(
            [7, 8, 1000].map(|turns| stored(4, "123456789", true, turns)),
            [None, Some((34666, true)), Some((34666, true))]
        );
        assert_eq!([4, 5, 6].map(|turns| stored(4, "roygbi", true, turns)), [None, Some((5626, true)), None]);
    }

    #[test]
    fn every_line_is_found_by_its_rules() {
        for line in TOTALS.lines() {
            let numbers: Vec<usize> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
            let [total, worst, pegs, colors, ..] = numbers[..] else { panic!("{line}") };
            let found = stored(pegs, &PALETTE[..colors], !line.contains("--no-repeats"), worst as u32);
            assert_eq!(found, Some((total as u64, !line.contains("--breadth"))), "{line}");
        }
    }

    #[test]
    fn the_stored_trees_are_what_the_solver_writes() {
        for (colors, _) in TREES {
            let rules = Rules::new(4, &PALETTE[..colors], true, 10).unwrap();
            let solved = solve(&Space::new(rules.puzzle()), &Options { jobs: 2, ..Options::default() });
            assert_eq!(Some(solved.unwrap().tree), tree(&rules));
        }
    }

    #[test]
    #[ignore = "slow: long proofs"]
    fn the_listed_openings_are_proven() {
        // More turns never lower a score, so the two ends prove all that is between them.
        for ((colors, kinds), turns) in
            OPENINGS.into_iter().flat_map(|board| [(board, TURNS_FOR_OPENINGS), (board, 1000)])
        {
            let puzzle = reference::mastermind(4, colors, true, turns);
            assert_eq!(reference::solved_cost(puzzle.clone(), None), kinds[0].1);
            for &(opening, cost) in kinds {
                assert_eq!(
                    reference::solved_cost(puzzle.clone(), Some(opening)),
                    cost,
                    "{opening} in {turns} turns"
                );
            }
        }
    }
}
