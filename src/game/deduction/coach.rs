//! Reviews guesses: what each guess revealed, and what it cost compared with optimal play.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::measure::{Cost, Measure};
use super::puzzle::{Job, Terms};
use super::solver::{self, Options, PositionSolver, Solver};
use super::space::Space;
use super::{Clue, Code, Puzzle, greedy};

/// The solver's work budget for one review.
const WORK: u64 = 3 * solver::WORK_PER_SECOND;
/// The most candidates of a position that the solver is asked about. A larger position would exceed the budget.
const MAX_EXACT: usize = 2500;
/// How many pairs of a guess and a candidate the heuristic scores in about a second.
const MAX_HEURISTIC_PAIRS: usize = 1 << 34;
/// The work budget for finding the turn from which no win is certain.
const WORK_FOR_CERTAINTY: u64 = solver::WORK_PER_SECOND / 10;
const MAX_EXAMPLES: usize = 12;

/// The guess that the coach recommends in a position.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct BestGuess {
    pub guess: Code,
    /// Whether the guess is proved best. If not, it is the guess that leaves the fewest codes on average.
    pub is_exact: bool,
    /// The mean number of guesses still needed, including this guess. Known only if the guess is proved best.
    pub expected_guesses: Option<f64>,
    /// The mean number of codes that are possible after this guess.
    pub expected_left: f64,
}

/// A guess and its feedback, written out.
#[derive(Debug, Serialize)]
pub struct ShownClue {
    pub guess: Code,
    /// The feedback as people type it.
    #[serde(skip)]
    pub feedback: String,
    /// The feedback as the protocol writes it.
    #[serde(flatten)]
    keys: Value,
}

impl ShownClue {
    pub fn new(puzzle: &dyn Puzzle, &Clue { guess, class }: &Clue) -> Self {
        Self { guess, feedback: puzzle.feedback_text(class), keys: puzzle.feedback_keys(class) }
    }

    /// Writes the clue as `keeper explain` takes it, such as `rroo=1,0`.
    pub fn typed(&self) -> String {
        format!("{}={}", self.guess, self.feedback)
    }
}

/// What the coach says about one turn.
#[derive(Debug, Serialize)]
pub struct Remark {
    #[serde(flatten)]
    pub clue: ShownClue,
    /// The numbers of possible codes before and after the turn. `None` if the rules have too many codes to count.
    pub before: Option<usize>,
    pub after: Option<usize>,
    /// The earlier turns, counted from 1, whose feedback had ruled this guess out.
    pub contradicts: Vec<usize>,
    /// A guess that is proved best. If no guess is better than the one that was played, this is the played guess.
    pub best: Option<BestGuess>,
    /// How many more guesses the played guess costs on average than a best guess, if that is proved.
    pub given_away: Option<f64>,
    /// The mean number of codes that are possible after the played guess.
    pub expected_left: Option<f64>,
}

/// What the coach says about a game so far: a remark for each turn, and what is left.
#[derive(Serialize)]
pub struct Review {
    #[serde(skip)]
    pub terms: &'static Terms,
    #[serde(skip)]
    pub max_turns: u32,
    pub turns: Vec<Remark>,
    /// The first turn from which on no strategy is sure to win, as far as that is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsure_from_turn: Option<usize>,
    /// The number of codes that are still possible.
    pub possible: Option<usize>,
    /// The first few of the possible codes.
    pub examples: Vec<Code>,
    /// The recommended next guess, if the caller asked for advice.
    pub best: Option<BestGuess>,
}

/// Returns a set of turns, counted from 1, whose feedback no secret fits. No turn can be left out of the set without
/// ending the contradiction. The list is empty if some secret fits the whole history, or if the rules are too large to
/// tell.
pub fn clash(puzzle: &dyn Puzzle, history: &[Clue]) -> Vec<usize> {
    let is_impossible = |turns: &[usize]| {
        puzzle.nth_fitting(&turns.iter().map(|turn| history[turn - 1]).collect::<Vec<_>>(), 0).is_none()
    };
    let mut turns: Vec<usize> = (1..=history.len()).collect();
    if !puzzle.can(Job::FindFirst) || !is_impossible(&turns) {
        return Vec::new();
    }
    for omitted in (1..=history.len()).rev() {
        let without: Vec<usize> = turns.iter().copied().filter(|&turn| turn != omitted).collect();
        if is_impossible(&without) {
            turns = without;
        }
    }
    turns
}

