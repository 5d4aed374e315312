//! Reviews Mastermind guesses: what each one found out, and what it cost against the best play.

use serde::Serialize;

use super::measure::{Cost, Measure};
use super::solver::{self, Analyst, Options, Solver};
use super::space::{self, Space};
use super::{fitting, greedy, optimal};
use crate::game::mastermind::{Clue, Code, Rules};

/// The work that the exact search may do in one review.
const WORK: u64 = 3 * solver::WORK_PER_SECOND;
/// A position with more candidates is not solved within that work.
const MAX_EXACT: usize = 2500;
/// Pairs of a guess and a candidate that the heuristic scores in about a second.
const MAX_HEURISTIC_PAIRS: usize = 1 << 34;
const MAX_EXAMPLES: usize = 12;

/// The guess that the coach recommends in a position.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct BestGuess {
    pub guess: Code,
    /// Whether the guess is proven best. If not, it leaves the fewest codes on average.
    pub is_exact: bool,
    /// Guesses still to come on average, this one included. Known if the guess is proven.
    pub expected_guesses: Option<f64>,
    /// The codes that it leaves on average.
    pub expected_left: f64,
}

/// What the coach says about one turn.
#[derive(Debug, Serialize)]
pub struct Remark {
    #[serde(flatten)]
    pub clue: Clue,
    /// The codes that were possible before and after, unless the rules have too many to count.
    pub before: Option<usize>,
    pub after: Option<usize>,
    /// The earlier turns, from 1, whose feedback had ruled this guess out.
    pub contradicts: Vec<usize>,
    /// A guess that is proved best: this one, if none is better.
    pub best: Option<BestGuess>,
    /// The guesses that this one cost on average, against optimal play, if that is proved.
    pub given_away: Option<f64>,
    /// The codes that this guess leaves on average.
    pub expected_left: Option<f64>,
}

/// What the coach says about a game so far: a remark for each turn, and what is left.
#[derive(Debug, Serialize)]
pub struct Review {
    pub turns: Vec<Remark>,
    /// The codes that are still possible, and the first few of them.
    pub possible: Option<usize>,
    pub examples: Vec<Code>,
    /// What to play next, if that was asked.
    pub best: Option<BestGuess>,
}

/// Finds turns, counted from 1, whose feedback no secret fits. Each of them is needed for the contradiction.
/// The list is empty if some secret fits the whole history, or if the rules are too large to tell.
pub fn clash(rules: &Rules, history: &[Clue]) -> Vec<usize> {
    let is_impossible = |turns: &[usize]| {
        fitting::first(rules, &turns.iter().map(|turn| history[turn - 1]).collect::<Vec<_>>()).is_none()
    };
    let mut turns: Vec<usize> = (1..=history.len()).collect();
    if rules.code_count() > fitting::MAX_SEARCHED.into() || !is_impossible(&turns) {
        return Vec::new();
    }
    for spare in (1..=history.len()).rev() {
        let without: Vec<usize> = turns.iter().copied().filter(|&turn| turn != spare).collect();
        if is_impossible(&without) {
            turns = without;
        }
    }
    turns
}

/// Reviews each turn, and with `advise_next` recommends the next guess too. The history must be legal, and
/// some secret must fit it.
pub fn review(rules: &Rules, history: &[Clue], advise_next: bool) -> Review {
    let can_count = rules.code_count() <= fitting::MAX_LISTED.into();
    let counts: Vec<_> = (0..=history.len())
        .map(|turns| can_count.then(|| fitting::count(rules, &history[..turns])))
        .collect();
    let remark = |(turn, &clue): (usize, &Clue)| {
        let contradicts = (1..=turn).filter(|earlier| !history[earlier - 1].admits(&clue.guess)).collect();
        Remark {
            clue,
            before: counts[turn],
            after: counts[turn + 1],
            contradicts,
            best: None,
            given_away: None,
            expected_left: None,
        }
    };
    let possible = counts[history.len()];
    let examples = (0..possible.unwrap_or(0).min(MAX_EXAMPLES))
        .filter_map(|place| fitting::nth(rules, history, place))
        .collect();
    let mut review =
        Review { turns: history.iter().enumerate().map(remark).collect(), possible, examples, best: None };
    if rules.code_count() <= space::MAX_CODES.into() && possible != Some(0) {
        advise(&Space::new(rules), history, advise_next, &mut review);
    }
    review
}

/// Adds the best guesses and what was given away to a review. It goes from the last position back: those are
/// the smallest, so the limited work is spent where the search can finish.
fn advise(space: &Space, history: &[Clue], advise_next: bool, review: &mut Review) {
    let mut positions = vec![space.all()];
    for (turn, clue) in history.iter().enumerate() {
        positions.push(space.narrow(&positions[turn], clue));
    }
    let solver = solver_for(space, 1);
    let mut coach = Coach::new(space, solver.as_ref());
    if advise_next {
        review.best = coach.next_guess(&positions[history.len()], history);
    }
    for (turn, remark) in review.turns.iter_mut().enumerate().rev() {
        let candidates = &positions[turn];
        let before = &history[..turn];
        let guess = space.number(&remark.clue.guess);
        remark.expected_left = Some(expected_left(space, candidates, guess));
        let Some(Judgement { best, least_cost, given_away }) = coach.judge(candidates, before, guess) else {
            continue;
        };
        remark.given_away = given_away;
        // If the guess that was played is as good as any, no other is recommended.
        let best = if given_away == Some(0.0) { guess } else { best };
        remark.best = Some(coach.describe(candidates, best, Some(least_cost)));
    }
}

