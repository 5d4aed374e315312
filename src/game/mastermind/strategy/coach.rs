//! Reviews Mastermind guesses: what each one found out, and what it cost against the best play.

use serde::Serialize;

use super::measure::{Cost, Measure};
use super::solver::{self, Analyst, Options, Solver};
use super::space::{self, Space};
use super::{fitting, greedy, optimal};
use crate::game::mastermind::{Clue, Code, Rules};

/// The exact search that one review may use.
const WORK: u64 = 3 * solver::WORK_PER_SECOND;
/// No larger position is solved within that.
const MAX_EXACT: usize = 2500;
/// Pairs of a guess and a candidate that the heuristic scores in about a second.
const MAX_HEURISTIC_PAIRS: usize = 1 << 34;
const MAX_EXAMPLES: usize = 12;

/// The best play in a position.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Advice {
    pub guess: Code,
    /// Whether the guess is proven best. If not, it leaves the fewest codes on average.
    pub is_exact: bool,
    /// Guesses still to come on average, this one included. Known if the guess is proven.
    pub expected_guesses: Option<f64>,
    /// The codes that it leaves on average.
    pub expected_left: f64,
}

#[derive(Debug, Serialize)]
pub struct Remark {
    #[serde(flatten)]
    pub clue: Clue,
    /// The codes that were possible before and after, unless the rules have too many to count.
    pub before: Option<usize>,
    pub after: Option<usize>,
    /// The earlier turns, from 1, whose feedback had ruled this guess out.
    pub contradicts: Vec<usize>,
    pub best: Option<Advice>,
    /// The guesses that this one cost on average, against optimal play.
    pub given_away: Option<f64>,
    /// The codes that this guess leaves on average.
    pub expected_left: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct Review {
    pub turns: Vec<Remark>,
    /// The codes that are still possible, and the first few of them.
    pub possible: Option<usize>,
    pub examples: Vec<Code>,
    /// What to play next, if that was asked.
    pub best: Option<Advice>,
}

/// Turns, from 1, that no secret fits together, and of which none can be left out. Empty if a secret fits all,
/// or if the rules are too large to tell.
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

/// The history must be legal, and some secret must fit it.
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

/// Works from the last position back, so that the exact search goes to those that it can finish.
fn advise(space: &Space, history: &[Clue], advise_next: bool, review: &mut Review) {
    let mut positions = vec![space.all()];
    for (turn, clue) in history.iter().enumerate() {
        positions.push(space.narrow(&positions[turn], clue));
    }
    let solver = (space.codes.len() as u64 <= solver::MAX_CODES)
        .then(|| Solver::new(space, Options { work: WORK, ..Options::default() }));
    let mut coach = Coach { space, analyst: solver.as_ref().map(Solver::analyst) };
    if advise_next {
        review.best = coach.advice(&positions[history.len()], history).map(|(advice, _)| advice);
    }
    for (turn, remark) in review.turns.iter_mut().enumerate().rev() {
        let (candidates, before, guess) =
            (&positions[turn], &history[..turn], space.number(&remark.clue.guess));
        remark.expected_left = Some(expected_left(space, candidates, guess));
        let Some((advice, least)) = coach.advice(candidates, before) else { continue };
        let cost = if advice.guess == remark.clue.guess {
            least
        } else {
            least.and_then(|_| coach.cost_of(candidates, before, guess))
        };
        remark.given_away =
            cost.zip(least).map(|(cost, least)| f64::from(cost - least) / candidates.len() as f64);
        // A guess that is as good as any is its own advice.
        let as_played = Advice {
            guess: remark.clue.guess,
            expected_left: expected_left(space, candidates, guess),
            ..advice
        };
        remark.best = Some(if remark.given_away == Some(0.0) { as_played } else { advice });
    }
}

struct Coach<'a> {
    space: &'a Space,
    analyst: Option<Analyst<'a>>,
}

impl<'a> Coach<'a> {
    /// With the exact cost, if that is known.
    fn advice(&mut self, candidates: &[u32], history: &[Clue]) -> Option<(Advice, Option<u32>)> {
        let (space, size) = (self.space, candidates.len());
        let stored =
            || optimal::stored(&space.rules).map(|file| (space.number(&file.tree.guess), file.total as u32));
        let exact = match size {
            1 | 2 => Some((candidates[0], 2 * size as u32 - 1)),
            _ => history
                .is_empty()
                .then(stored)
                .flatten()
                .or_else(|| self.analyst(size)?.best(candidates, history)),
        };
        // Symmetry leaves few guesses to score in the first two turns.
        let is_affordable = history.len() < 2 || size * space.codes.len() <= MAX_HEURISTIC_PAIRS;
        let rough = || {
            is_affordable
                .then(|| greedy::best_guess(space, &Cost::new(Measure::Expected, size), candidates, history))
        };
        let (guess, cost) = (exact.map(|(guess, _)| guess).or_else(rough)?, exact.map(|(_, cost)| cost));
        let expected_guesses = cost.map(|cost| f64::from(cost) / size as f64);
        Some((
            Advice {
                guess: space.spell(guess),
                is_exact: cost.is_some(),
                expected_guesses,
                expected_left: expected_left(space, candidates, guess),
            },
            cost,
        ))
    }

    fn cost_of(&mut self, candidates: &[u32], history: &[Clue], guess: u32) -> Option<u32> {
        let parts = self.space.split(candidates, guess);
        if parts.iter().all(|(_, part)| part.len() <= 2) {
            let rest = parts
                .iter()
                .filter(|(class, _)| *class != self.space.win)
                .map(|(_, part)| 2 * part.len() - 1);
            return Some((candidates.len() + rest.sum::<usize>()) as u32);
        }
        self.analyst(candidates.len())?.cost_of(candidates, history, guess)
    }

    fn analyst(&mut self, candidates: usize) -> Option<&mut Analyst<'a>> {
        self.analyst.as_mut().filter(|_| candidates <= MAX_EXACT)
    }
}

fn expected_left(space: &Space, candidates: &[u32], guess: u32) -> f64 {
    let parts = space.split(candidates, guess).into_iter().filter(|(class, _)| *class != space.win);
    parts.map(|(_, part)| (part.len() as f64).powi(2)).sum::<f64>() / candidates.len() as f64
}