/// Reviews each turn, and with `advise_next` recommends the next guess too. The history must be legal, and
/// some secret must fit it.
pub fn review(puzzle: &Arc<dyn Puzzle>, history: &[Clue], advise_next: bool) -> Review {
    let can_count = puzzle.can(Job::Count);
    let counts: Vec<_> =
        (0..=history.len()).map(|turns| can_count.then(|| puzzle.count_fitting(&history[..turns]))).collect();
    let remark = |(turn, clue): (usize, &Clue)| {
        let contradicts =
            (1..=turn).filter(|earlier| !puzzle.fits(&clue.guess, &history[earlier - 1])).collect();
        Remark {
            clue: ShownClue::new(&**puzzle, clue),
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
        .filter_map(|place| puzzle.nth_fitting(history, place))
        .collect();
    let turns = history.iter().enumerate().map(remark).collect();
    let mut review = Review {
        terms: puzzle.terms(),
        max_turns: puzzle.max_turns(),
        turns,
        unsure_from_turn: None,
        possible,
        examples,
        best: None,
    };
    if puzzle.can(Job::List) && possible != Some(0) {
        advise(&Space::new(puzzle.clone()), history, advise_next, &mut review);
    }
    review
}

/// Adds the best guesses, and what each turn gave away, to a review. The last positions are the smallest and are solved
/// first, so that the work budget is spent where the search can finish.
fn advise(space: &Space, history: &[Clue], advise_next: bool, review: &mut Review) {
    let mut positions = vec![space.shape.secrets.clone()];
    for (turn, clue) in history.iter().enumerate() {
        positions.push(space.narrow(&positions[turn], clue));
    }
    review.unsure_from_turn = unsure_from_turn(space, &positions, history);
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

/// Returns the first turn from which on every strategy may lose, unless the game was won. `positions` has the candidates
/// before each turn, and after the last.
fn unsure_from_turn(space: &Space, positions: &[Vec<u32>], history: &[Clue]) -> Option<usize> {
    if history.iter().any(|clue| space.puzzle.is_win(clue)) || !space.puzzle.can(Job::Solve) {
        return None;
    }
    let solver = Solver::new(space, Options { work: WORK_FOR_CERTAINTY, ..Options::default() });
    let mut solver = PositionSolver::new(&solver);
    let turns = 1..=positions.len().min(space.puzzle.max_turns() as usize);
    turns.rev().take_while(|turn| solver.may_be_lost(&positions[turn - 1], &history[..turn - 1])).last()
}

/// Creates a solver whose budget is an equal share of the work, split among `reviews` reviews. Returns `None` if the
/// rules are too large for the solver.
pub(super) fn solver_for(space: &Space, reviews: usize) -> Option<Solver<'_>> {
    let work = WORK / solver::slowdown(space) / reviews as u64;
    space
        .puzzle
        .can(Job::Solve)
        .then(|| Solver::new(space, Options { work, may_lose: true, ..Options::default() }))
}

/// How a guess compares with a best one.
pub(super) struct Judgement {
    pub best: u32,
    pub least_cost: u32,
    /// How many more guesses the played guess costs on average. `None` if the solver could not find its cost.
    pub given_away: Option<f64>,
}

/// Judges positions by exact search, and gives no judgement where it has no proof. A *cost* is the number of guesses
/// that are needed, summed over all candidates. As in the score, a lost game counts one guess more than the turn limit.
pub(super) struct Coach<'a> {
    space: &'a Space,
    /// `None` if the rules are too large for the solver.
    solver: Option<PositionSolver<'a>>,
}

impl<'a> Coach<'a> {
    pub fn new(space: &'a Space, solver: Option<&'a Solver<'a>>) -> Self {
        Self { space, solver: solver.map(PositionSolver::new) }
    }

    /// Compares a guess with a best guess. Returns `None` if no guess is proved best in this position.
    pub fn judge(&mut self, candidates: &[u32], history: &[Clue], guess: u32) -> Option<Judgement> {
        let (best, least_cost) = self.proven_guess(candidates, history)?;
        let cost = if best == guess { Some(least_cost) } else { self.cost_of(candidates, history, guess) };
        let given_away = cost.map(|cost| f64::from(cost - least_cost) / candidates.len() as f64);
        Some(Judgement { best, least_cost, given_away })
    }

    /// Returns the guess to recommend: a guess that is proved best, or else the heuristic's guess.
    fn next_guess(&mut self, candidates: &[u32], history: &[Clue]) -> Option<BestGuess> {
        Some(match self.proven_guess(candidates, history) {
            Some((guess, cost)) => self.describe(candidates, guess, Some(cost)),
            None => self.describe(candidates, self.heuristic_guess(candidates, history)?, None),
        })
    }

    /// Describes a recommended guess. `cost` is given only if the guess is proved best.
    fn describe(&self, candidates: &[u32], guess: u32, cost: Option<u32>) -> BestGuess {
        BestGuess {
            guess: self.space.code_at(guess),
            is_exact: cost.is_some(),
            expected_guesses: cost.map(|cost| f64::from(cost) / candidates.len() as f64),
            expected_left: expected_left(self.space, candidates, guess),
        }
    }

    /// Returns an optimal guess and its cost, if they are stored or can be computed.
    fn proven_guess(&mut self, candidates: &[u32], history: &[Clue]) -> Option<(u32, u32)> {
        let size = candidates.len();
        let turns_left = self.turns_left(history)?;
        if size <= 2 || turns_left == 1 {
            return Some((candidates[0], 2 * size as u32 - 1));
        }
        if history.is_empty()
            && let Some((opening, cost)) = self.space.puzzle.best_opening()
        {
            return Some((self.space.number(&opening), cost));
        }
        if history.is_empty() && size * self.space.shape.codes > MAX_EXACT * MAX_EXACT {
            // With so many first guesses to rule out, the search would only use up the budget.
            return None;
        }
        self.solver_for_size(size)?.best(candidates, history)
    }

    /// Returns the number of turns that are left after the history, unless there are none.
    fn turns_left(&self, history: &[Clue]) -> Option<usize> {
        (self.space.puzzle.max_turns() as usize).checked_sub(history.len()).filter(|&turns| turns > 0)
    }

    /// Returns the guess that leaves the fewest codes on average, unless finding it would take too long.
    fn heuristic_guess(&self, candidates: &[u32], history: &[Clue]) -> Option<u32> {
        // Rules with that many codes have a symmetry, which leaves few guesses to score in the first two turns.
        let is_affordable =
            history.len() < 2 || candidates.len() * self.space.shape.codes <= MAX_HEURISTIC_PAIRS;
        if !is_affordable {
            return None;
        }
        let cost = Cost::new(Measure::Expected, candidates.len());
        Some(greedy::best_guess(self.space, &cost, candidates, history))
    }

    /// Returns the cost of a guess with optimal play after it, if that can be computed.
    fn cost_of(&mut self, candidates: &[u32], history: &[Clue], guess: u32) -> Option<u32> {
        if history.is_empty()
            && let Some(total) = self.space.puzzle.opening_cost(&self.space.code_at(guess))
        {
            return Some(total);
        }
        let sizes: Vec<usize> =
            self.space.parts_left(candidates, guess).iter().map(|(_, part)| part.len()).collect();
        if self.turns_left(history)? == 1 {
            return Some((candidates.len() + sizes.iter().sum::<usize>()) as u32);
        }
        if sizes.iter().all(|&size| size <= 2) {
            let later_guesses: usize = sizes.iter().map(|size| 2 * size - 1).sum();
            return Some((candidates.len() + later_guesses) as u32);
        }
        self.solver_for_size(candidates.len())?.cost_of(candidates, history, guess)
    }

    /// Returns the solver, unless a position with this many candidates is too large for it.
    fn solver_for_size(&mut self, candidates: usize) -> Option<&mut PositionSolver<'a>> {
        self.solver.as_mut().filter(|_| candidates <= MAX_EXACT)
    }
}

/// Returns the mean number of codes that are still possible after a guess. A win leaves none.
fn expected_left(space: &Space, candidates: &[u32], guess: u32) -> f64 {
    let squares = space.parts_left(candidates, guess).into_iter().map(|(_, part)| (part.len() as u64).pow(2));
    squares.sum::<u64>() as f64 / candidates.len() as f64
}

#[cfg(test)]
mod tests;
