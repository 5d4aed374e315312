//! Evaluates one guess. The lower bounds of its parts are raised in passes, each more expensive than the last. The
//! guess is dropped as soon as the sum of those bounds shows that it cannot beat the best guess so far.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::bounds::class_at;
use super::cache::{CostBound, Key};
use super::guess_queue::GuessQueue;
use super::node::{IMPOSSIBLE, Node};
use super::options::Unsolved;
use super::search::{ITEM_WORK, Search};
use super::shared::Solver;
use super::split::{Part, Split};
use crate::game::mastermind::strategy::lanes::Block;

/// The work of looking up one guess's parts in the cache.
const LOOKUP_WORK: u64 = 150;

/// The fewest codes that the rules must have for look-aheads to be cached by canonical key. With fewer codes, the
/// look-ahead is quicker than computing that key.
const MIN_CODES_FOR_CANONICAL_KEYS: usize = 1000;

/// A lower bound on the cost of a guess, from all that is known about its parts.
struct GuessBound<'a> {
    queue: &'a GuessQueue<'a>,
    cost: u32,
    /// How far `cost` is below the best cost so far. At zero, the guess is dropped.
    slack: u32,
}

impl GuessBound<'_> {
    /// Raises a part's lower bound to `cost`, if that is higher, and updates the guess's bound and slack.
    #[inline]
    fn raise(&mut self, part: &mut Part, cost: u32) {
        self.cost += cost.saturating_sub(part.cost);
        part.cost = part.cost.max(cost);
        self.slack = self.queue.best.load(Relaxed).saturating_sub(self.cost);
        if self.slack == 0 {
            self.queue.least_dropped.fetch_min(self.cost, Relaxed);
        }
    }
}

