//! Solves a whole game within its turn limit, by a full search or a narrow one.

use super::node::{IMPOSSIBLE, UNLIMITED};
use super::openings;
use super::options::{Options, Unsolved};
use super::search::Search;
use super::shared::Solver;
use crate::game::mastermind::strategy::measure::{Cost, Measure};
use crate::game::mastermind::strategy::space::Space;
use crate::game::mastermind::strategy::tree::StrategyFile;
use crate::game::mastermind::strategy::{greedy, size};
use crate::game::mastermind::{Code, Rules};
use crate::util::error::Result;

/// The most codes that the solver accepts. Its table of the feedback between all pairs of codes takes 1 GiB at this
/// size.
pub const MAX_CODES: u64 = 1 << 15;

/// Fails if the rules have more than [`MAX_CODES`].
pub fn check_size(rules: &Rules) -> Result<()> {
    size::check_size(rules, "keeper solve", MAX_CODES)
}

/// Finds an optimal strategy, or a good one if the options give a breadth. The rules must have at most [`MAX_CODES`]
/// codes. The tree does not depend on the number of jobs. A narrow search that is cut short returns its best strategy
/// so far.
pub fn solve(rules: &Rules, options: &Options) -> Result<StrategyFile, Unsolved> {
    let space = Space::new(rules);
    let mut solver = Solver::new(&space, *options);
    let mut best = None;
    let Some(breadth) = options.breadth else {
        improve(&solver, &mut best)?;
        return best.ok_or(Unsolved::NoStrategy);
    };
    best = Some(greedy_strategy(&space, options.opening)).filter(|file| file.worst <= rules.max_turns());
    for breadth in breadths_up_to(breadth.min(space.codes.len())) {
        solver.set_breadth(breadth);
        if let Err(why) = improve(&solver, &mut best) {
            return best.ok_or(why);
        }
    }
    best.ok_or(Unsolved::NoStrategy)
}

/// Returns the strategy of `builtin:entropy`. A narrow search starts from it, to have a whole strategy and a total to
/// beat.
fn greedy_strategy(space: &Space, opening: Option<Code>) -> StrategyFile {
    let cost = Cost::new(Measure::Entropy, space.codes.len());
    let tree = greedy::tree(space, &cost, &space.all(), &[], opening);
    StrategyFile::new(&space.rules, tree).expect("it plays out every secret")
}

/// Lists the breadths to search: 1, 2, 4 and so on, and then `widest`. The narrower searches are quick, and each leaves
/// a better strategy in case the next is stopped.
fn breadths_up_to(widest: usize) -> impl Iterator<Item = usize> {
    let narrower = (0..usize::BITS).map(|power| 1 << power).take_while(move |&breadth| breadth < widest);
    narrower.chain([widest])
}

