//! Branch and bound over guesses. Each guess's bound is tightened in passes, from the cheapest to the exact
//! one.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::thread;

use rustc_hash::FxHashSet;

use super::bounds::class_at;
use super::cache::{Key, Known};
use super::{IMPOSSIBLE, Progress, Solver, Stop, UNLIMITED};
use crate::game::mastermind::strategy::lanes::Block;
use crate::game::mastermind::strategy::symmetry::{Symmetry, absent_colors};

/// Threads share out the guesses of sets after the first guess, if those are at least this large.
const WORTH_THREADS: usize = 40;

/// The work of splitting a set, for each of its codes and once more for the lookups.
const SPLIT_WORK: u64 = 4;
const LOOKUP_WORK: u64 = 150;

/// A position.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// In rising order.
    pub candidates: &'a [u32],
    /// The guesses that are left, or `UNLIMITED`.
    pub turns: u32,
    /// The guesses that were made.
    pub depth: usize,
}

impl Node<'_> {
    pub fn child(self, candidates: &[u32]) -> Node<'_> {
        // Trying the candidates one by one needs no more turns than there are of them, and nor does any best
        // play.
        let turns = if self.turns as usize > candidates.len() { UNLIMITED } else { self.turns - 1 };
        Node { candidates, turns, depth: self.depth + 1 }
    }

    /// The key of this position, given that of its candidates.
    fn key(self, set: Key) -> Key {
        set.wrapping_add(
            Key::from(self.turns.wrapping_add(1)).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835),
        )
    }
}

/// One of the parts into which a guess splits a set.
#[derive(Clone, Copy, Default)]
struct Part {
    start: usize,
    size: usize,
    set: Key,
    /// A lower bound.
    cost: u32,
    is_exact: bool,
    is_stepped: bool,
}

/// A guess's parts, and their codes side by side. These are kept from guess to guess, to save allocating.
#[derive(Default)]
struct Split {
    parts: Vec<Part>,
    codes: Vec<u32>,
}

/// A position whose guesses are being tried.
struct Trial<'a> {
    node: Node<'a>,
    symmetry: &'a Symmetry,
    rows: Vec<&'a [Block]>,
    /// Guesses after their bounds, the most promising first.
    guesses: Vec<(u32, u32)>,
    next: AtomicUsize,
    /// The cost to beat.
    best: AtomicU32,
    /// The least bound of the guesses that were dropped.
    least_dropped: AtomicU32,
}

/// One thread's share of a search.
pub struct Search<'a> {
    solver: &'a Solver<'a>,
    work_left: u64,
    spare: Vec<Split>,
    progress: Option<Progress>,
}

impl<'a> Search<'a> {
    pub fn new(solver: &'a Solver<'a>) -> Self {
        Self { solver, work_left: solver.options.work, spare: Vec::new(), progress: None }
    }

    /// An optimal guess and its cost. The choice does not depend on what the cache holds.
    pub fn best(&mut self, node: Node, symmetry: &Symmetry) -> Result<(u32, u32), Stop> {
        let cost = self.cost(node, symmetry, IMPOSSIBLE)?;
        if cost >= IMPOSSIBLE {
            return Err(Stop::NoStrategy);
        }
        if node.candidates.len() <= 2 {
            return Ok((node.candidates[0], cost));
        }
        let (mut trial, mut tried) = (self.trial(node, symmetry, cost + 1)?, FxHashSet::default());
        trial.guesses.sort_by_key(|&(bound, guess)| (bound, node.candidates.binary_search(&guess).is_err()));
        for &(_, guess) in &trial.guesses {
            if self.try_guess(&trial, guess, &mut tried)? == Some(cost) {
                return Ok((guess, cost));
            }
        }
        unreachable!("some guess has the set's cost")
    }

