//! Measures luck. The luck of a turn is the number of further guesses that were expected before its feedback, minus the
//! number that are expected after it.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::estimate::Estimator;
use super::puzzle::{Job, Relabel};
use super::space::Space;
use super::{Class, Clue, Code, Deduction, clues};
use crate::game::luck::{Decision, Luck, LuckMeter};

/// The meter clears its cache once that is larger than `CACHE_BYTES`, plus `CACHE_BYTES_PER_CODE` for each code.
const CACHE_BYTES: usize = 4 << 20;
const CACHE_BYTES_PER_CODE: usize = 256;

/// Returns a function that measures the luck of each game in a run of `count` games. Returns `None` if there are too
/// many codes to list.
pub fn meter<D: Deduction>(rules: &D, count: u32) -> Option<LuckMeter<D::Transcript>> {
    let puzzle = Some(rules.puzzle()).filter(|puzzle| puzzle.can(Job::List))?;
    // The meter is built on first use, so that listing the codes does not delay a run's first turn.
    let mut meter = None;
    Some(Box::new(move |game| {
        let (_, history) = D::played(game);
        meter.get_or_insert_with(|| Meter::new(Space::new(puzzle.clone()), count)).measure(history)
    }))
}

/// Measures the luck of games, and caches the tree of positions that they pass through.
struct Meter {
    estimator: Estimator,
    /// The cached positions. Position 0 is the start of a game.
    positions: Vec<Position>,
    steps: Vec<Step>,
    /// The index in `steps` for each position and guess.
    step_by_guess: FxHashMap<(usize, Code), usize>,
    /// The approximate size of the cache.
    bytes: usize,
    /// The first guess of the latest game, and the relabelling that is applied to games with that first guess.
    opening: Option<(Code, Option<Relabel>)>,
}

/// The codes that are possible after some history.
struct Position {
    candidates: Box<[u32]>,
    /// The step that was last taken from here. Most bots make the same guess again, so this saves a hash lookup.
    last_step: Option<usize>,
}

/// A guess in a position, with each of its possible outcomes.
struct Step {
    guess: Code,
    /// The number of turns before this guess.
    turn: usize,
    variance: u128,
    outcomes: Box<[Outcome]>,
}

/// One feedback that a guess can get, and the luck of getting it.
struct Outcome {
    class: Class,
    gain: i64,
    /// The index of the next position. `None` if at most one code is left, since no more luck is possible then.
    next: Option<u32>,
}

impl Meter {
    fn new(space: Space, games: u32) -> Self {
        let start = Position { candidates: space.shape.secrets[..].into(), last_step: None };
        Self {
            estimator: Estimator::new(space, games),
            positions: vec![start],
            steps: Vec::new(),
            step_by_guess: FxHashMap::default(),
            bytes: 0,
            opening: None,
        }
    }

    /// Returns the luck of a game. An edited record may hold an impossible turn, and then only the turns before it
    /// count.
    fn measure(&mut self, history: &[impl Copy + Into<Clue>]) -> Luck {
        let mut luck = Luck::default();
        if !history.first().is_some_and(|&first| self.set_opening(first.into().guess)) {
            return luck;
        }
        self.clear_if_full();
        let mut position = 0;
        for (turn, &played) in history.iter().enumerate() {
            let Clue { guess, class } = played.into();
            let guess = self.relabelled(guess);
            let cached = self.cached_step(position, turn, guess);
            let Some(step) = cached.or_else(|| self.add_step(position, &clues(&history[..turn]), guess))
            else {
                break;
            };
            self.positions[position].last_step = Some(step);
            let Step { variance, outcomes, .. } = &self.steps[step];
            let Some(outcome) = outcomes.iter().find(|outcome| outcome.class == class) else { break };
            luck += Luck { gain: outcome.gain, variance: *variance };
            let Some(next) = outcome.next else { break };
            position = next as usize;
        }
        luck
    }

    /// Sets up the relabelling for a game's first guess. Returns false if the rules do not allow the guess.
    fn set_opening(&mut self, guess: Code) -> bool {
        if self.opening.as_ref().is_some_and(|(last, _)| *last == guess) {
            return true;
        }
        let puzzle = &self.estimator.space.puzzle;
        self.opening = puzzle.allows(&guess).then(|| (guess, puzzle.relabelling(&guess)));
        self.opening.is_some()
    }

