//! The exact search for the strategy with the fewest guesses over all secrets.
//!
//! The *cost* of a set of candidates is that total. A guess costs one for each candidate, plus the costs of
//! the parts that it leaves. The search is branch and bound: a guess is dropped only once a true lower bound
//! on its cost reaches the best cost found, so the optimum is never lost.

mod bounds;
mod cache;
mod search;

use std::collections::BTreeMap;

use bounds::Bounds;
use cache::Cache;
use search::{Node, Search};

use super::space::Space;
use super::symmetry::Symmetry;
use super::tree::{StrategyFile, Tree};
use crate::game::mastermind::{Clue, Code, Rules};
use crate::util::error::Result;

/// Every pair's feedback is kept, which takes 1 GiB at this size.
pub const MAX_CODES: u64 = 1 << 15;

/// Work is counted, not timed, so that a limit gives the same answer on every machine. This is a second's
/// worth, roughly.
pub const WORK_PER_SECOND: u64 = 600_000_000;

/// The cost of a set that cannot be finished in the turns that are left.
const IMPOSSIBLE: u32 = (1 << 22) - 1;

/// As a number of turns that are left: no limit.
const UNLIMITED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// None always wins within the turn limit.
    NoStrategy,
    OutOfWork,
}

/// Where the search is among the first guesses.
#[derive(Clone, Copy)]
pub struct Progress {
    pub guess: Code,
    pub guesses_done: usize,
    pub guesses: usize,
    /// The share of the secrets for which this guess is settled.
    pub settled: f64,
    pub best: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub opening: Option<Code>,
    pub jobs: usize,
    pub work: u64,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { opening: None, jobs: 1, work: u64::MAX, progress: &|_| {} }
    }
}

pub fn check_size(rules: &Rules) -> Result<()> {
    super::check_size(rules, "keeper solve", MAX_CODES)
}

/// The same rules give the same tree, at any number of jobs. They must have at most [`MAX_CODES`].
pub fn solve(rules: &Rules, options: &Options) -> Result<StrategyFile, Stop> {
    let space = Space::new(rules);
    let solver = Solver::new(&space, *options);
    let mut search = Search::new(&solver);
    let mut within = |turns| {
        let root = Node { candidates: &space.all(), turns, depth: 0 };
        let opening = options.opening.map(|code| space.number(&code));
        let tree = solver.tree(&mut search, root, &Symmetry::new(rules), opening)?;
        Ok(StrategyFile::new(rules, tree).expect("the search covers every secret"))
    };
    // Most limits bind nothing, and without one far more of the search is shared.
    if solver.bounds.floor(space.codes.len(), rules.max_turns() - 1) < IMPOSSIBLE {
        let best = within(UNLIMITED)?;
        if best.worst <= rules.max_turns() {
            return Ok(best);
        }
    }
    within(rules.max_turns())
}

/// What all threads of a search share.
pub(super) struct Solver<'a> {
    space: &'a Space,
    bounds: Bounds<'a>,
    cache: Cache,
    options: Options<'a>,
}

impl<'a> Solver<'a> {
    pub fn new(space: &'a Space, options: Options<'a>) -> Self {
        Self {
            space,
            bounds: Bounds::new(space),
            cache: Cache::new(space.codes.len(), options.work),
            options,
        }
    }

    pub fn analyst(&'a self) -> Analyst<'a> {
        Analyst { space: self.space, search: Search::new(self) }
    }

    fn tree(
        &self,
        search: &mut Search,
        node: Node,
        symmetry: &Symmetry,
        forced: Option<u32>,
    ) -> Result<Tree, Stop> {
        let guess = match forced {
            Some(guess) if search.cost_of(node, symmetry, guess)? >= IMPOSSIBLE => {
                return Err(Stop::NoStrategy);
            }
            Some(guess) => guess,
            None => search.best(node, symmetry)?.0,
        };
        let (code, symmetry, mut next) =
            (self.space.spell(guess), symmetry.after(self.space.pegs(guess)), BTreeMap::new());
        for (_, part) in
            self.space.split(node.candidates, guess).iter().filter(|(class, _)| *class != self.space.win)
        {
            next.insert(
                self.space.spell(part[0]).feedback(&code).to_string(),
                self.tree(search, node.child(part), &symmetry, None)?,
            );
        }
        Ok(Tree { guess: code, next })
    }
}

/// Answers the coach's questions, with no turn limit, until its work runs out.
pub(super) struct Analyst<'a> {
    space: &'a Space,
    search: Search<'a>,
}

impl Analyst<'_> {
    /// An optimal guess and its cost. `history` leaves `candidates`.
    pub fn best(&mut self, candidates: &[u32], history: &[Clue]) -> Option<(u32, u32)> {
        let node = Node { candidates, turns: UNLIMITED, depth: history.len() };
        self.search.best(node, &Symmetry::of(self.space, history)).ok()
    }

    /// The cost of a guess with optimal play after it.
    pub fn cost_of(&mut self, candidates: &[u32], history: &[Clue], guess: u32) -> Option<u32> {
        let node = Node { candidates, turns: UNLIMITED, depth: history.len() };
        self.search.cost_of(node, &Symmetry::of(self.space, history), guess).ok()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::game::mastermind::PALETTE;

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
