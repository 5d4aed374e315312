//! Branch and bound: finds the cost of a position by trying each guess that might beat the best so far.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use rustc_hash::FxHashSet;

use super::cache::CostBound;
use super::guess_queue::GuessQueue;
use super::node::{IMPOSSIBLE, Node};
use super::options::Unsolved;
use super::progress::ProgressEstimator;
use super::scan::Scan;
use super::shared::Solver;
use super::split::Split;
use crate::game::deduction::kernel::{Key, Symmetry};
use crate::util::cancel::Cancel;

/// A part that the first guess leaves is searched by several threads if it has at least this many codes.
const MIN_CODES_FOR_THREADS: usize = 40;

/// The fewest candidates for which a position gets a table of its own.
const MIN_CODES_FOR_OWN_TABLE: usize = 20;

/// The work of deciding whether one guess belongs in a position's own table.
const TABLE_WORK: u64 = 40;
/// The work of handling one code of a set, or one guess of a list.
pub(super) const ITEM_WORK: u64 = 4;
/// The work of computing and looking up a set's canonical key, for each code of the set.
const CANONICAL_KEY_WORK: u64 = 8;

/// The state of one thread of a search.
pub struct Search<'a> {
    pub(super) solver: &'a Solver<'a>,
    work_left: u64,
    /// Buffers that are not in use, kept to avoid allocations.
    pub(super) spare_splits: Vec<Split>,
    /// Set only in the thread that tries the first guesses.
    pub(super) estimator: Option<ProgressEstimator<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(solver: &'a Solver<'a>) -> Self {
        Self { solver, work_left: solver.options.work, spare_splits: Vec::new(), estimator: None }
    }

    /// Returns an optimal guess and its cost. The choice of guess does not depend on what the cache holds.
    pub fn best(&mut self, node: Node, symmetry: Option<&dyn Symmetry>) -> Result<(u32, u32), Unsolved> {
        let cost = self.cost(node, symmetry, IMPOSSIBLE)?;
        if cost >= IMPOSSIBLE {
            return Err(Unsolved::NoStrategy);
        }
        if node.is_trivial() {
            return Ok((node.candidates[0], cost));
        }
        let mut queue = self.queue_guesses(node, symmetry, cost + 1)?;
        let mut tried = FxHashSet::default();
        queue.guesses.sort_by_key(|&(bound, guess)| (bound, node.candidates.binary_search(&guess).is_err()));
        for &(_, guess) in &queue.guesses {
            if self.try_guess(&queue, guess, &mut tried)? == Some(cost) {
                return Ok((guess, cost));
            }
        }
        unreachable!("some guess has the set's cost")
    }

    /// Returns the exact cost of one guess.
    pub fn cost_of(
        &mut self,
        node: Node,
        symmetry: Option<&dyn Symmetry>,
        guess: u32,
    ) -> Result<u32, Unsolved> {
        let mut cost = node.candidates.len() as u32;
        let symmetry = symmetry.map(|symmetry| symmetry.after(guess));
        for (_, part, demands) in node.parts_left(guess) {
            cost += self.cost(node.child(&part, demands), symmetry.as_deref(), IMPOSSIBLE)?;
        }
        Ok(cost)
    }

    /// Returns a position's exact cost if that is under `limit`. Otherwise returns a lower bound that is at least
    /// `limit`.
    pub(super) fn cost(
        &mut self,
        node: Node,
        symmetry: Option<&dyn Symmetry>,
        limit: u32,
    ) -> Result<u32, Unsolved> {
        let Solver { cache, bounds, narrower, .. } = self.solver;
        let floor = bounds.floor(node.candidates.len(), node.turns);
        if node.is_trivial() || floor >= limit {
            return Ok(floor);
        }
        let key = node.key(node.table.set_key(node.candidates));
        let known = cache.get(key).unwrap_or(CostBound { cost: floor, is_exact: false });
        if known.is_exact || known.cost >= limit {
            return Ok(known.cost);
        }
        // A narrow search breaks ties by the lowest guess, so symmetric sets can have different costs there.
        let canonical = if narrower.is_none() { self.canonical_key_of(node)? } else { None };
        let symmetric = canonical.and_then(|canonical| cache.get(canonical));
        let known = symmetric.filter(|symmetric| symmetric.cost >= known.cost).unwrap_or(known);
        if known.is_exact || known.cost >= limit {
            cache.put(key, known);
            return Ok(known.cost);
        }

        let found =
            self.with_own_table(node, &mut |search, node| search.try_all(node, symmetry, known.cost, limit))?;
        for key in canonical.into_iter().chain([key]) {
            cache.put(key, found);
        }
        Ok(found.cost)
    }

    /// Calls `job` with the same position, on a table of its own if that is likely to save time.
    pub(super) fn with_own_table<T>(
        &mut self,
        node: Node,
        job: &mut dyn FnMut(&mut Self, Node) -> Result<T, Unsolved>,
    ) -> Result<T, Unsolved> {
        let Node { table, candidates, demands, .. } = node;
        // A narrow search must choose the same guesses for a set however it gets there, so it keeps to the whole table.
        let may_pay = self.solver.narrower.is_none()
            && self.solver.space.shape.prunes_guesses
            && candidates.len() >= MIN_CODES_FOR_OWN_TABLE
            && !table.is_made_for(candidates.len());
        if !may_pay {
            return job(self, node);
        }
        self.spend(TABLE_WORK * table.len() as u64)?;
        let table = table.for_part(candidates, demands);
        job(self, Node { table: &table, candidates: &Vec::from_iter(0..candidates.len() as u32), ..node })
    }

    /// Tries each guess that might cost less than `limit`. The position is known to cost at least `floor`.
    fn try_all(
        &mut self,
        node: Node,
        symmetry: Option<&dyn Symmetry>,
        floor: u32,
        limit: u32,
    ) -> Result<CostBound, Unsolved> {
        let queue = self.queue_guesses(node, symmetry, limit)?;
        if self.solver.options.jobs > 1 && node.depth == 1 && node.candidates.len() >= MIN_CODES_FOR_THREADS {
            self.try_guesses_in_threads(&queue, floor)?;
        } else {
            self.try_guesses(&queue, floor)?;
        }
        let best = queue.best.into_inner();
        let cost =
            if best < limit { best } else { queue.least_dropped.into_inner().clamp(limit, IMPOSSIBLE) };
        Ok(CostBound { cost, is_exact: best < limit })
    }

    /// Runs [`Search::try_guesses`] on as many threads as there are jobs, including this thread.
    fn try_guesses_in_threads(&mut self, queue: &GuessQueue, floor: u32) -> Result<(), Unsolved> {
        let solver = self.solver;
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            for _ in 1..solver.options.jobs {
                let help = move || Search::new(solver).try_guesses(queue, floor);
                // A thread that cannot be started leaves its share to the others.
                let Ok(helper) = thread::Builder::new().spawn_scoped(scope, help) else { break };
                helpers.push(helper);
            }
            self.try_guesses(queue, floor)?;
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            }
            Ok(())
        })
    }

    /// Builds the queue of guesses that might cost less than `limit`. A full search leaves out each guess that is
    /// symmetric to a lower one, and a narrow search keeps only the most promising guesses.
    pub(super) fn queue_guesses<'t>(
        &mut self,
        node: Node<'t>,
        symmetry: Option<&'t dyn Symmetry>,
        limit: u32,
    ) -> Result<GuessQueue<'t>, Unsolved>
    where
        'a: 't,
    {
        let Solver { bounds, options, narrower, .. } = self.solver;
        if options.cancel.is_some_and(Cancel::is_cancelled) {
            return Err(Unsolved::Stopped);
        }
        self.spend(bounds.work(node))?;
        let rows = node.table.rows(node.candidates);
        let mut scan = Scan::new(node, &rows, limit);
        let least = bounds.one_step(&mut scan);
        // The guesses that are not listed cost at least the limit.
        let least_dropped =
            if scan.listed.len() == scan.legal_count() { IMPOSSIBLE } else { least.max(limit) };
        self.spend(ITEM_WORK * scan.listed.len() as u64)?;
        match narrower {
            Some(narrower) if bounds.is_small_set(rows.len()) => narrower.for_small_set(&mut scan),
            Some(narrower) => narrower.for_large_set(&mut scan),
            None => {
                if let Some(is_lowest) = symmetry.and_then(|symmetry| symmetry.lowest_test(node.candidates)) {
                    scan.listed.retain(|&(_, guess)| is_lowest(guess));
                }
                scan.listed.sort_unstable_by_key(|&(bound, guess)| u64::from(bound) << 32 | u64::from(guess));
            }
        }
        let guesses = scan.listed;
        Ok(GuessQueue {
            least_dropped: least_dropped.into(),
            ..GuessQueue::new(node, symmetry, rows, guesses, limit)
        })
    }

    /// Tries guesses from the queue until none can beat the best. The set is known to cost at least `floor`.
    fn try_guesses(&mut self, queue: &GuessQueue, floor: u32) -> Result<(), Unsolved> {
        let mut tried = FxHashSet::default();
        loop {
            let place = queue.next.fetch_add(1, Relaxed);
            let best = queue.best.load(Relaxed);
            let Some(&(bound, guess)) = queue.guesses.get(place) else { return Ok(()) };
            // Only a full search has its guesses in the order of their bounds.
            let is_rest_hopeless = bound >= best && self.solver.narrower.is_none();
            if floor >= best || is_rest_hopeless {
                return Ok(());
            }
            if let Some(estimator) = self.estimator.as_mut().filter(|_| queue.node.depth == 1) {
                estimator.start_guess(place, queue.guesses.iter().filter(|(bound, _)| *bound < best).count());
            }
            if let Some(cost) = self.try_guess(queue, guess, &mut tried)? {
                queue.best.fetch_min(cost, Relaxed);
            }
        }
    }

    /// Returns the cache key that this position shares with symmetric positions, in a game that has a symmetry.
    pub(super) fn canonical_key_of(&mut self, node: Node) -> Result<Option<Key>, Unsolved> {
        let Some(key) = self.solver.space.kernel.canonical_key(node.candidates) else { return Ok(None) };
        self.spend(CANONICAL_KEY_WORK * node.candidates.len() as u64)?;
        Ok(Some(node.key(key)))
    }

    /// Takes `work` from this thread's budget, and fails if too little is left.
    pub(super) fn spend(&mut self, work: u64) -> Result<(), Unsolved> {
        self.work_left = self.work_left.checked_sub(work).ok_or(Unsolved::OutOfWork)?;
        Ok(())
    }
}
