//! `builtin:optimal`, and the optimum that a run is compared with.

use super::solver::{self, Options, Unsolved};
use super::tree::StrategyFile;
use super::{relabel, totals};
use crate::game::coach::Optimum;
use crate::game::mastermind::{Code, Rules};
use crate::util::error::{Result, invalid};

/// Optimal strategies for 4 pegs with 6 and with 7 colours, as `keeper solve --out` wrote them. A test solves both
/// again.
const STORED: [(usize, &str); 2] = [(6, include_str!("trees/4x6.json")), (7, include_str!("trees/4x7.json"))];

/// The least total after each kind of first guess, under the default rules. A test proves each total.
const OPENINGS: [(&str, u32); 5] =
    [("rrrr", 12603), ("rrro", 11590), ("rroo", 11425), ("rroy", 11228), ("royg", 11269)];

/// Rules with more codes than this are solved only by `keeper solve`.
const MAX_CODES_ON_DEMAND: u128 = 2500;

/// The solver's work budget when `builtin:optimal` has no stored strategy.
const WORK_ON_DEMAND: u64 = 2 * solver::WORK_PER_SECOND;
/// The solver's work budget for finding the optimum that a run is compared with.
const WORK_FOR_COMPARISON: u64 = solver::WORK_PER_SECOND / 20;

fn has_four_pegs_with(rules: &Rules, colors: usize) -> bool {
    rules.pegs() == 4 && rules.colors().len() == colors && rules.repeats()
}

/// Returns the optimal strategy that comes with the keeper, if there is one for these rules.
pub(super) fn stored(rules: &Rules) -> Option<StrategyFile> {
    let (_, json) = STORED.iter().find(|(colors, _)| has_four_pegs_with(rules, *colors))?;
    let file = StrategyFile::parse(json).ok()?;
    if file.worst > rules.max_turns() {
        return None;
    }
    StrategyFile::new(rules, file.tree.respelled(file.rules(), rules)).ok()
}

/// Returns the least total of a strategy with this first guess and no turn limit, if that total is stored.
pub(super) fn stored_total_after(rules: &Rules, opening: &Code) -> Option<u32> {
    if !has_four_pegs_with(rules, 7) {
        return None;
    }
    let kind = Rules::default().code_from_digits(&rules.digits(&relabel::lowest_like(rules, opening)));
    OPENINGS.iter().find(|(known, _)| *known == kind.as_str()).map(|(_, total)| *total)
}

/// Runs the solver within a `work` budget. Rules with too many codes count as out of work at once.
fn solve_small(rules: &Rules, opening: Option<Code>, work: u64) -> Result<StrategyFile, Unsolved> {
    if rules.code_count() > MAX_CODES_ON_DEMAND {
        return Err(Unsolved::OutOfWork);
    }
    solver::solve(rules, &Options { opening, work, ..Options::default() })
}

/// Returns the strategy that `builtin:optimal` plays. If none is stored, the solver gets about two seconds' work to
/// find one.
pub(super) fn strategy(rules: &Rules, opening: Option<Code>) -> Result<StrategyFile> {
    if let Some(file) = stored(rules)
        && opening.is_none_or(|opening| opening == file.tree.guess)
    {
        return Ok(file);
    }
    match solve_small(rules, opening, WORK_ON_DEMAND / solver::slowdown(rules)) {
        Ok(file) => Ok(file),
        Err(Unsolved::NoStrategy) => invalid!(
            "builtin:optimal: no strategy always wins within {} turns; allow more --max-turns",
            rules.max_turns()
        ),
        Err(Unsolved::OutOfWork | Unsolved::Stopped) => invalid!(
            "builtin:optimal cannot solve these rules on demand; run `keeper solve --out best.json` \
             with the same options, and with --breadth 2 if that takes too long; then name best.json as the bot"
        ),
    }
}

/// Returns the least known total of a strategy that always wins within the turn limit. Returns `None` if no total is
/// stored and none is found quickly.
pub fn best_known(rules: &Rules) -> Option<Optimum> {
    if let Some(file) = stored(rules) {
        return Some(totals::optimum(rules, file.total, true));
    }
    totals::look_up(rules).or_else(|| {
        let solved = solve_small(rules, None, WORK_FOR_COMPARISON).ok()?;
        Some(totals::optimum(rules, solved.total, true))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::mastermind::PALETTE;

    #[test]
    fn the_stored_trees_are_what_the_solver_writes() {
        for (_, json) in STORED {
            let file = StrategyFile::parse(json).unwrap();
            assert_eq!(
                solver::solve(file.rules(), &Options { jobs: 2, ..Options::default() }).unwrap().tree,
                file.tree
            );
        }
    }

    #[test]
    #[ignore = "slow: a long proof"]
    fn the_listed_openings_are_proven() {
        let rules = Rules::new(4, &PALETTE[..7], true, 1000).unwrap();
        for (opening, total) in OPENINGS {
            let options = Options { opening: opening.parse().ok(), jobs: 2, ..Options::default() };
            assert_eq!(solver::solve(&rules, &options).unwrap().total, u64::from(total));
        }
    }
}