    /// Clears the cache if it has grown too large.
    fn clear_if_full(&mut self) {
        if self.bytes > CACHE_BYTES + CACHE_BYTES_PER_CODE * self.estimator.space.shape.codes {
            self.positions.truncate(1);
            self.positions[0].last_step = None;
            self.steps.clear();
            self.step_by_guess.clear();
            self.bytes = 0;
        }
    }

    fn relabelled(&self, guess: Code) -> Code {
        match &self.opening {
            Some((opening, Some(relabel))) if opening.as_bytes().len() == guess.as_bytes().len() => {
                relabel(&guess)
            }
            _ => guess,
        }
    }

    /// Returns the index of the step for a guess that is made after `turn` turns, if that step is cached.
    fn cached_step(&self, position: usize, turn: usize, guess: Code) -> Option<usize> {
        let last = self.positions[position].last_step.filter(|&step| self.steps[step].guess == guess);
        let known = last.or_else(|| self.step_by_guess.get(&(position, guess)).copied());
        // A guess that reveals nothing leads back to the same position with fewer turns left, which changes the luck of
        // other guesses. So a cached step is valid only for the same turn, unless it has just one outcome.
        known.filter(|&step| self.steps[step].turn == turn || self.steps[step].outcomes.len() == 1)
    }

    /// Computes and caches the step for a guess, and returns its index. Returns `None` for an illegal guess.
    #[cold]
    fn add_step(&mut self, position: usize, history: &[Clue], guess: Code) -> Option<usize> {
        let space = &self.estimator.space;
        if !space.puzzle.allows(&guess) {
            return None;
        }
        let turn = history.len();
        let mut history: Vec<Clue> =
            history.iter().map(|clue| Clue { guess: self.relabelled(clue.guess), ..*clue }).collect();
        history.push(Clue { guess, class: 0 });
        let size = self.positions[position].candidates.len();
        let parts = space.split(&self.positions[position].candidates, space.number(&guess));
        let total_of = |(class, part): &(Class, Vec<u32>)| {
            history[turn].class = *class;
            // A guess that reveals nothing has no luck, so its one part needs no estimate.
            if *class == space.shape.win || parts.len() == 1 {
                0
            } else {
                self.estimator.total_after(&history, part)
            }
        };
        let totals: Vec<u64> = parts.iter().map(total_of).collect();
        let expected = mean(totals.iter().sum(), size);

        let mut squared_gains = 0;
        let mut outcomes = Vec::with_capacity(parts.len());
        for ((class, part), total) in parts.into_iter().zip(totals) {
            let gain = expected - mean(total, part.len());
            squared_gains += part.len() as u128 * u128::from(gain.unsigned_abs()).pow(2);
            let next = if part.len() == size { Some(position) } else { self.add_position(part) };
            outcomes.push(Outcome { class, gain, next: next.map(|place| place as u32) });
        }
        self.bytes += 2 * size_of::<Step>() + size_of_val(&*outcomes);
        self.step_by_guess.insert((position, guess), self.steps.len());
        self.steps.push(Step {
            guess,
            turn,
            variance: squared_gains / size as u128,
            outcomes: outcomes.into(),
        });
        Some(self.steps.len() - 1)
    }

    /// Caches a position and returns its index. A single candidate needs no position, and gives `None`.
    fn add_position(&mut self, candidates: Vec<u32>) -> Option<usize> {
        if candidates.len() == 1 {
            return None;
        }
        self.bytes += size_of::<Position>() + size_of_val(&*candidates);
        self.positions.push(Position { candidates: candidates.into(), last_step: None });
        Some(self.positions.len() - 1)
    }
}

/// Divides `total` by `count`, rounding to the nearest integer.
fn mean(total: u64, count: usize) -> i64 {
    ((total + count as u64 / 2) / count as u64) as i64
}

/// Lists the guess that the bot made in each position of a game, as hashes. A game that ends without a win, as after a
/// fault, gets a last decision whose choice is 0, which stands for no guess.
pub fn decisions(history: &[Clue], is_won: bool) -> Vec<Decision> {
    let mut position = DefaultHasher::new();
    let mut decisions = Vec::with_capacity(history.len() + 1);
    for clue in history {
        let before = position.finish();
        clue.guess.hash(&mut position);
        decisions.push(Decision { position: before, choice: position.finish() });
        clue.class.hash(&mut position);
    }
    if !is_won {
        decisions.push(Decision { position: position.finish(), choice: 0 });
    }
    decisions
}

#[cfg(test)]
mod tests;
