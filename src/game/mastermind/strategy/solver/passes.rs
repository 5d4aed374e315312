//! Judges one guess. The bounds of its parts are raised in passes, each dearer than the one before, and it is dropped as
//! soon as their sum shows that it cannot beat the best.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::bounds::class_at;
use super::cache::{Key, Known};
use super::node::{IMPOSSIBLE, Node};
use super::options::Unsolved;
use super::search::{ITEM_WORK, Search};
use super::shared::Solver;
use super::split::{Part, Split};
use super::trial::Trial;
use crate::game::mastermind::strategy::lanes::Block;

/// The work of looking up one guess's parts in the cache.
const LOOKUP_WORK: u64 = 150;

/// With fewer codes to guess, a look ahead is quicker than finding out whether a mirror image has had one.
const WORTH_SHAPES: usize = 1000;

/// The least that a guess can cost, by all that is known of its parts.
struct Total<'a> {
    trial: &'a Trial<'a>,
    cost: u32,
    /// How far that is under the best. At nothing, the guess is dropped.
    slack: u32,
}

impl Total<'_> {
    /// Takes note that a part costs at least this.
    #[inline]
    fn raise(&mut self, part: &mut Part, cost: u32) {
        self.cost += cost.saturating_sub(part.cost);
        part.cost = part.cost.max(cost);
        self.slack = self.trial.best.load(Relaxed).saturating_sub(self.cost);
        if self.slack == 0 {
            self.trial.least_dropped.fetch_min(self.cost, Relaxed);
        }
    }
}

impl Search<'_> {
    /// The guess's exact cost, unless it cannot beat the best or splits the set as one in `tried` did.
    pub(super) fn try_guess(
        &mut self,
        trial: &Trial,
        guess: u32,
        tried: &mut FxHashSet<Key>,
    ) -> Result<Option<u32>, Unsolved> {
        self.spend(ITEM_WORK * trial.rows.len() as u64 + LOOKUP_WORK)?;
        let mut split = self.spare.pop().unwrap_or_default();
        split.fill(self.solver, trial, guess);
        let tells_codes_apart = split.parts.iter().all(|part| part.size < trial.rows.len());
        let mut total = Total { trial, cost: trial.rows.len() as u32, slack: 0 };
        if tells_codes_apart && tried.insert(split.signature()) {
            self.bound_parts(&mut total, &mut split)?;
            self.search_parts(&mut total, &mut split, guess)?;
        }
        self.spare.push(split);
        Ok((total.slack > 0).then_some(total.cost))
    }

    /// The three cheap passes. Small parts go first, as they gain most for their work.
    fn bound_parts(&mut self, total: &mut Total, Split { parts, codes }: &mut Split) -> Result<(), Unsolved> {
        let Solver { bounds, cache, .. } = self.solver;
        let parent = total.trial.node;
        let node_of = |part: &Part| parent.child(part.among(codes));
        // First, what the sizes alone say.
        for part in parts.iter_mut() {
            part.is_exact = part.size <= 2;
            total.raise(part, bounds.floor(part.size, node_of(part).turns));
        }
        // Second, what the cache knows.
        for part in parts.iter_mut().filter(|part| !part.is_exact) {
            if total.slack > 0
                && let Some(known) = cache.get(node_of(part).key(part.set))
            {
                part.is_exact = known.is_exact;
                part.has_looked_ahead = true;
                total.raise(part, known.cost);
            }
        }
        // Third, a look one guess ahead.
        for part in parts.iter_mut().filter(|part| !part.is_exact && !part.has_looked_ahead) {
            if total.slack > 0 {
                let known = self.one_step(node_of(part))?;
                cache.put(node_of(part).key(part.set), known);
                part.is_exact = known.is_exact;
                total.raise(part, known.cost);
            }
        }
        Ok(())
    }

    /// The last pass: searches the parts until all are exact, or the guess is dropped.
    ///
    /// Showing that a set costs at least some limit is far quicker the further that is below its true cost. So each part
    /// is asked to use up only its share of the slack, by size. What one cannot use falls to the others.
    fn search_parts(
        &mut self,
        total: &mut Total,
        Split { parts, codes }: &mut Split,
        guess: u32,
    ) -> Result<(), Unsolved> {
        let trial = total.trial;
        let mut symmetry = None;
        for boldness in 1.. {
            let mut codes_left: usize =
                parts.iter().filter(|part| !part.is_exact).map(|part| part.size).sum();
            if codes_left == 0 {
                break;
            }
            for part in parts.iter_mut().filter(|part| !part.is_exact) {
                if total.slack == 0 {
                    return Ok(());
                }
                if let Some(gauge) = self.gauge.as_mut().filter(|_| trial.node.depth == 0) {
                    gauge.reach_part(part.size);
                }
                let slack = u64::from(total.slack);
                let share = (slack * boldness * part.size as u64).div_ceil(codes_left as u64).min(slack);
                let limit = (part.cost + share as u32).min(IMPOSSIBLE);
                codes_left -= part.size;

                let symmetry =
                    symmetry.get_or_insert_with(|| trial.symmetry.after(self.solver.space.pegs(guess)));
                let cost = self.cost(trial.node.child(part.among(codes)), symmetry, limit)?;
                part.is_exact = cost < limit;
                total.raise(part, cost);
            }
        }
        Ok(())
    }

    /// Looks one guess ahead, which settles most small sets.
    fn one_step(&mut self, node: Node) -> Result<Known, Unsolved> {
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
                    return Ok(Known { cost: all_apart, is_exact: true });
                }
            }
            // With more classes than bits, two of them may have been taken for one.
            if most_parts + 1 == size && node.turns > 2 && space.win < 64 {
                return Ok(Known { cost: all_apart + 1, is_exact: true });
            }
        }
        // What one step shows holds for every set of this shape. In a narrow search, nothing else is kept by shape.
        let shape = if space.codes.len() >= WORTH_SHAPES { Some(self.shape_of(node)?) } else { None };
        if let Some(known) = shape.and_then(|shape| cache.get(shape)) {
            return Ok(known);
        }
        self.spend(bounds.work(size))?;
        let cost = bounds.one_step(&rows, None);
        // A bound this low comes from parts of at most two codes. Those cost just what the bound assumes.
        let is_reached = cost <= all_apart + 1;
        let known = match node.turns {
            2 if !is_reached => Known { cost: IMPOSSIBLE, is_exact: false },
            turns => Known { cost, is_exact: is_reached && turns > 2 },
        };
        if let Some(shape) = shape {
            cache.put(shape, known);
        }
        Ok(known)
    }
}
