//! The one-step heuristics, which play the guess whose split of the candidates has the lowest cost.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::kernel::{NO_DEMANDS, Role};
use super::lanes::{Block, Columns, LANES, has_bit};
use super::measure::{Cost, Measure};
use super::part_sizes::PartSizer;
use super::space::Space;
use super::tree::Tree;
use super::{Class, Clue, Code, Deduction, Guess, clues};
use crate::game::builtins::Strategy;

/// The fewest candidates for which symmetric guesses are filtered out. With fewer, trying a guess is quicker than
/// testing it for symmetry.
const MIN_CANDIDATES_FOR_SYMMETRY: usize = 256;

/// A bot that plays the cheapest guess by one [`Measure`]. The guess for a position is computed when a game first
/// reaches it, and cached for all later games with the same history.
pub struct Greedy {
    space: Space,
    cost: Cost,
    opening: Option<Code>,
    root: Position,
}

/// The codes that are possible after some history, and the cached guess for them.
struct Position {
    candidates: Box<[u32]>,
    decision: OnceLock<Box<Decision>>,
}

/// A guess, and the position that follows each feedback other than the win.
struct Decision {
    guess: Code,
    outcomes: Vec<(Class, Position)>,
}

impl Position {
    fn new(candidates: Vec<u32>) -> Self {
        Self { candidates: candidates.into(), decision: OnceLock::new() }
    }
}

impl Greedy {
    pub fn new(space: Space, measure: Measure, opening: Option<Code>) -> Self {
        let secrets = space.shape.secrets.clone();
        Self { cost: Cost::new(measure, secrets.len()), opening, root: Position::new(secrets), space }
    }

    /// Chooses the guess for a position, and splits the position by that guess.
    fn decide(&self, position: &Position, history: &[Clue]) -> Box<Decision> {
        let guess = match self.opening {
            Some(opening) if history.is_empty() => self.space.number(&opening),
            _ => best_guess(&self.space, &self.cost, &position.candidates, history),
        };
        let parts = self.space.parts_left(&position.candidates, guess).into_iter();
        let outcomes = parts.map(|(class, part)| (class, Position::new(part))).collect();
        Box::new(Decision { guess: self.space.code_at(guess), outcomes })
    }

    /// Chooses the guess for a position that is not cached. `position` is the last one on the way to it that is.
    fn choose_afresh(&self, position: &Position, turn: usize, history: &[Clue]) -> Option<Code> {
        let mut candidates = position.candidates.to_vec();
        for clue in &history[turn..] {
            candidates.retain(|&code| self.space.puzzle.fits(&self.space.code_at(code), clue));
        }
        (!candidates.is_empty())
            .then(|| self.space.code_at(best_guess(&self.space, &self.cost, &candidates, history)))
    }
}

impl<D: Deduction> Strategy<D> for Greedy {
    fn choose(&self, view: &D::View, _seed: u32) -> Option<Guess> {
        let history = D::history(view);
        let mut position = &self.root;
        let mut turn = 0;
        // A position of one or two codes is not worth caching, unless it is the first.
        while turn == 0 || position.candidates.len() > 2 {
            let decision = position.decision.get_or_init(|| self.decide(position, &clues(&history[..turn])));
            let Some(&played) = history.get(turn) else { return Some(Guess { guess: decision.guess }) };
            let clue: Clue = played.into();
            if clue.guess != decision.guess {
                break;
            }
            let (_, next) = decision.outcomes.iter().find(|(class, _)| *class == clue.class)?;
            position = next;
            turn += 1;
        }
        Some(Guess { guess: self.choose_afresh(position, turn, &clues(history))? })
    }
}

/// Builds the heuristic's whole strategy from a position on. `candidates` must be the codes that fit `history`. If
/// `forced` is given, it is the first guess of the tree.
pub fn tree(space: &Space, cost: &Cost, candidates: &[u32], history: &[Clue], forced: Option<Code>) -> Tree {
    let number =
        forced.map_or_else(|| best_guess(space, cost, candidates, history), |code| space.number(&code));
    let guess = space.code_at(number);
    let mut whole = Tree::leaf(guess);
    for (class, part) in space.parts_left(candidates, number) {
        let history = [history, &[Clue { guess, class }]].concat();
        whole.next.insert(space.puzzle.feedback_text(class), tree(space, cost, &part, &history, None));
    }
    whole
}

