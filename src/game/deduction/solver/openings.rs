//! Tries the first guesses of a game one by one, and writes the best strategy out as a tree.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::guess_queue::GuessQueue;
use super::node::{IMPOSSIBLE, Node};
use super::options::{Progress, Unsolved};
use super::progress::ProgressEstimator;
use super::search::{ITEM_WORK, Search};
use super::shared::Solver;
use crate::game::deduction::kernel::{NO_DEMANDS, Symmetry};
use crate::game::deduction::plan::Plan;
use crate::game::deduction::space::Space;
use crate::game::deduction::tree::Tree;

/// A first guess that is worth trying.
struct Opening {
    guess: u32,
    /// Breaks ties. Of two openings with the same total, the one with the lower rank wins, whichever was tried first.
    rank: usize,
    /// The sizes of the parts that the guess leaves.
    sizes: Vec<usize>,
}

/// Tries each first guess, and passes every new best strategy to `keep`, which returns whether it kept the strategy. A
/// strategy counts only if it wins within `turns` and its total is at most `to_match`.
pub fn try_all(
    search: &mut Search,
    turns: u32,
    to_match: Option<u32>,
    mut keep: impl FnMut(Plan) -> bool,
) -> Result<(), Unsolved> {
    let Solver { space, table, options, narrower, .. } = search.solver;
    let root = Node { table, candidates: &space.shape.secrets, demands: NO_DEMANDS, turns, depth: 0 };
    let symmetry = space.kernel.symmetry();
    let symmetry = symmetry.as_deref();
    let queue = match options.opening {
        Some(code) => {
            let guesses = vec![(0, space.number(&code))];
            GuessQueue::new(root, symmetry, table.rows(root.candidates), guesses, IMPOSSIBLE)
        }
        None => search.queue_guesses(root, symmetry, IMPOSSIBLE)?,
    };
    search.spend(ITEM_WORK * (queue.guesses.len() * root.candidates.len()) as u64)?;
    let openings = most_promising_first(space, queue.guesses.iter().map(|&(_, guess)| guess));

    let mut kept_total = to_match;
    let mut best_total = to_match.unwrap_or(IMPOSSIBLE - 1);
    let mut best_rank = usize::MAX;
    for (place, Opening { guess, rank, sizes }) in openings.iter().enumerate() {
        let progress = Progress {
            guess: space.code_at(*guess),
            done: 0.0,
            best: kept_total,
            breadth: narrower.as_ref().map(|narrower| narrower.breadth),
        };
        search.estimator =
            Some(ProgressEstimator::new(options.progress, progress, sizes, place, openings.len()));
        queue.best.store(best_total + u32::from(*rank < best_rank), Relaxed);
        let Some(total) = search.try_guess(&queue, *guess, &mut FxHashSet::default())? else { continue };
        best_total = total;
        best_rank = *rank;

        search.estimator = None;
        let tree = best_tree(search, root, symmetry, *guess)?;
        if keep(Plan::new(space.puzzle.clone(), tree).expect("the search covers every secret")) {
            kept_total = Some(total);
        }
    }
    Ok(())
}

/// Sorts first guesses by the mean number of codes that they leave. A good total is then found early, and the later
/// guesses only have to be shown to be worse.
fn most_promising_first(space: &Space, guesses: impl IntoIterator<Item = u32>) -> Vec<Opening> {
    let opening = |(rank, guess)| Opening {
        guess,
        rank,
        sizes: space.parts_left(&space.shape.secrets, guess).iter().map(|(_, part)| part.len()).collect(),
    };
    let mut openings: Vec<Opening> = guesses.into_iter().enumerate().map(opening).collect();
    openings.sort_by_key(|opening| opening.sizes.iter().map(|size| size * size).sum::<usize>());
    openings
}

/// Builds the best strategy that starts with `guess` in this position.
fn best_tree(
    search: &mut Search,
    node: Node,
    symmetry: Option<&dyn Symmetry>,
    guess: u32,
) -> Result<Tree, Unsolved> {
    let space = search.solver.space;
    let symmetry = symmetry.map(|before| before.after(guess));
    let mut tree = Tree::leaf(space.code_at(node.table.number(guess)));
    for (class, part, demands) in node.parts_left(guess) {
        let subtree = search.with_own_table(node.child(&part, demands), &mut |search, child| {
            let (next_guess, _) = search.best(child, symmetry.as_deref())?;
            best_tree(search, child, symmetry.as_deref(), next_guess)
        })?;
        tree.next.insert(space.puzzle.feedback_text(class), subtree);
    }
    Ok(tree)
}
