//! Evaluates one guess. The lower bounds of its parts are raised in passes, each more expensive than the last. The
//! guess is dropped as soon as the sum of those bounds shows that it cannot beat the best guess so far.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::cache::CostBound;
use super::guess_queue::GuessQueue;
use super::node::{IMPOSSIBLE, Node};
use super::options::Unsolved;
use super::scan::Scan;
use super::search::{ITEM_WORK, Search};
use super::shared::Solver;
use super::split::{Part, Split};
use crate::game::deduction::kernel::Key;
use crate::game::deduction::lanes::{Block, LANES};
use crate::game::deduction::space::Space;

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
        self.add(cost.saturating_sub(part.cost));
        part.cost = part.cost.max(cost);
    }

    /// Raises the guess's bound, and updates its slack.
    #[inline]
    fn add(&mut self, cost: u32) {
        self.cost = self.cost.saturating_add(cost);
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
        let mut split = self.spare_splits.pop().unwrap_or_else(|| Split::new(self.solver.space.shape.win));
        split.fill(queue, guess);
        let tells_codes_apart = split.parts.iter().all(|part| (part.size as usize) < queue.rows.len());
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
        Split { parts, codes, tiny_parts, .. }: &mut Split,
    ) -> Result<(), Unsolved> {
        let Solver { bounds, cache, .. } = self.solver;
        let parent = total.queue.node;
        let node_of = |part: &Part| part.node(parent, codes);
        // First pass: the bounds from the parts' sizes alone.
        let turns = parent.turns - 1;
        let [singles, pairs] = *tiny_parts;
        total.add(singles.saturating_mul(bounds.floor(1, turns)));
        total.add(pairs.saturating_mul(bounds.floor(2, turns)));
        for part in parts.iter_mut() {
            part.is_exact = turns <= 1;
            total.raise(part, bounds.floor(part.size as usize, turns));
        }
        // Second pass: the bounds in the cache.
        parts.iter().for_each(|part| cache.warm(part.key));
        for part in parts.iter_mut().filter(|part| !part.is_exact) {
            if total.slack > 0
                && let Some(known) = cache.get(part.key)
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
                cache.put(part.key, known);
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
        Split { parts, codes, .. }: &mut Split,
        guess: u32,
    ) -> Result<(), Unsolved> {
        let queue = total.queue;
        let mut symmetry = None;
        for round in 1.. {
            let mut codes_left: u32 = parts.iter().filter(|part| !part.is_exact).map(|part| part.size).sum();
            if codes_left == 0 {
                break;
            }
            for part in parts.iter_mut().filter(|part| !part.is_exact) {
                if total.slack == 0 {
                    return Ok(());
                }
                if let Some(estimator) = self.estimator.as_mut().filter(|_| queue.node.depth == 0) {
                    estimator.start_part(part.size as usize);
                }
                let slack = u64::from(total.slack);
                let share = (slack * round * u64::from(part.size)).div_ceil(codes_left.into()).min(slack);
                let limit = (part.cost + share as u32).min(IMPOSSIBLE);
                codes_left -= part.size;

                let symmetry =
                    symmetry.get_or_insert_with(|| queue.symmetry.map(|before| before.after(guess)));
                let cost = self.cost(part.node(queue.node, codes), symmetry.as_deref(), limit)?;
                part.is_exact = cost < limit;
                total.raise(part, cost);
            }
        }
        Ok(())
    }

    /// Bounds a set's cost by looking one guess ahead. For most small sets the bound is exact.
    fn look_ahead(&mut self, node: Node) -> Result<CostBound, Unsolved> {
        let Solver { space, bounds, cache, options, .. } = self.solver;
        let size = node.candidates.len();
        let rows = node.table.rows(node.candidates);
        // The cost if one candidate is guessed, and its feedback tells which of the others is the secret.
        let all_apart = 2 * size as u32 - 1;
        if let Some(cost) = cost_if_easy(space, node, &rows) {
            return Ok(CostBound { cost, is_exact: true });
        }
        // The bound holds for every symmetric set. In a narrow search, nothing else is cached by canonical key.
        let canonical = if space.shape.codes >= MIN_CODES_FOR_CANONICAL_KEYS {
            self.canonical_key_of(node)?
        } else {
            None
        };
        if let Some(known) = canonical.and_then(|canonical| cache.get(canonical)) {
            return Ok(known);
        }
        self.spend(bounds.work(node))?;
        let cost = bounds.one_step(&mut Scan::new(node, &rows, 0));
        // A bound this low comes from parts of at most two codes, which cost exactly what the bound assumes.
        let is_reached = cost <= all_apart + 1;
        let known = match node.turns {
            // In the last turn each part finds one code and loses the others, which is just what the bound assumes.
            2 if options.may_lose => CostBound { cost, is_exact: true },
            2 if !is_reached => CostBound { cost: IMPOSSIBLE, is_exact: false },
            turns => CostBound { cost, is_exact: is_reached && turns > 2 },
        };
        if let Some(canonical) = canonical {
            cache.put(canonical, known);
        }
        Ok(known)
    }
}

/// Returns the cost of a set if one of its candidates tells all the others apart, or all but two. Most small sets have
/// such a candidate. With many classes this test would be slower than the scan that it saves.
#[inline]
fn cost_if_easy(space: &Space, node: Node, rows: &[&[Block]]) -> Option<u32> {
    let size = node.candidates.len();
    if size > space.shape.few_classes.as_ref()?.len().min(64) {
        return None;
    }
    let all_apart = 2 * size as u32 - 1;
    let mut most_parts = 0;
    for &guess in node.candidates {
        let (group, lane) = (guess as usize / LANES, guess as usize % LANES);
        let seen = rows.iter().fold(0u64, |seen, row| seen | 1 << (row[group].0[lane] % 64));
        most_parts = most_parts.max(seen.count_ones() as usize);
        if most_parts == size {
            return Some(all_apart);
        }
    }
    // With more than 64 classes, two classes may share a bit, which makes the count too low.
    (most_parts + 1 == size && node.turns > 2 && space.shape.win < 64).then_some(all_apart + 1)
}
