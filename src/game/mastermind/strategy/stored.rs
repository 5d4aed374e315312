//! The strategies and totals that come with the keeper, for rules that take too long to solve after a run.

use super::relabel::lowest_like;
use crate::game::deduction::puzzle::StoredTotal;
use crate::game::deduction::tree::Tree;
use crate::game::deduction::{strategy_file, totals};
use crate::game::mastermind::{Code, Rules};

/// Optimal strategies for 4 pegs with 6 and with 7 colours, as `keeper solve --out` wrote them. A test solves both
/// again.
const TREES: [(usize, &str); 2] = [(6, include_str!("trees/4x6.json")), (7, include_str!("trees/4x7.json"))];

/// The least total after each kind of first guess, under the default rules. A test proves each total.
const OPENINGS: [(&str, u32); 5] =
    [("rrrr", 12603), ("rrro", 11590), ("rroo", 11425), ("rroy", 11228), ("royg", 11269)];

const TOTALS: &str = include_str!("totals.txt");

fn has_four_pegs_with(rules: &Rules, colors: usize) -> bool {
    rules.pegs() == 4 && rules.colors().len() == colors && rules.repeats()
}

/// Returns the stored optimal strategy for these codes, in the rules' own symbols.
pub fn tree(rules: &Rules) -> Option<Tree> {
    let (_, json) = TREES.iter().find(|(colors, _)| has_four_pegs_with(rules, *colors))?;
    let default = Rules::default();
    Some(strategy_file::parse(json).ok()?.tree.map(&|guess| rules.code_from_digits(&default.digits(guess))))
}

/// Returns the least total of a strategy with this first guess and no turn limit, if that total is stored.
pub fn total_after(rules: &Rules, opening: &Code) -> Option<u32> {
    if !has_four_pegs_with(rules, 7) {
        return None;
    }
    let kind = Rules::default().code_from_digits(&rules.digits(&lowest_like(rules, opening)));
    OPENINGS.iter().find(|(known, _)| *known == kind.as_str()).map(|(_, total)| *total)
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
    use crate::game::deduction::Deduction;
    use crate::game::deduction::solver::{Options, solve};
    use crate::game::deduction::space::Space;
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
    #[ignore = "slow: a long proof"]
    fn the_listed_openings_are_proven() {
        let space = Space::new(Rules::new(4, &PALETTE[..7], true, 1000).unwrap().puzzle());
        for (opening, total) in OPENINGS {
            let options = Options { opening: opening.parse().ok(), jobs: 2, ..Options::default() };
            assert_eq!(solve(&space, &options).unwrap().total(), u64::from(total));
        }
    }
}
