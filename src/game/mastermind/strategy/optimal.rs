//! `builtin:optimal`, and the optimum that a run is compared with.

use super::solver::{self, Options, Stop};
use super::tree::StrategyFile;
use crate::game::mastermind::{Code, Rules};
use crate::util::error::{Result, invalid};

/// For 4 pegs with 6 and 7 colours, as `keeper solve --out` wrote them. The tests solve both again.
const STORED: [(usize, &str); 2] = [(6, include_str!("trees/4x6.json")), (7, include_str!("trees/4x7.json"))];

/// Optima for 4 pegs that take too long to work out after a run: colours, repeats, the turns that are enough,
/// and the total. The tests prove each.
const PROVEN: [(usize, bool, u32, u64); 3] = [(6, true, 5, 5626), (8, true, 7, 20471), (10, false, 7, 26274)];

const MAX_CODES_ON_DEMAND: u128 = 2500;

/// About two seconds of the solver's work, and about a twentieth of one.
const WORK_ON_DEMAND: u64 = 2 * solver::WORK_PER_SECOND;
const WORK_FOR_COMPARISON: u64 = solver::WORK_PER_SECOND / 20;

pub(super) fn stored(rules: &Rules) -> Option<StrategyFile> {
    let (_, json) = STORED
        .iter()
        .find(|(colors, _)| (4, *colors, true) == (rules.pegs(), rules.colors().len(), rules.repeats()))?;
    let file = StrategyFile::parse(json).ok().filter(|file| file.worst <= rules.max_turns())?;
    StrategyFile::new(rules, file.tree.respelled(file.rules(), rules)).ok()
}

fn solve_small(rules: &Rules, opening: Option<Code>, work: u64) -> Result<StrategyFile, Stop> {
    if rules.code_count() > MAX_CODES_ON_DEMAND {
        return Err(Stop::OutOfWork);
    }
    solver::solve(rules, &Options { opening, work, ..Options::default() })
}

pub(super) fn strategy(rules: &Rules, opening: Option<Code>) -> Result<StrategyFile> {
    let ready = stored(rules).filter(|file| opening.is_none_or(|opening| opening == file.tree.guess));
    match ready.map_or_else(|| solve_small(rules, opening, WORK_ON_DEMAND), Ok) {
        Ok(file) => Ok(file),
        Err(Stop::NoStrategy) => invalid!(
            "builtin:optimal: no strategy always wins within {} turns; allow more --max-turns",
            rules.max_turns()
        ),
        Err(Stop::OutOfWork) => invalid!(
            "builtin:optimal cannot solve these rules on demand; run `keeper solve --out best.json` \
             with the same options, and name best.json as the bot"
        ),
    }
}

/// The least total over all secrets of any strategy that always wins in time, if that is known or quickly
/// found.
pub fn known_total(rules: &Rules) -> Option<u64> {
    let proven = PROVEN.iter().find(|&&(colors, repeats, turns, _)| {
        (4, colors, repeats) == (rules.pegs(), rules.colors().len(), rules.repeats())
            && turns <= rules.max_turns()
    });
    let solved = || solve_small(rules, None, WORK_FOR_COMPARISON).ok().map(|file| file.total);
    stored(rules).map(|file| file.total).or(proven.map(|&(.., total)| total)).or_else(solved)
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
    #[ignore = "slow: run with --release"]
    fn the_listed_optima_are_proven() {
        for (colors, repeats, turns, total) in PROVEN {
            let solve = |turns| {
                solver::solve(
                    &Rules::new(4, &PALETTE[..colors], repeats, turns).unwrap(),
                    &Options { jobs: 2, ..Options::default() },
                )
            };
            assert_eq!(solve(turns).unwrap().total, total);
            // More turns change nothing, but where a stored tree takes over.
            assert!(
                STORED.iter().any(|(stored, _)| *stored == colors) || solve(1000).unwrap().total == total
            );
        }
    }
}