    /// The exact cost of one guess.
    pub fn cost_of(&mut self, node: Node, symmetry: &Symmetry, guess: u32) -> Result<u32, Stop> {
        let (space, mut cost) = (self.solver.space, node.candidates.len() as u32);
        let symmetry = symmetry.after(space.pegs(guess));
        for (_, part) in space.split(node.candidates, guess).iter().filter(|(class, _)| *class != space.win) {
            cost += self.cost(node.child(part), &symmetry, IMPOSSIBLE)?;
        }
        Ok(cost)
    }

    /// The exact cost if it is under `limit`, or else a lower bound that is not.
    fn cost(&mut self, node: Node, symmetry: &Symmetry, limit: u32) -> Result<u32, Stop> {
        let Solver { cache, bounds, options, .. } = self.solver;
        let size = node.candidates.len();
        let floor = bounds.floor(size, node.turns);
        if size <= 2 || floor >= limit {
            return Ok(floor);
        }
        let key = node
            .key(node.candidates.iter().fold(0, |set: Key, &code| set.wrapping_add(cache.code_key(code))));
        let known = cache.get(key).unwrap_or(Known { cost: floor, is_exact: false });
        if known.is_exact || known.cost >= limit {
            return Ok(known.cost);
        }
        let trial = self.trial(node, symmetry, limit)?;
        if options.jobs > 1 && node.depth == 1 && size >= WORTH_THREADS {
            let (solver, trial) = (self.solver, &trial);
            thread::scope(|scope| {
                // A thread that cannot be started leaves its share to the others.
                let help = || {
                    thread::Builder::new()
                        .spawn_scoped(scope, move || Search::new(solver).try_guesses(trial, known.cost))
                        .ok()
                };
                let helpers: Vec<_> = std::iter::from_fn(help).take(options.jobs - 1).collect();
                self.try_guesses(trial, known.cost)?;
                helpers.into_iter().try_for_each(|helper| {
                    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
            })?;
        } else {
            self.try_guesses(&trial, known.cost)?;
        }
        let best = trial.best.into_inner();
        let cost =
            if best < limit { best } else { trial.least_dropped.into_inner().clamp(limit, IMPOSSIBLE) };
        cache.put(key, Known { cost, is_exact: best < limit });
        Ok(cost)
    }

    fn trial<'t>(&mut self, node: Node<'t>, symmetry: &'t Symmetry, limit: u32) -> Result<Trial<'t>, Stop>
    where
        'a: 't,
    {
        let Solver { space, bounds, .. } = self.solver;
        self.spend(bounds.work(node.candidates.len()))?;
        let (rows, absent, mut guesses) =
            (bounds.rows(node.candidates), absent_colors(space, node.candidates), Vec::new());
        let least = bounds.one_step(&rows, Some((&mut guesses, limit)));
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
    fn try_guesses(&mut self, trial: &Trial, floor: u32) -> Result<(), Stop> {
        let mut tried = FxHashSet::default();
        loop {
            let (place, best) = (trial.next.fetch_add(1, Relaxed), trial.best.load(Relaxed));
            let Some(&(_, guess)) = trial.guesses.get(place).filter(|&&(bound, _)| bound.max(floor) < best)
            else {
                return Ok(());
            };
            if trial.node.depth == 0 {
                let (guess, best) =
                    (self.solver.space.spell(guess), Some(best).filter(|&best| best < IMPOSSIBLE));
                self.progress = Some(Progress {
                    guess,
                    guesses_done: place,
                    guesses: trial.guesses.len(),
                    settled: 0.0,
                    best,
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
    ) -> Result<Option<u32>, Stop> {
        self.spend(SPLIT_WORK * trial.rows.len() as u64 + LOOKUP_WORK)?;
        let mut split = self.spare.pop().unwrap_or_default();
        self.split(trial, guess, &mut split);
        let signature = split
            .parts
            .iter()
            .fold(0, |sum: Key, part| sum.wrapping_add(part.set.wrapping_mul(part.set.rotate_left(64))));
        let is_useful = split.parts[0].size < trial.rows.len() && tried.insert(signature);
        let cost = if is_useful { self.tighten(trial, guess, &mut split)? } else { None };
        self.spare.push(split);
        Ok(cost)
    }

    /// Leaves out the win, and puts the largest part first.
    fn split(&self, trial: &Trial, guess: u32, Split { parts, codes }: &mut Split) {
        let Solver { space, cache, .. } = self.solver;
        parts.clear();
        parts.resize(usize::from(space.win) + 1, Part::default());
        let classes =
            || trial.rows.iter().map(|row| usize::from(class_at(row, guess))).zip(trial.node.candidates);
        for (class, &code) in classes() {
            parts[class].size += 1;
            parts[class].set = parts[class].set.wrapping_add(cache.code_key(code));
        }
        let mut end = 0;
        for part in parts.iter_mut() {
            end += part.size;
            part.start = end;
        }
        codes.resize(end, 0);
        for (class, &code) in classes().rev() {
            parts[class].start -= 1;
            codes[parts[class].start] = code;
        }
        parts.pop();
        parts.retain(|part| part.size > 0);
        parts.sort_by_key(|part| std::cmp::Reverse(part.size));
    }

    fn tighten(
        &mut self,
        trial: &Trial,
        guess: u32,
        Split { parts, codes }: &mut Split,
    ) -> Result<Option<u32>, Stop> {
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
        for part in parts.iter_mut() {
            part.is_exact = part.size <= 2;
            slack = raise(part, bounds.floor(part.size, node_of(part).turns));
        }
        for part in parts.iter_mut().filter(|part| !part.is_exact) {
            if slack > 0
                && let Some(known) = cache.get(node_of(part).key(part.set))
            {
                (part.is_exact, part.is_stepped) = (known.is_exact, true);
                slack = raise(part, known.cost);
            }
        }
        for part in parts.iter_mut().filter(|part| !part.is_exact && !part.is_stepped) {
            if slack > 0 {
                let known = self.one_step(node_of(part))?;
                cache.put(node_of(part).key(part.set), known);
                part.is_exact = known.is_exact;
                slack = raise(part, known.cost);
            }
        }
        let (mut symmetry, mut settled) = (None, 0);
        for part in parts.iter_mut().filter(|part| !part.is_exact) {
            if slack > 0 {
                if let Some(progress) = self.progress.filter(|_| trial.node.depth == 0) {
                    (options.progress)(Progress {
                        settled: settled as f64 / trial.rows.len() as f64,
                        ..progress
                    });
                }
                let symmetry = symmetry.get_or_insert_with(|| trial.symmetry.after(space.pegs(guess)));
                slack = raise(part, self.cost(node_of(part), symmetry, (part.cost + slack).min(IMPOSSIBLE))?);
                settled += part.size;
            }
        }
        Ok((slack > 0).then_some(total))
    }

    /// Looks one guess ahead, which settles most small sets.
    fn one_step(&mut self, node: Node) -> Result<Known, Stop> {
        let Solver { space, bounds, .. } = self.solver;
        let (size, rows) = (node.candidates.len(), bounds.rows(node.candidates));
        let all_apart = 2 * size as u32 - 1;
        if size <= space.classes.len().min(64) {
            // Most small sets have a candidate that tells all the others apart.
            let parts = |row: &[Block]| {
                node.candidates
                    .iter()
                    .fold(0u64, |seen, &code| seen | 1 << (class_at(row, code) % 64))
                    .count_ones()
            };
            if rows.iter().any(|row| parts(row) as usize == size) {
                return Ok(Known { cost: all_apart, is_exact: true });
            }
        }
        self.spend(bounds.work(size))?;
        let cost = bounds.one_step(&rows, None);
        // Up to here the bound's parts have at most two codes, and so cost just what it assumes.
        let is_reached = cost <= all_apart + 1;
        Ok(match node.turns {
            2 if !is_reached => Known { cost: IMPOSSIBLE, is_exact: false },
            turns => Known { cost, is_exact: is_reached && turns > 2 },
        })
    }

    fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.work_left = self.work_left.checked_sub(work).ok_or(Stop::OutOfWork)?;
        Ok(())
    }
}
