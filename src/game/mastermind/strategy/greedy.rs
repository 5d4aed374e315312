//! The one-step heuristics, which play the guess whose split of the candidates has the lowest cost.

use std::sync::OnceLock;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::encoding::{Class, Pegs, class_of};
use super::lanes::{self, Block, CLASSES_AT_ONCE, Columns, LANES};
use super::measure::{Cost, Measure};
use super::space::Space;
use super::symmetry::{Symmetry, absent_colors};
use super::tree::Tree;
use crate::game::builtins::Strategy;
use crate::game::mastermind::{Clue, Code, Guess, Rules, View};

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
    pub fn new(rules: &Rules, measure: Measure, opening: Option<Code>) -> Self {
        let space = Space::new(rules);
        Self { cost: Cost::new(measure, space.codes.len()), opening, root: Position::new(space.all()), space }
    }

    /// Returns the cached decision for a position, computing it on first use. Returns `None` for a position of one or
    /// two codes after the first turn, which is not worth caching.
    fn decision<'a>(&self, position: &'a Position, history: &[Clue]) -> Option<&'a Decision> {
        if !history.is_empty() && position.candidates.len() <= 2 {
            return None;
        }
        let decide = || {
            let guess = match self.opening {
                Some(opening) if history.is_empty() => self.space.number(&opening),
                _ => best_guess(&self.space, &self.cost, &position.candidates, history),
            };
            let parts = self.space.split(&position.candidates, guess).into_iter();
            let outcomes = parts
                .filter(|(class, _)| *class != self.space.win)
                .map(|(class, part)| (class, Position::new(part)));
            Box::new(Decision { guess: self.space.code_at(guess), outcomes: outcomes.collect() })
        };
        Some(position.decision.get_or_init(decide))
    }
}

impl Strategy<Rules> for Greedy {
    fn choose(&self, View { history }: &View, _seed: u32) -> Option<Guess> {
        let mut position = &self.root;
        let mut turn = 0;
        while let Some(decision) = self.decision(position, &history[..turn]) {
            let Some(clue) = history.get(turn) else { return Some(Guess { guess: decision.guess }) };
            if clue.guess != decision.guess {
                break;
            }
            let feedback = class_of(clue.feedback());
            let (_, next) = decision.outcomes.iter().find(|(class, _)| *class == feedback)?;
            position = next;
            turn += 1;
        }
        // The position is not cached: it has too few codes, or the history has a guess that this bot would not make.
        let mut candidates = position.candidates.to_vec();
        candidates.retain(|&code| history[turn..].iter().all(|clue| clue.admits(&self.space.code_at(code))));
        if candidates.is_empty() {
            return None;
        }
        let guess = best_guess(&self.space, &self.cost, &candidates, history);
        Some(Guess { guess: self.space.code_at(guess) })
    }
}

/// Builds the heuristic's whole strategy from a position on. `candidates` must be the codes that fit `history`. If
/// `forced` is given, it is the first guess of the tree.
pub fn tree(space: &Space, cost: &Cost, candidates: &[u32], history: &[Clue], forced: Option<Code>) -> Tree {
    let guess = match forced {
        Some(code) => space.number(&code),
        None if candidates.len() <= 2 => candidates[0],
        None => best_guess(space, cost, candidates, history),
    };
    let subtree = |(clue, part): (Clue, Vec<u32>)| {
        (clue.feedback().to_string(), tree(space, cost, &part, &[history, &[clue]].concat(), None))
    };
    Tree { guess: space.code_at(guess), next: space.branches(candidates, guess).map(subtree).collect() }
}

/// Returns the cheapest guess. A tie goes to a guess that could be the secret, and then to the lowest. `candidates`
/// must be the codes that fit `history`.
pub fn best_guess(space: &Space, cost: &Cost, candidates: &[u32], history: &[Clue]) -> u32 {
    if candidates.len() <= 2 {
        return candidates[0];
    }
    let floor = cost.floor(candidates.len(), space.classes.len());
    let mut search = GuessSearch {
        classes: &space.classes,
        cost,
        candidates: space.gather(candidates),
        floor,
        best: u64::MAX,
    };
    let mut try_columns = |columns: &Columns| dispatch!(space.level, simd => search.improve(simd, columns));
    let mut try_listed = |guesses: &[u32]| {
        try_columns(&Columns::new(&space.rules, &space.gather(guesses))).map(|place| guesses[place])
    };

    if candidates.len() >= MIN_CANDIDATES_FOR_SYMMETRY {
        let symmetry = Symmetry::of(space, history);
        let absent = absent_colors(space, candidates);
        if symmetry.excludes_any(absent) {
            let mut guesses = space.all();
            guesses.retain(|&guess| symmetry.is_lowest(space.pegs(guess), absent));
            // Candidates go first, so that they win ties.
            guesses.sort_by_cached_key(|guess| candidates.binary_search(guess).is_err());
            return try_listed(&guesses).unwrap_or(candidates[0]);
        }
    }
    // Any other code has to be strictly cheaper than the best candidate.
    let candidate = try_listed(candidates).unwrap_or(candidates[0]);
    try_columns(&space.columns).map_or(candidate, |outsider| outsider as u32)
}

