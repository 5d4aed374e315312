//! Tries the first guesses of a game one by one, and writes the best strategy out as a tree.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::gauge::Gauge;
use super::node::{IMPOSSIBLE, Node};
use super::options::{Progress, Unsolved};
use super::search::Search;
use super::shared::Solver;
use crate::game::mastermind::strategy::space::Space;
use crate::game::mastermind::strategy::symmetry::Symmetry;
use crate::game::mastermind::strategy::tree::{StrategyFile, Tree};

/// A first guess that is worth trying.
struct Opening {
    guess: u32,
    /// Of two with the same total, the one of lower rank is taken, whichever was tried first.
    rank: usize,
    /// Of the parts that it leaves.
    sizes: Vec<usize>,
}

/// Offers each strategy that is the best so far to `keep`, which says whether it kept it. Only those count that win
/// within `turns`, and have at most the total `to_match`.
pub fn try_all(
    search: &mut Search,
    turns: u32,
    to_match: Option<u32>,
    mut keep: impl FnMut(StrategyFile) -> bool,
) -> Result<(), Unsolved> {
    let Solver { space, options, narrower, .. } = search.solver;
    let root = Node { candidates: &space.all(), turns, depth: 0 };
    let symmetry = Symmetry::new(&space.rules);
    let trial = search.trial(root, &symmetry, IMPOSSIBLE)?;
    let openings = match options.opening {
        Some(code) => most_promising_first(space, [space.number(&code)]),
        None => most_promising_first(space, trial.guesses.iter().map(|&(_, guess)| guess)),
    };

    let mut kept_total = to_match;
    let mut best_total = to_match.unwrap_or(IMPOSSIBLE - 1);
    let mut best_rank = usize::MAX;
    for (place, Opening { guess, rank, sizes }) in openings.iter().enumerate() {
        let progress = Progress {
            guess: space.spell(*guess),
            done: 0.0,
            best: kept_total,
            breadth: narrower.as_ref().map(|narrower| narrower.breadth),
        };
        search.gauge = Some(Gauge::new(options.progress, progress, sizes, place, openings.len()));
        trial.best.store(best_total + u32::from(*rank < best_rank), Relaxed);
        let Some(total) = search.try_guess(&trial, *guess, &mut FxHashSet::default())? else { continue };
        best_total = total;
        best_rank = *rank;

        search.gauge = None;
        let tree = best_tree(search, root, &symmetry, *guess)?;
        if keep(StrategyFile::new(&space.rules, tree).expect("the search covers every secret")) {
            kept_total = Some(total);
        }
    }
    Ok(())
}

/// Those that leave the fewest codes on average go first, so that the others need only be shown to be worse.
fn most_promising_first(space: &Space, guesses: impl IntoIterator<Item = u32>) -> Vec<Opening> {
    let all = space.all();
    let opening = |(rank, guess)| Opening {
        guess,
        rank,
        sizes: space.parts_left(&all, guess).map(|part| part.len()).collect(),
    };
    let mut openings: Vec<Opening> = guesses.into_iter().enumerate().map(opening).collect();
    openings.sort_by_key(|opening| opening.sizes.iter().map(|size| size * size).sum::<usize>());
    openings
}

/// The best strategy from a position on, among those that start with this guess.
fn best_tree(search: &mut Search, node: Node, symmetry: &Symmetry, guess: u32) -> Result<Tree, Unsolved> {
    let space = search.solver.space;
    let symmetry = symmetry.after(space.pegs(guess));
    let mut next = BTreeMap::new();
    for (clue, part) in space.branches(node.candidates, guess) {
        let (next_guess, _) = search.best(node.child(&part), &symmetry)?;
        next.insert(
            clue.feedback().to_string(),
            best_tree(search, node.child(&part), &symmetry, next_guess)?,
        );
    }
    Ok(Tree { guess: space.spell(guess), next })
}
