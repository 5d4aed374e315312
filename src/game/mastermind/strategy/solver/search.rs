//! Branch and bound over guesses. Each guess's bound is tightened in passes, from the cheapest to the exact
//! one.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::thread;

use rustc_hash::FxHashSet;

use super::bounds::{Shortlist, class_at};
use super::cache::{Key, Known};
use super::node::{IMPOSSIBLE, Node};
use super::options::{Progress, Unsolved};
use super::shared::Solver;
use super::split::{Part, Split};
use super::trial::Trial;
use crate::game::mastermind::strategy::lanes::Block;
use crate::game::mastermind::strategy::symmetry::{Symmetry, absent_colors};

/// A set that the first guess leaves is searched by several threads, if it has at least this many codes.
const WORTH_THREADS: usize = 40;

/// The work of splitting a set, for each of its codes.
const SPLIT_WORK: u64 = 4;
/// The work of looking up one guess's parts in the cache.
const LOOKUP_WORK: u64 = 150;

/// One thread's share of a search.
pub struct Search<'a> {
    solver: &'a Solver<'a>,
    work_left: u64,
    /// Splits that are not in use, kept to save allocating.
    spare: Vec<Split>,
    progress: Option<Progress>,
}

impl<'a> Search<'a> {
    pub fn new(solver: &'a Solver<'a>) -> Self {
        Self { solver, work_left: solver.options.work, spare: Vec::new(), progress: None }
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
    fn cost(&mut self, node: Node, symmetry: &Symmetry, limit: u32) -> Result<u32, Unsolved> {
        let Solver { cache, bounds, options, .. } = self.solver;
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
        let trial = self.trial(node, symmetry, limit)?;
        if options.jobs > 1 && node.depth == 1 && size >= WORTH_THREADS {
            self.try_guesses_in_threads(&trial, known.cost)?;
        } else {
            self.try_guesses(&trial, known.cost)?;
        }
        let best = trial.best.into_inner();
        let cost =
            if best < limit { best } else { trial.least_dropped.into_inner().clamp(limit, IMPOSSIBLE) };
        cache.put(key, Known { cost, is_exact: best < limit });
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
    fn trial<'t>(&mut self, node: Node<'t>, symmetry: &'t Symmetry, limit: u32) -> Result<Trial<'t>, Unsolved>
    where
        'a: 't,
    {
        let Solver { space, bounds, .. } = self.solver;
        self.spend(bounds.work(node.candidates.len()))?;
        let rows = bounds.rows(node.candidates);
        let absent = absent_colors(space, node.candidates);
        let mut guesses = Vec::new();
        let least = bounds.one_step(&rows, Some(Shortlist { guesses: &mut guesses, limit }));
        // The guesses that are not listed cost at least the limit.
        let least_dropped =
            AtomicU32::new(if guesses.len() >= space.codes.len() { IMPOSSIBLE } else { least.max(limit) });
        self.spend(SPLIT_WORK * guesses.len() as u64)?;
        let has_twins = symmetry.excludes_any(absent);
        guesses.retain(|&(_, guess)| {
            space.codes.get(guess as usize).is_some_and(|pegs| !has_twins || symmetry.is_lowest(pegs, absent))
        });
        guesses.sort_unstable();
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
            if bound.max(floor) >= best {
                return Ok(());
            }
            if trial.node.depth == 0 {
                self.progress = Some(Progress {
                    guess: self.solver.space.spell(guess),
                    guesses_done: place,
                    guesses: trial.guesses.len(),
                    settled: 0.0,
                    best: (best < IMPOSSIBLE).then_some(best),
                });
            }
            if let Some(cost) = self.try_guess(trial, guess, &mut tried)? {
                trial.best.fetch_min(cost, Relaxed);
            }
        }
    }

    /// The guess's exact cost, unless it cannot beat the best or splits the set as one in `tried` did.
    fn try_guess(
        &mut self,
        trial: &Trial,
        guess: u32,
        tried: &mut FxHashSet<Key>,
    ) -> Result<Option<u32>, Unsolved> {
        self.spend(SPLIT_WORK * trial.rows.len() as u64 + LOOKUP_WORK)?;
        let mut split = self.spare.pop().unwrap_or_default();
        split.fill(self.solver, trial, guess);
        let tells_codes_apart = split.parts[0].size < trial.rows.len();
        let is_useful = tells_codes_apart && tried.insert(split.signature());
        let cost = if is_useful { self.tighten(trial, guess, &mut split)? } else { None };
        self.spare.push(split);
        Ok(cost)
    }

    /// Raises the bounds of a guess's parts in four passes, each dearer than the one before. Returns the
    /// guess's exact cost, or `None` as soon as it cannot beat the best.
    fn tighten(
        &mut self,
        trial: &Trial,
        guess: u32,
        Split { parts, codes }: &mut Split,
    ) -> Result<Option<u32>, Unsolved> {
        let Solver { space, bounds, cache, options } = self.solver;
        let node_of = |part: &Part| trial.node.child(&codes[part.start..][..part.size]);
        let mut total = trial.rows.len() as u32;
        // Raises a part's bound, and returns how far the total is still under the best.
        let mut raise = |part: &mut Part, cost: u32| {
            total += cost.saturating_sub(part.cost);
            part.cost = part.cost.max(cost);
            let slack = trial.best.load(Relaxed).saturating_sub(total);
            if slack == 0 {
                trial.least_dropped.fetch_min(total, Relaxed);
            }
            slack
        };
        let mut slack = 0;
        // First, what the sizes alone say.
        for part in parts.iter_mut() {
            part.is_exact = part.size <= 2;
            slack = raise(part, bounds.floor(part.size, node_of(part).turns));
        }
        // Second, what the cache knows.
        for part in parts.iter_mut().filter(|part| !part.is_exact) {
            if slack > 0
                && let Some(known) = cache.get(node_of(part).key(part.set))
            {
                part.is_exact = known.is_exact;
                part.has_looked_ahead = true;
                slack = raise(part, known.cost);
            }
        }
        // Third, a look one guess ahead.
        for part in parts.iter_mut().filter(|part| !part.is_exact && !part.has_looked_ahead) {
            if slack > 0 {
                let known = self.one_step(node_of(part))?;
                cache.put(node_of(part).key(part.set), known);
                part.is_exact = known.is_exact;
                slack = raise(part, known.cost);
            }
        }
        // Last, the full search.
        let mut symmetry = None;
        let mut settled = 0;
        for part in parts.iter_mut().filter(|part| !part.is_exact) {
            if slack > 0 {
                if let Some(progress) = self.progress.filter(|_| trial.node.depth == 0) {
                    (options.progress)(Progress {
                        settled: settled as f64 / trial.rows.len() as f64,
                        ..progress
                    });
                }
                let symmetry = symmetry.get_or_insert_with(|| trial.symmetry.after(space.pegs(guess)));
                let limit = (part.cost + slack).min(IMPOSSIBLE);
                let cost = self.cost(node_of(part), symmetry, limit)?;
                slack = raise(part, cost);
                settled += part.size;
            }
        }
        Ok((slack > 0).then_some(total))
    }

    /// Looks one guess ahead, which settles most small sets.
    fn one_step(&mut self, node: Node) -> Result<Known, Unsolved> {
        let Solver { space, bounds, .. } = self.solver;
        let size = node.candidates.len();
        let rows = bounds.rows(node.candidates);
        // The cost if one candidate is guessed, and its feedback tells which of the others is the secret.
        let all_apart = 2 * size as u32 - 1;
        if size <= space.classes.len().min(64) {
            // Most small sets have a candidate that tells all the others apart.
            let count_parts = |row: &[Block]| {
                node.candidates
                    .iter()
                    .fold(0u64, |seen, &code| seen | 1 << (class_at(row, code) % 64))
                    .count_ones()
            };
            if rows.iter().any(|row| count_parts(row) as usize == size) {
                return Ok(Known { cost: all_apart, is_exact: true });
            }
        }
        self.spend(bounds.work(size))?;
        let cost = bounds.one_step(&rows, None);
        // A bound this low comes from parts of at most two codes. Those cost just what the bound assumes.
        let is_reached = cost <= all_apart + 1;
        Ok(match node.turns {
            2 if !is_reached => Known { cost: IMPOSSIBLE, is_exact: false },
            turns => Known { cost, is_exact: is_reached && turns > 2 },
        })
    }

    fn spend(&mut self, work: u64) -> Result<(), Unsolved> {
        self.work_left = self.work_left.checked_sub(work).ok_or(Unsolved::OutOfWork)?;
        Ok(())
    }
}