/// The search for a position's cheapest guess.
struct GuessSearch<'a> {
    classes: &'a [Class],
    cost: &'a Cost,
    candidates: Vec<Pegs>,
    /// No guess can cost less than this.
    floor: u64,
    /// The cost of the cheapest guess so far.
    best: u64,
}

impl GuessSearch<'_> {
    /// Tries more guesses. If any is cheaper than the best so far, returns the index of the cheapest, or of the first
    /// of them on a tie.
    #[simd]
    fn improve<S: Simd>(&mut self, simd: S, guesses: &Columns) -> Option<usize> {
        let mut scored = vec![Block::default(); self.candidates.len()];
        let mut winner = None;
        'blocks: for block in 0..guesses.blocks() {
            if self.best == self.floor {
                break;
            }
            for (classes, candidate) in scored.iter_mut().zip(&self.candidates) {
                *classes = guesses.score(simd, block, candidate);
            }
            let mut costs = [0; LANES];
            let mut cheapest = 0;
            for classes in self.classes.chunks(CLASSES_AT_ONCE) {
                for sizes in &lanes::part_sizes(simd, &scored, classes)[..classes.len()] {
                    self.cost.add(&mut costs, sizes);
                }
                cheapest = costs.iter().fold(u64::MAX, |cheapest, &cost| cheapest.min(cost));
                if cheapest >= self.best {
                    continue 'blocks;
                }
            }
            self.best = cheapest;
            winner = costs.iter().position(|&cost| cost == cheapest).map(|lane| block * LANES + lane);
        }
        winner
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::seed::Seed;

    /// Finds the best guess straight from the definition, with no vectors, symmetry or early exits.
    fn plain_best(rules: &Rules, measure: Measure, history: &[Clue]) -> Code {
        let codes: Vec<Code> = (0..rules.code_count() as u32).map(|index| rules.nth_code(index)).collect();
        let fits = |code: &Code| history.iter().all(|clue| clue.admits(code));
        let candidates: Vec<&Code> = codes.iter().filter(|code| fits(code)).collect();
        let cost = |guess: &Code| {
            let mut parts = HashMap::new();
            candidates.iter().for_each(|code| *parts.entry(code.feedback(guess)).or_insert(0i64) += 1);
            match measure {
                Measure::Knuth => *parts.values().max().unwrap(),
                Measure::Expected => parts.values().map(|size| size * size).sum(),
                Measure::Entropy => (1e6
                    * parts.values().map(|&size| size as f64 * (size as f64).ln()).sum::<f64>())
                .round() as i64,
                Measure::Parts => -(parts.len() as i64),
            }
        };
        *codes.iter().min_by_key(|guess| (cost(guess), !fits(guess))).unwrap()
    }

    #[test]
    fn every_vector_path_follows_the_definition_after_any_history() {
        let mut stream = Seed::new("greedy").stream("test", 0);
        for (pegs, colors, repeats) in
            [(4, "roygbi", true), (4, "0123456", false), (9, "ab", true), (3, "0123456789", true)]
        {
            let rules = Rules::new(pegs, colors, repeats, 10).unwrap();
            for measure in [Measure::Knuth, Measure::Expected, Measure::Entropy, Measure::Parts] {
                for length in [0, 1, 1, 2, 2, 3] {
                    let secret = rules.draw(&mut stream);
                    let guesses =
                        std::iter::repeat_with(|| rules.draw(&mut stream)).filter(|guess| *guess != secret);
                    let view = View {
                        history: guesses
                            .take(length)
                            .map(|guess| Clue::new(guess, secret.feedback(&guess)))
                            .collect(),
                    };
                    let expected = plain_best(&rules, measure, &view.history);
                    for level in lanes::levels() {
                        let mut greedy = Greedy::new(&rules, measure, None);
                        greedy.space.level = level;
                        assert_eq!(
                            greedy.choose(&view, 0).unwrap().guess,
                            expected,
                            "{measure:?} after {view:?}"
                        );
                    }
                }
            }
        }
    }
}