/// Returns the cheapest legal guess. A tie goes to a guess that could be the secret, and then to the lowest.
/// `candidates` must be the codes that fit `history`.
pub fn best_guess(space: &Space, cost: &Cost, candidates: &[u32], history: &[Clue]) -> u32 {
    if candidates.len() <= 2 {
        return candidates[0];
    }
    let floor = cost.floor(candidates.len(), space.class_count());
    let mut search =
        GuessSearch { space, cost, candidates, sizer: PartSizer::new(space), floor, best: u64::MAX };
    // Any other code has to be strictly cheaper than the best candidate.
    let (candidates_to_try, others) = guesses_to_try(space, candidates, history);
    let candidate = search.try_listed(&candidates_to_try).unwrap_or(candidates[0]);
    let other = match others {
        _ if search.best == floor => None,
        Some(others) => search.try_listed(&others),
        None => search.try_columns(&space.columns).map(|number| number as u32),
    };
    other.unwrap_or(candidate)
}

/// Lists the candidates that are worth trying as the guess, and the other codes. `None` stands for all codes.
fn guesses_to_try(space: &Space, candidates: &[u32], history: &[Clue]) -> (Vec<u32>, Option<Vec<u32>>) {
    let all_codes = 0..space.shape.codes as u32;
    let demands = space.demands_after(history);
    if demands != NO_DEMANDS {
        let legal = space.kernel.meeting(space.level, demands, &space.columns);
        return (candidates.into(), Some(all_codes.filter(|&code| has_bit(&legal, code as usize)).collect()));
    }
    if candidates.len() >= MIN_CANDIDATES_FOR_SYMMETRY
        && let Some(symmetry) = space.symmetry_after(history)
        && let Some(is_lowest) = symmetry.lowest_test(candidates)
    {
        let (inside, outside) = all_codes
            .filter(|&code| is_lowest(code))
            .partition(|code| candidates.binary_search(code).is_ok());
        return (inside, Some(outside));
    }
    (candidates.into(), None)
}

/// The search for a position's cheapest guess.
struct GuessSearch<'a> {
    space: &'a Space,
    cost: &'a Cost,
    candidates: &'a [u32],
    sizer: PartSizer<'a>,
    /// No guess can cost less than this.
    floor: u64,
    /// The cost of the cheapest guess so far.
    best: u64,
}

impl GuessSearch<'_> {
    /// Tries more guesses. If any is cheaper than the best so far, returns the cheapest, or the first of them on a tie.
    fn try_listed(&mut self, guesses: &[u32]) -> Option<u32> {
        self.try_columns(&self.space.kernel.columns(guesses)).map(|index| guesses[index])
    }

    /// Does what [`GuessSearch::try_listed`] does, but returns the guess's index.
    fn try_columns(&mut self, guesses: &Columns) -> Option<usize> {
        dispatch!(self.space.level, simd => self.improve(simd, guesses))
    }

    #[simd]
    fn improve<S: Simd>(&mut self, simd: S, guesses: &Columns) -> Option<usize> {
        let Self { space, cost, candidates, .. } = *self;
        let mut scored = vec![Block::default(); candidates.len() * space.class_bytes()];
        let mut winner = None;
        for group in 0..guesses.groups() {
            if self.best == self.floor {
                break;
            }
            space.kernel.score(space.level, Role::Secret, candidates, guesses, group..group + 1, &mut scored);
            let mut costs = [0; LANES];
            let mut cheapest = 0;
            let best = self.best;
            let measured = self.sizer.each(
                simd,
                &scored,
                #[inline(always)]
                |parts| {
                    for sizes in parts {
                        cost.add(&mut costs, sizes);
                    }
                    cheapest = costs.iter().fold(u64::MAX, |cheapest, &cost| cheapest.min(cost));
                    if cheapest < best { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                },
            );
            if measured.is_continue() {
                self.best = cheapest;
                winner = costs.iter().position(|&cost| cost == cheapest).map(|lane| group * LANES + lane);
            }
        }
        winner
    }
}

#[cfg(test)]
mod tests;
