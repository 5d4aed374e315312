//! For tests: small games of either kind, and a search that tries every legal guess in every position.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::solver::{Options, PositionSolver, Solver};
use super::space::Space;
use super::{Clue, Code, Deduction, Puzzle};
use crate::game::{mastermind, words};
use crate::seed::{Seed, Stream};

pub fn mastermind(pegs: usize, colors: usize, repeats: bool, turns: u32) -> Arc<dyn Puzzle> {
    mastermind::Rules::new(pegs, &mastermind::PALETTE[..colors], repeats, turns).unwrap().puzzle()
}

/// Describes random lists of words. A short alphabet gives them many repeated letters.
#[derive(Clone, Copy, Debug)]
pub struct Lists {
    pub length: usize,
    pub alphabet: usize,
    pub answers: usize,
    pub further_guesses: usize,
}

impl Lists {
    pub const fn new(length: usize, alphabet: usize, answers: usize, further_guesses: usize) -> Self {
        Self { length, alphabet, answers, further_guesses }
    }

    pub fn rules(self, seed: u64, hard: bool, turns: u32) -> words::Rules {
        let mut stream = Seed::new("lists").stream("test", seed);
        let mut draw = |count| -> Vec<Code> {
            let mut word = || Code::from_fn(self.length, |_| b'z' - stream.index(self.alphabet) as u8);
            (0..count).map(|_| word()).collect()
        };
        words::Rules::new(draw(self.answers), draw(self.further_guesses), hard, turns).unwrap()
    }
}

pub fn secrets(puzzle: &dyn Puzzle) -> Vec<Code> {
    (0..puzzle.secret_count() as u32).map(|index| puzzle.nth_secret(index)).collect()
}

/// Lists the guesses that are legal after every one of the turns in `history`.
pub fn legal_guesses(puzzle: &dyn Puzzle, history: &[Clue]) -> Vec<Code> {
    let kernel = puzzle.kernel();
    let all = (0..kernel.shape().codes as u32).map(|number| kernel.code_at(number));
    all.filter(|guess| history.iter().all(|&clue| puzzle.check_after(&[clue], guess).is_ok())).collect()
}

/// Plays random legal guesses against a random secret, until one wins or `turns` are played.
pub fn random_history(puzzle: &dyn Puzzle, turns: usize, stream: &mut Stream) -> Vec<Clue> {
    let secret = puzzle.draw(stream);
    let mut history: Vec<Clue> = Vec::new();
    while history.len() < turns && history.last().is_none_or(|clue| clue.guess != secret) {
        let legal = legal_guesses(puzzle, &history);
        history.push(puzzle.clue(&secret, legal[stream.index(legal.len())]));
    }
    history
}

/// Returns the parts that a guess can leave, without the win.
pub fn parts(puzzle: &dyn Puzzle, possible: &[Code], guess: Code) -> Vec<(Clue, Vec<Code>)> {
    let mut parts: BTreeMap<_, Vec<Code>> = BTreeMap::new();
    for code in possible.iter().filter(|code| **code != guess) {
        parts.entry(puzzle.class(code, &guess)).or_default().push(*code);
    }
    parts.into_iter().map(|(class, part)| (Clue { guess, class }, part)).collect()
}

/// Returns the best summed score by the solver: after `opening`, or else after any first guess.
pub fn solved_cost(puzzle: Arc<dyn Puzzle>, opening: Option<&str>) -> u32 {
    let space = Space::new(puzzle);
    let solver = Solver::new(&space, Options { may_lose: true, jobs: 2, ..Options::default() });
    let mut solver = PositionSolver::new(&solver);
    match opening {
        Some(opening) => {
            solver.cost_of(&space.shape.secrets, &[], space.number(&opening.parse().unwrap())).unwrap()
        }
        None => solver.best(&space.shape.secrets, &[]).unwrap().1,
    }
}

/// The codes that could be the secret, the legal guesses, and the turns that are left.
type Position = (Vec<Code>, Vec<Code>, usize);

/// A search with no bounds, symmetry or vectors.
pub struct PlainSearch {
    puzzle: Arc<dyn Puzzle>,
    /// What a secret adds to the total if it is not found in time.
    loss: u64,
    known: HashMap<Position, u64>,
}

impl PlainSearch {
    /// A `loss` that no strategy with only wins can reach.
    pub const FORBIDDEN: u64 = 1 << 32;

    pub fn new(puzzle: Arc<dyn Puzzle>, loss: u64) -> Self {
        Self { puzzle, loss, known: HashMap::new() }
    }

    /// Returns the least total that the `possible` codes can add to the score, with `turns` turns left.
    pub fn least(&mut self, possible: &[Code], legal: &[Code], turns: usize) -> u64 {
        if turns == 0 || possible.len() == 1 {
            return possible.len() as u64 * if turns == 0 { self.loss } else { 1 };
        }
        let key = (possible.to_vec(), legal.to_vec(), turns.min(possible.len()));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let puzzle = self.puzzle.clone();
        let tells_something = |guess: &&Code| {
            possible.iter().any(|code| puzzle.class(code, guess) != puzzle.class(&possible[0], guess))
        };
        let costs =
            legal.iter().filter(tells_something).map(|&guess| self.cost(possible, legal, turns, guess));
        let least = costs.min().unwrap();
        self.known.insert(key, least);
        least
    }

    /// Does what [`PlainSearch::least`] does, for one next guess.
    pub fn cost(&mut self, possible: &[Code], legal: &[Code], turns: usize, guess: Code) -> u64 {
        let mut total = possible.len() as u64;
        for (clue, part) in parts(&*self.puzzle, possible, guess) {
            let is_legal = |next: &&Code| part.len() > 1 && self.puzzle.check_after(&[clue], next).is_ok();
            let still_legal: Vec<Code> = legal.iter().filter(is_legal).copied().collect();
            total += self.least(&part, &still_legal, turns - 1);
        }
        total
    }
}