impl Search<'_> {
    /// Returns the exact cost of a guess. Returns `None` if the guess cannot beat the best so far, reveals nothing, or
    /// splits the set in the same way as a guess in `tried`.
    pub(super) fn try_guess(
        &mut self,
        queue: &GuessQueue,
        guess: u32,
        tried: &mut FxHashSet<Key>,
    ) -> Result<Option<u32>, Unsolved> {
        self.spend(ITEM_WORK * queue.rows.len() as u64 + LOOKUP_WORK)?;
        let mut split = self.spare_splits.pop().unwrap_or_default();
        split.fill(self.solver, queue, guess);
        let tells_codes_apart = split.parts.iter().all(|part| part.size < queue.rows.len());
        let mut total = GuessBound { queue, cost: queue.rows.len() as u32, slack: 0 };
        if tells_codes_apart && tried.insert(split.signature()) {
            self.bound_parts(&mut total, &mut split)?;
            self.search_parts(&mut total, &mut split, guess)?;
        }
        self.spare_splits.push(split);
        Ok((total.slack > 0).then_some(total.cost))
    }

    /// Runs the three cheap passes. Small parts go first, since they raise the bound most for their work.
    fn bound_parts(
        &mut self,
        total: &mut GuessBound,
        Split { parts, codes }: &mut Split,
    ) -> Result<(), Unsolved> {
        let Solver { bounds, cache, .. } = self.solver;
        let parent = total.queue.node;
        let node_of = |part: &Part| parent.child(part.codes_in(codes));
        // First pass: the bounds from the parts' sizes alone.
        for part in parts.iter_mut() {
            part.is_exact = part.size <= 2;
            total.raise(part, bounds.floor(part.size, node_of(part).turns));
        }
        // Second pass: the bounds in the cache.
        for part in parts.iter_mut().filter(|part| !part.is_exact) {
            if total.slack > 0
                && let Some(known) = cache.get(node_of(part).key(part.set_key))
            {
                part.is_exact = known.is_exact;
                part.has_looked_ahead = true;
                total.raise(part, known.cost);
            }
        }
        // Third pass: the bounds from looking one guess ahead.
        for part in parts.iter_mut().filter(|part| !part.is_exact && !part.has_looked_ahead) {
            if total.slack > 0 {
                let known = self.look_ahead(node_of(part))?;
                cache.put(node_of(part).key(part.set_key), known);
                part.is_exact = known.is_exact;
                total.raise(part, known.cost);
            }
        }
        Ok(())
    }

    /// Runs the last pass, which searches the parts until all are exact or the guess is dropped.
    ///
    /// Proving that a set costs at least some limit is much quicker when the limit is far below the true cost. So each
    /// part is searched only up to its share of the slack, in proportion to its size. Slack that one part leaves unused
    /// goes to the others, and the shares grow with each round.
    fn search_parts(
        &mut self,
        total: &mut GuessBound,
        Split { parts, codes }: &mut Split,
        guess: u32,
    ) -> Result<(), Unsolved> {
        let queue = total.queue;
        let mut symmetry = None;
        for round in 1.. {
            let mut codes_left: usize =
                parts.iter().filter(|part| !part.is_exact).map(|part| part.size).sum();
            if codes_left == 0 {
                break;
            }
            for part in parts.iter_mut().filter(|part| !part.is_exact) {
                if total.slack == 0 {
                    return Ok(());
                }
                if let Some(estimator) = self.estimator.as_mut().filter(|_| queue.node.depth == 0) {
                    estimator.start_part(part.size);
                }
                let slack = u64::from(total.slack);
                let share = (slack * round * part.size as u64).div_ceil(codes_left as u64).min(slack);
                let limit = (part.cost + share as u32).min(IMPOSSIBLE);
                codes_left -= part.size;

                let symmetry =
                    symmetry.get_or_insert_with(|| queue.symmetry.after(self.solver.space.pegs(guess)));
                let cost = self.cost(queue.node.child(part.codes_in(codes)), symmetry, limit)?;
                part.is_exact = cost < limit;
                total.raise(part, cost);
            }
        }
        Ok(())
    }

    /// Bounds a set's cost by looking one guess ahead. For most small sets the bound is exact.
    fn look_ahead(&mut self, node: Node) -> Result<CostBound, Unsolved> {
        let Solver { space, bounds, cache, .. } = self.solver;
        let size = node.candidates.len();
        let rows = bounds.rows(node.candidates);
        // The cost if one candidate is guessed, and its feedback tells which of the others is the secret.
        let all_apart = 2 * size as u32 - 1;
        if size <= space.classes.len().min(64) {
            // Most small sets have a candidate that tells all the others apart, or all but two.
            let count_parts = |row: &[Block]| {
                let classes = node.candidates.iter().map(|&code| class_at(row, code) % 64);
                classes.fold(0u64, |seen, class| seen | 1 << class).count_ones() as usize
            };
            let mut most_parts = 0;
            for row in &rows {
                most_parts = most_parts.max(count_parts(row));
                if most_parts == size {
                    return Ok(CostBound { cost: all_apart, is_exact: true });
                }
            }
            // With more than 64 classes, two classes may share a bit, which makes the count too low.
            if most_parts + 1 == size && node.turns > 2 && space.win < 64 {
                return Ok(CostBound { cost: all_apart + 1, is_exact: true });
            }
        }
        // The bound holds for every symmetric set. In a narrow search, nothing else is cached by canonical key.
        let canonical = if space.codes.len() >= MIN_CODES_FOR_CANONICAL_KEYS {
            Some(self.canonical_key_of(node)?)
        } else {
            None
        };
        if let Some(known) = canonical.and_then(|canonical| cache.get(canonical)) {
            return Ok(known);
        }
        self.spend(bounds.work(size))?;
        let cost = bounds.one_step(&rows, None);
        // A bound this low comes from parts of at most two codes, which cost exactly what the bound assumes.
        let is_reached = cost <= all_apart + 1;
        let known = match node.turns {
            2 if !is_reached => CostBound { cost: IMPOSSIBLE, is_exact: false },
            turns => CostBound { cost, is_exact: is_reached && turns > 2 },
        };
        if let Some(canonical) = canonical {
            cache.put(canonical, known);
        }
        Ok(known)
    }
}