/// Searches, and replaces `best` with each strategy that is at least as good and wins within the turn limit.
fn improve(solver: &Solver, best: &mut Option<StrategyFile>) -> Result<(), Unsolved> {
    let max_turns = solver.space.rules.max_turns();
    let mut search = Search::new(solver);
    // Returns false if the best strategy that this search finds breaks the turn limit.
    let mut search_within = |turns| -> Result<bool, Unsolved> {
        let mut is_in_time = true;
        let to_match = best.as_ref().map(|best| best.total as u32);
        openings::try_all(&mut search, turns, to_match, |file| {
            is_in_time = file.worst <= max_turns;
            if is_in_time {
                *best = Some(file);
            }
            is_in_time
        })?;
        Ok(is_in_time)
    };
    // The best strategy usually keeps to the turn limit anyway. So the search first ignores the limit, which
    // lets it reuse far more of its results.
    let may_be_in_time = solver.bounds.floor(solver.space.codes.len(), max_turns - 1) < IMPOSSIBLE;
    if !(may_be_in_time && search_within(UNLIMITED)?) {
        search_within(max_turns)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, HashMap};
    use std::sync::Mutex;
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::super::options::Progress;
    use super::*;
    use crate::game::mastermind::PALETTE;
    use crate::util::cancel::Cancel;

    /// Returns the least cost by trying every guess in every position, or `None` if no strategy wins within `turns`.
    fn unpruned(
        codes: &[Code],
        candidates: Vec<Code>,
        turns: u32,
        known: &mut HashMap<(Vec<Code>, u32), Option<u64>>,
    ) -> Option<u64> {
        let turns_after = turns.checked_sub(1)?;
        if let Some(&cost) = known.get(&(candidates.clone(), turns)) {
            return cost;
        }
        let cost_of = |guess: &Code| {
            let mut parts: BTreeMap<_, Vec<Code>> = BTreeMap::new();
            candidates
                .iter()
                .filter(|code| *code != guess)
                .for_each(|code| parts.entry(code.feedback(guess)).or_default().push(*code));
            let rest: Option<u64> =
                parts.into_values().map(|part| unpruned(codes, part, turns_after, known)).sum();
            Some(candidates.len() as u64 + rest?)
        };
        let cost = codes.iter().filter_map(cost_of).min();
        known.insert((candidates, turns), cost);
        cost
    }

    #[test]
    fn tiny_rules_agree_with_an_unpruned_search() {
        let sizes = [
            (1, 5, true),
            (2, 2, true),
            (2, 5, true),
            (2, 6, true),
            (3, 3, true),
            (3, 4, true),
            (4, 2, true),
            (5, 2, true),
        ];
        for (pegs, colors, repeats) in
            sizes.into_iter().chain([(2, 6, false), (3, 3, false), (3, 5, false), (4, 4, false)])
        {
            let mut known = HashMap::new();
            for turns in 1..=7 {
                let rules = Rules::new(pegs, &PALETTE[..colors], repeats, turns).unwrap();
                let codes: Vec<Code> =
                    (0..rules.code_count() as u32).map(|index| rules.nth_code(index)).collect();
                let solved = solve(&rules, &Options::default()).ok();
                assert!(solved.as_ref().is_none_or(|file| file.worst <= turns));
                let optimum = unpruned(&codes, codes.clone(), turns, &mut known);
                assert_eq!(solved.map(|file| file.total), optimum, "{rules}");

                let opening = codes.last().copied();
                for (opening, breadth) in [(opening, None), (None, Some(1)), (opening, Some(3))] {
                    let Ok(file) = solve(&rules, &Options { opening, breadth, ..Options::default() }) else {
                        continue;
                    };
                    assert!(file.worst <= turns && file.total >= optimum.unwrap(), "{rules}");
                    assert!(opening.is_none_or(|code| code == file.tree.guess), "{rules}");
                }
            }
        }
    }

    #[test]
    fn a_narrow_search_that_is_stopped_keeps_the_best_that_it_reported() {
        let cancel = Cancel::default();
        let reported = AtomicU32::new(0);
        let stop_at_breadth_2 = |progress: Progress| {
            if progress.breadth == Some(2) && !cancel.is_cancelled() {
                reported.store(progress.best.unwrap(), Relaxed);
                cancel.cancel();
            }
        };
        let options = Options {
            breadth: Some(8),
            cancel: Some(&cancel),
            progress: &stop_at_breadth_2,
            ..Options::default()
        };
        let kept = solve(&Rules::default(), &options).unwrap().total;
        assert_eq!(kept, u64::from(reported.into_inner()));
        assert!((11229..11378).contains(&kept), "between the optimum and builtin:entropy: {kept}");
    }

    #[test]
    fn progress_rises_to_the_end() {
        let shares = Mutex::new(Vec::new());
        let progress = |progress: Progress| shares.lock().unwrap().push(progress.done);
        solve(&Rules::default(), &Options { progress: &progress, ..Options::default() }).unwrap();
        let shares = shares.into_inner().unwrap();
        assert!(shares.is_sorted() && shares[0] == 0.0 && (0.9..=1.0).contains(shares.last().unwrap()));
    }
}
