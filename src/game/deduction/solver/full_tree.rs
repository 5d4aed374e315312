//! Solves a whole game within its turn limit, by a full search or a narrow one.

use super::node::{IMPOSSIBLE, UNLIMITED};
use super::openings;
use super::options::{Options, Unsolved};
use super::search::Search;
use super::shared::Solver;
use crate::game::deduction::kernel::Shape;
use crate::game::deduction::measure::{Cost, Measure};
use crate::game::deduction::plan::Plan;
use crate::game::deduction::space::Space;
use crate::game::deduction::{Code, greedy};

/// Finds an optimal strategy, or a good one if the options give a breadth. The rules must be small enough to
/// solve. The tree does not depend on the number of jobs. A narrow search that is cut short returns its best strategy
/// so far.
pub fn solve(space: &Space, options: &Options) -> Result<Plan, Unsolved> {
    let mut solver = Solver::new(space, *options);
    let mut best = None;
    let Some(breadth) = options.breadth else {
        improve(&solver, &mut best)?;
        return best.ok_or(Unsolved::NoStrategy);
    };
    best =
        Some(greedy_strategy(space, options.opening)).filter(|plan| plan.worst() <= space.puzzle.max_turns());
    for breadth in breadths_up_to(breadth.min(space.shape.codes)) {
        solver.set_breadth(breadth);
        if let Err(why) = improve(&solver, &mut best) {
            return best.ok_or(why);
        }
    }
    best.ok_or(Unsolved::NoStrategy)
}

/// Returns the strategy of `builtin:entropy`. A narrow search starts from it, to have a whole strategy and a total to
/// beat.
fn greedy_strategy(space: &Space, opening: Option<Code>) -> Plan {
    let cost = Cost::new(Measure::Entropy, space.shape.secrets.len());
    let tree = greedy::tree(space, &cost, &space.shape.secrets, &[], opening);
    Plan::new(space.puzzle.clone(), tree).expect("it plays out every secret")
}

/// Lists the breadths to search: 1, 2, 4 and so on, and then `widest`. The narrower searches are quick, and each leaves
/// a better strategy in case the next is stopped.
fn breadths_up_to(widest: usize) -> impl Iterator<Item = usize> {
    let narrower = (0..usize::BITS).map(|power| 1 << power).take_while(move |&breadth| breadth < widest);
    narrower.chain([widest])
}

/// Searches, and replaces `best` with each strategy that is at least as good and wins within the turn limit.
fn improve(solver: &Solver, best: &mut Option<Plan>) -> Result<(), Unsolved> {
    let max_turns = solver.space.puzzle.max_turns();
    let mut search = Search::new(solver);
    // Returns false if the best strategy that this search finds breaks the turn limit.
    let mut search_within = |turns| -> Result<bool, Unsolved> {
        let mut is_in_time = true;
        let to_match = best.as_ref().map(|best| best.total() as u32);
        openings::try_all(&mut search, turns, to_match, |plan| {
            is_in_time = plan.worst() <= max_turns;
            if is_in_time {
                *best = Some(plan);
            }
            is_in_time
        })?;
        Ok(is_in_time)
    };
    // The best strategy usually keeps to the turn limit anyway. So the search first ignores the limit, which
    // lets it reuse far more of its results. But demands can force long games, so with them the limit usually matters.
    let Shape { secrets, has_demands, .. } = &solver.space.shape;
    let may_be_in_time = !has_demands && solver.bounds.floor(secrets.len(), max_turns - 1) < IMPOSSIBLE;
    if !(may_be_in_time && search_within(UNLIMITED)?) {
        search_within(max_turns)?;
    }
    Ok(())
}
