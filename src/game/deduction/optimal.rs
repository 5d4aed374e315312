//! `builtin:optimal`, and the optimum that a run is compared with.

use std::sync::Arc;

use super::plan::Plan;
use super::puzzle::{Job, StoredTotal};
use super::solver::{self, Options, Unsolved};
use super::space::Space;
use super::{Code, Puzzle};
use crate::game::coach::Optimum;
use crate::util::error::{Result, invalid};

/// Rules with more secrets than this are solved only by `keeper solve`.
const MAX_SECRETS_ON_DEMAND: u128 = 2500;

/// The solver's work budget when `builtin:optimal` has no stored strategy.
const WORK_ON_DEMAND: u64 = 2 * solver::WORK_PER_SECOND;
/// The solver's work budget for finding the optimum that a run is compared with.
const WORK_FOR_COMPARISON: u64 = solver::WORK_PER_SECOND / 20;
/// With more pairs of a secret and a guess, that budget would not even rank the first guesses.
const MAX_PAIRS_FOR_COMPARISON: usize = 2500 * 2500;

/// Returns the optimal strategy that comes with the keeper, if there is one for these rules.
fn stored(puzzle: &Arc<dyn Puzzle>) -> Option<Plan> {
    Plan::new(puzzle.clone(), puzzle.stored_tree()?).ok().filter(|plan| plan.worst() <= puzzle.max_turns())
}

/// Lists the codes, if the rules are small enough to be solved while the user waits.
fn small_space(puzzle: Arc<dyn Puzzle>) -> Option<Space> {
    (puzzle.secret_count() <= MAX_SECRETS_ON_DEMAND && puzzle.can(Job::Solve)).then(|| Space::new(puzzle))
}

/// Returns the strategy that `builtin:optimal` plays. If nothing is stored, the solver gets about two seconds' work to
/// find one.
pub fn strategy(puzzle: Arc<dyn Puzzle>, opening: Option<Code>) -> Result<Plan> {
    if let Some(plan) = stored(&puzzle)
        && opening.is_none_or(|opening| opening == plan.tree.guess)
    {
        return Ok(plan);
    }
    let max_turns = puzzle.max_turns();
    let best_opening =
        puzzle.stored_total(max_turns).filter(|best| best.is_proven).and_then(|best| best.opening);
    let solved = if best_opening.is_some() && opening.is_none_or(|opening| Some(opening) == best_opening) {
        solver::solve(&Space::new(puzzle), &Options { opening: best_opening, ..Options::default() })
    } else {
        small_space(puzzle).ok_or(Unsolved::OutOfWork).and_then(|space| {
            let work = WORK_ON_DEMAND / solver::slowdown(&space);
            solver::solve(&space, &Options { opening, work, ..Options::default() })
        })
    };
    match solved {
        Ok(plan) => Ok(plan),
        Err(Unsolved::NoStrategy) => {
            invalid!(
                "builtin:optimal: no strategy always wins within {max_turns} turns; allow more --max-turns"
            )
        }
        Err(Unsolved::OutOfWork | Unsolved::Stopped) => invalid!(
            "builtin:optimal cannot solve these rules on demand; run `keeper solve --out best.json` \
             with the same options, and with --breadth 2 if that takes too long; then name best.json as the bot"
        ),
    }
}

/// Returns the least known total of a strategy that always wins within the turn limit. Returns `None` if no total is
/// stored and none is found quickly.
pub fn best_known(puzzle: &Arc<dyn Puzzle>) -> Option<Optimum> {
    let optimum =
        |total, is_proven| Optimum { total, mean: total as f64 / puzzle.secret_count() as f64, is_proven };
    if let Some(plan) = stored(puzzle) {
        return Some(optimum(plan.total(), true));
    }
    if let Some(StoredTotal { total, is_proven, .. }) = puzzle.stored_total(puzzle.max_turns()) {
        return Some(optimum(total, is_proven));
    }
    let is_quick = |space: &Space| space.shape.secrets.len() * space.shape.codes <= MAX_PAIRS_FOR_COMPARISON;
    let options = Options { work: WORK_FOR_COMPARISON, ..Options::default() };
    Some(optimum(solver::solve(&small_space(puzzle.clone()).filter(is_quick)?, &options).ok()?.total(), true))
}
