//! Solves a whole game, and writes the strategy out as a tree.

use std::collections::BTreeMap;

use super::node::{IMPOSSIBLE, Node, UNLIMITED};
use super::options::{Options, Unsolved};
use super::search::Search;
use super::shared::Solver;
use crate::game::mastermind::Rules;
use crate::game::mastermind::strategy::size;
use crate::game::mastermind::strategy::space::Space;
use crate::game::mastermind::strategy::symmetry::Symmetry;
use crate::game::mastermind::strategy::tree::{StrategyFile, Tree};
use crate::util::error::Result;

/// The most codes that the solver takes. It keeps the feedback of every pair, which is 1 GiB at this size.
pub const MAX_CODES: u64 = 1 << 15;

/// Fails if the rules have more than [`MAX_CODES`].
pub fn check_size(rules: &Rules) -> Result<()> {
    size::check_size(rules, "keeper solve", MAX_CODES)
}

/// Finds an optimal strategy. The same rules give the same tree, at any number of jobs. They must have at
/// most [`MAX_CODES`].
pub fn solve(rules: &Rules, options: &Options) -> Result<StrategyFile, Unsolved> {
    let space = Space::new(rules);
    let solver = Solver::new(&space, *options);
    let mut search = Search::new(&solver);
    let mut solve_within = |turns| {
        let root = Node { candidates: &space.all(), turns, depth: 0 };
        let opening = options.opening.map(|code| space.number(&code));
        let tree = best_tree(&space, &mut search, root, &Symmetry::new(rules), opening)?;
        Ok(StrategyFile::new(rules, tree).expect("the search covers every secret"))
    };
    // The best strategy usually keeps to the turn limit anyway. So the search first ignores the limit, which
    // lets it reuse far more of its results.
    if solver.bounds.floor(space.codes.len(), rules.max_turns() - 1) < IMPOSSIBLE {
        let best = solve_within(UNLIMITED)?;
        if best.worst <= rules.max_turns() {
            return Ok(best);
        }
    }
    solve_within(rules.max_turns())
}

/// The optimal strategy from a position on. With `forced`, it is the best that starts with that guess.
fn best_tree(
    space: &Space,
    search: &mut Search,
    node: Node,
    symmetry: &Symmetry,
    forced: Option<u32>,
) -> Result<Tree, Unsolved> {
    let guess = match forced {
        Some(guess) if search.cost_of(node, symmetry, guess)? >= IMPOSSIBLE => {
            return Err(Unsolved::NoStrategy);
        }
        Some(guess) => guess,
        None => search.best(node, symmetry)?.0,
    };
    let code = space.spell(guess);
    let symmetry = symmetry.after(space.pegs(guess));
    let mut next = BTreeMap::new();
    for part in space.parts_left(node.candidates, guess) {
        let feedback = space.spell(part[0]).feedback(&code);
        let subtree = best_tree(space, search, node.child(&part), &symmetry, None)?;
        next.insert(feedback.to_string(), subtree);
    }
    Ok(Tree { guess: code, next })
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::game::mastermind::{Code, PALETTE};

    /// Tries every guess in every position.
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
                assert_eq!(
                    solved.map(|file| file.total),
                    unpruned(&codes, codes.clone(), turns, &mut known),
                    "{rules}"
                );
            }
        }
    }
}
