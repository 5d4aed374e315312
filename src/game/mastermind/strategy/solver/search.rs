//! Branch and bound: finds a position's cost by trying those of its guesses that might beat the best so far.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::thread;

use rustc_hash::FxHashSet;

use super::bounds::Shortlist;
use super::cache::{Key, Known};
use super::gauge::Gauge;
use super::node::{IMPOSSIBLE, Node};
use super::options::Unsolved;
use super::shape::shape_key;
use super::shared::Solver;
use super::split::Split;
use super::trial::Trial;
use crate::game::mastermind::strategy::symmetry::{Symmetry, absent_colors};
use crate::util::cancel::Cancel;

/// A set that the first guess leaves is searched by several threads, if it has at least this many codes.
const WORTH_THREADS: usize = 40;

/// The work of handling one code of a set, or one guess of a list.
pub(super) const ITEM_WORK: u64 = 4;
/// The work of finding a set's shape, and of looking that up, for each of its codes.
const SHAPE_WORK: u64 = 8;

/// One thread's share of a search.
pub struct Search<'a> {
    pub(super) solver: &'a Solver<'a>,
    work_left: u64,
    /// Splits that are not in use, kept to save allocating.
    pub(super) spare: Vec<Split>,
    /// Only in the thread that tries the first guesses.
    pub(super) gauge: Option<Gauge<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(solver: &'a Solver<'a>) -> Self {
        Self { solver, work_left: solver.options.work, spare: Vec::new(), gauge: None }
    }

    /// An optimal guess and its cost. The choice does not depend on what the cache holds.
    pub fn best(&mut self, node: Node, symmetry: &Symmetry) -> Result<(u32, u32), Unsolved> {
        let cost = self.cost(node, symmetry, IMPOSSIBLE)?;
        if cost >= IMPOSSIBLE {
            return Err(Unsolved::NoStrategy);
        }
        if node.candidates.len() <= 2 {
            return Ok((node.candidates[0], cost));
        }
        let mut trial = self.trial(node, symmetry, cost + 1)?;
        let mut tried = FxHashSet::default();
        trial.guesses.sort_by_key(|&(bound, guess)| (bound, node.candidates.binary_search(&guess).is_err()));
        for &(_, guess) in &trial.guesses {
            if self.try_guess(&trial, guess, &mut tried)? == Some(cost) {
                return Ok((guess, cost));
            }
        }
        unreachable!("some guess has the set's cost")
    }

    /// The exact cost of one guess.
    pub fn cost_of(&mut self, node: Node, symmetry: &Symmetry, guess: u32) -> Result<u32, Unsolved> {
        let space = self.solver.space;
        let mut cost = node.candidates.len() as u32;
        let symmetry = symmetry.after(space.pegs(guess));
        for part in space.parts_left(node.candidates, guess) {
            cost += self.cost(node.child(&part), &symmetry, IMPOSSIBLE)?;
        }
        Ok(cost)
    }

    /// A position's exact cost if that is under `limit`. Otherwise a lower bound, which is at least `limit`.
    pub(super) fn cost(&mut self, node: Node, symmetry: &Symmetry, limit: u32) -> Result<u32, Unsolved> {
        let Solver { cache, bounds, options, narrower, .. } = self.solver;
        let size = node.candidates.len();
        let floor = bounds.floor(size, node.turns);
        if size <= 2 || floor >= limit {
            return Ok(floor);
        }
        let key = node.key(cache.set_key(node.candidates));
        let known = cache.get(key).unwrap_or(Known { cost: floor, is_exact: false });
        if known.is_exact || known.cost >= limit {
            return Ok(known.cost);
        }
        // A narrow search takes the lowest of equal guesses, so there a set's mirror image may have another cost.
        let shape = if narrower.is_none() { Some(self.shape_of(node)?) } else { None };
        let alike = shape.and_then(|shape| cache.get(shape));
        let known = alike.filter(|alike| alike.cost >= known.cost).unwrap_or(known);
        if known.is_exact || known.cost >= limit {
            cache.put(key, known);
            return Ok(known.cost);
        }

        let trial = self.trial(node, symmetry, limit)?;
        if options.jobs > 1 && node.depth == 1 && size >= WORTH_THREADS {
            self.try_guesses_in_threads(&trial, known.cost)?;
        } else {
            self.try_guesses(&trial, known.cost)?;
        }
        let best = trial.best.into_inner();
        let cost =
            if best < limit { best } else { trial.least_dropped.into_inner().clamp(limit, IMPOSSIBLE) };
        for key in shape.into_iter().chain([key]) {
            cache.put(key, Known { cost, is_exact: best < limit });
        }
        Ok(cost)
    }

    /// Does what [`Search::try_guesses`] does, with a helper thread for each further job.
    fn try_guesses_in_threads(&mut self, trial: &Trial, floor: u32) -> Result<(), Unsolved> {
        let solver = self.solver;
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            for _ in 1..solver.options.jobs {
                let help = move || Search::new(solver).try_guesses(trial, floor);
                // A thread that cannot be started leaves its share to the others.
                let Ok(helper) = thread::Builder::new().spawn_scoped(scope, help) else { break };
                helpers.push(helper);
            }
            self.try_guesses(trial, floor)?;
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            }
            Ok(())
        })
    }

    /// Lists the guesses that might cost less than `limit`, leaving out those that mirror a lower one.
    pub(super) fn trial<'t>(
        &mut self,
        node: Node<'t>,
        symmetry: &'t Symmetry,
        limit: u32,
    ) -> Result<Trial<'t>, Unsolved>
    where
        'a: 't,
    {
        let Solver { space, bounds, options, narrower, .. } = self.solver;
        if options.cancel.is_some_and(Cancel::is_cancelled) {
            return Err(Unsolved::Stopped);
        }
        self.spend(bounds.work(node.candidates.len()))?;
        let rows = bounds.rows(node.candidates);
        let mut guesses = Vec::new();
        let least = bounds.one_step(&rows, Some(Shortlist { guesses: &mut guesses, limit }));
        // The guesses that are not listed cost at least the limit.
        let least_dropped =
            AtomicU32::new(if guesses.len() >= space.codes.len() { IMPOSSIBLE } else { least.max(limit) });
        self.spend(ITEM_WORK * guesses.len() as u64)?;
        guesses.retain(|&(_, guess)| (guess as usize) < space.codes.len());
        match narrower {
            Some(narrower) if bounds.is_counted(rows.len()) => narrower.for_small_set(&rows, &mut guesses),
            Some(narrower) => narrower.for_large_set(&rows, &mut guesses),
            None => {
                let absent = absent_colors(space, node.candidates);
                if symmetry.excludes_any(absent) {
                    guesses.retain(|&(_, guess)| symmetry.is_lowest(space.pegs(guess), absent));
                }
                guesses.sort_unstable_by_key(|&(bound, guess)| u64::from(bound) << 32 | u64::from(guess));
            }
        }
        Ok(Trial {
            node,
            symmetry,
            rows,
            guesses,
            next: AtomicUsize::new(0),
            best: AtomicU32::new(limit),
            least_dropped,
        })
    }

    /// Takes guesses from the trial until none can win. The set is known to cost at least `floor`.
    fn try_guesses(&mut self, trial: &Trial, floor: u32) -> Result<(), Unsolved> {
        let mut tried = FxHashSet::default();
        loop {
            let place = trial.next.fetch_add(1, Relaxed);
            let best = trial.best.load(Relaxed);
            let Some(&(bound, guess)) = trial.guesses.get(place) else { return Ok(()) };
            // Only a full search has its guesses in the order of their bounds.
            let is_rest_hopeless = bound >= best && self.solver.narrower.is_none();
            if floor >= best || is_rest_hopeless {
                return Ok(());
            }
            if let Some(gauge) = self.gauge.as_mut().filter(|_| trial.node.depth == 1) {
                gauge.reach_guess(place, trial.guesses.iter().filter(|(bound, _)| *bound < best).count());
            }
            if let Some(cost) = self.try_guess(trial, guess, &mut tried)? {
                trial.best.fetch_min(cost, Relaxed);
            }
        }
    }

    /// The key that this position shares with its mirror images.
    pub(super) fn shape_of(&mut self, node: Node) -> Result<Key, Unsolved> {
        self.spend(SHAPE_WORK * node.candidates.len() as u64)?;
        Ok(node.key(shape_key(self.solver.space, node.candidates)))
    }

    pub(super) fn spend(&mut self, work: u64) -> Result<(), Unsolved> {
        self.work_left = self.work_left.checked_sub(work).ok_or(Unsolved::OutOfWork)?;
        Ok(())
    }
}