/// With the work for one of so many `reviews`. `None` if the rules are too large for it.
pub(super) fn solver_for(space: &Space, reviews: usize) -> Option<Solver<'_>> {
    let work = WORK / solver::slowdown(&space.rules) / reviews as u64;
    (space.codes.len() as u64 <= solver::MAX_CODES)
        .then(|| Solver::new(space, Options { work, ..Options::default() }))
}

/// How a guess compares with a best one.
pub(super) struct Judgement {
    pub best: u32,
    pub least_cost: u32,
    /// On average. Absent if the guess's own cost is beyond the search.
    pub given_away: Option<f64>,
}

/// Judges positions exactly, or not at all. A *cost* is the solver's: the sum of the guesses over all candidates.
pub(super) struct Coach<'a> {
    space: &'a Space,
    /// `None` if the rules are too large for the solver.
    analyst: Option<Analyst<'a>>,
}

impl<'a> Coach<'a> {
    pub fn new(space: &'a Space, solver: Option<&'a Solver<'a>>) -> Self {
        Self { space, analyst: solver.map(Analyst::new) }
    }

    /// `None` if no guess is proved best here.
    pub fn judge(&mut self, candidates: &[u32], history: &[Clue], guess: u32) -> Option<Judgement> {
        let (best, least_cost) = self.proven_guess(candidates, history)?;
        let cost = if best == guess { Some(least_cost) } else { self.cost_of(candidates, history, guess) };
        let given_away = cost.map(|cost| f64::from(cost - least_cost) / candidates.len() as f64);
        Some(Judgement { best, least_cost, given_away })
    }

    /// The guess to recommend: one that is proved best, or else the heuristic's.
    fn next_guess(&mut self, candidates: &[u32], history: &[Clue]) -> Option<BestGuess> {
        Some(match self.proven_guess(candidates, history) {
            Some((guess, cost)) => self.describe(candidates, guess, Some(cost)),
            None => self.describe(candidates, self.heuristic_guess(candidates, history)?, None),
        })
    }

    /// A guess has a `cost` if it is proved best.
    fn describe(&self, candidates: &[u32], guess: u32, cost: Option<u32>) -> BestGuess {
        BestGuess {
            guess: self.space.spell(guess),
            is_exact: cost.is_some(),
            expected_guesses: cost.map(|cost| f64::from(cost) / candidates.len() as f64),
            expected_left: expected_left(self.space, candidates, guess),
        }
    }

    /// An optimal guess and its cost, if they are stored or can be worked out. Costs know no turn limit, so a position
    /// has them only while that is far off.
    fn proven_guess(&mut self, candidates: &[u32], history: &[Clue]) -> Option<(u32, u32)> {
        let turns_left = (self.space.rules.max_turns() as usize).saturating_sub(history.len());
        // Even if each guess rules out only itself, the longest game has one guess less than twice the mean.
        let leaves_room = |&(_, cost): &(u32, u32)| 2 * cost as usize <= (turns_left + 1) * candidates.len();
        self.best_without_limit(candidates, history).filter(leaves_room)
    }

    fn best_without_limit(&mut self, candidates: &[u32], history: &[Clue]) -> Option<(u32, u32)> {
        let size = candidates.len();
        if matches!(size, 1 | 2) {
            return Some((candidates[0], 2 * size as u32 - 1));
        }
        if history.is_empty()
            && let Some(file) = optimal::stored(&self.space.rules)
        {
            return Some((self.space.number(&file.tree.guess), file.total as u32));
        }
        self.analyst(size)?.best(candidates, history)
    }

    /// The guess that leaves the fewest codes on average, unless finding it would take too long.
    fn heuristic_guess(&self, candidates: &[u32], history: &[Clue]) -> Option<u32> {
        // Symmetry leaves few guesses to score in the first two turns.
        let is_affordable =
            history.len() < 2 || candidates.len() * self.space.codes.len() <= MAX_HEURISTIC_PAIRS;
        if !is_affordable {
            return None;
        }
        let cost = Cost::new(Measure::Expected, candidates.len());
        Some(greedy::best_guess(self.space, &cost, candidates, history))
    }

    /// The cost of a guess with optimal play after it, if that can be worked out.
    fn cost_of(&mut self, candidates: &[u32], history: &[Clue], guess: u32) -> Option<u32> {
        if history.is_empty()
            && let Some(total) = optimal::stored_total_after(&self.space.rules, &self.space.spell(guess))
        {
            return Some(total);
        }
        let sizes: Vec<usize> = self.space.parts_left(candidates, guess).map(|part| part.len()).collect();
        if sizes.iter().all(|&size| size <= 2) {
            let later_guesses: usize = sizes.iter().map(|size| 2 * size - 1).sum();
            return Some((candidates.len() + later_guesses) as u32);
        }
        self.analyst(candidates.len())?.cost_of(candidates, history, guess)
    }

    /// The analyst, unless a position with this many candidates is beyond it.
    fn analyst(&mut self, candidates: usize) -> Option<&mut Analyst<'a>> {
        self.analyst.as_mut().filter(|_| candidates <= MAX_EXACT)
    }
}

/// How many codes are still possible after a guess, on average. A win leaves none.
fn expected_left(space: &Space, candidates: &[u32], guess: u32) -> f64 {
    let squares = space.parts_left(candidates, guess).map(|part| (part.len() as f64).powi(2));
    squares.sum::<f64>() / candidates.len() as f64
}

#[cfg(test)]
mod tests;
