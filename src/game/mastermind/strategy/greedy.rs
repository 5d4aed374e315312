//! The one-step heuristics: play the guess whose split of the candidates costs least.

use std::sync::OnceLock;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::lanes::{self, Block, CLASSES_AT_ONCE, Columns, LANES};
use super::measure::{Cost, Measure};
use super::space::{Class, Pegs, Space, class_of};
use super::symmetry::{Symmetry, absent_colors};
use crate::game::builtins::Strategy;
use crate::game::mastermind::{Clue, Code, Guess, Rules, View};

/// With fewer candidates, trying a guess is quicker than finding out that it is a mirror image.
const WORTH_FILTERING: usize = 256;

/// Decides once for all secrets that share a history, and only when a game gets there.
pub struct Greedy {
    space: Space,
    cost: Cost,
    opening: Option<Code>,
    root: Position,
}

struct Position {
    candidates: Box<[u32]>,
    decision: OnceLock<Box<Decision>>,
}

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

    fn decision<'a>(&self, position: &'a Position, history: &[Clue]) -> Option<&'a Decision> {
        let decide = || {
            let guess = match self.opening {
                Some(opening) if history.is_empty() => self.space.number(&opening),
                _ => best_guess(&self.space, &self.cost, &position.candidates, history),
            };
            let parts = self.space.split(&position.candidates, guess).into_iter();
            let outcomes = parts
                .filter(|(class, _)| *class != self.space.win)
                .map(|(class, part)| (class, Position::new(part)));
            Box::new(Decision { guess: self.space.spell(guess), outcomes: outcomes.collect() })
        };
        (history.is_empty() || position.candidates.len() > 2)
            .then(|| &**position.decision.get_or_init(decide))
    }
}

impl Strategy<Rules> for Greedy {
    fn choose(&self, View { history }: &View, _seed: u32) -> Option<Guess> {
        let (mut position, mut turn) = (&self.root, 0);
        while let Some(decision) = self.decision(position, &history[..turn]) {
            let Some(clue) = history.get(turn) else { return Some(Guess { guess: decision.guess }) };
            if clue.guess != decision.guess {
                break;
            }
            position = &decision.outcomes.iter().find(|(class, _)| *class == class_of(clue.feedback()))?.1;
            turn += 1;
        }
        // Too few are left to be worth storing, or the history is not of this strategy's making.
        let mut candidates = position.candidates.to_vec();
        candidates.retain(|&code| history[turn..].iter().all(|clue| clue.admits(&self.space.spell(code))));
        (!candidates.is_empty()).then(|| Guess {
            guess: self.space.spell(best_guess(&self.space, &self.cost, &candidates, history)),
        })
    }
}

/// Among the guesses that cost least, the lowest candidate, or else the lowest. `history` leaves `candidates`.
pub fn best_guess(space: &Space, cost: &Cost, candidates: &[u32], history: &[Clue]) -> u32 {
    if candidates.len() <= 2 {
        return candidates[0];
    }
    let floor = cost.floor(candidates.len(), space.classes.len());
    let mut contest = Contest {
        classes: &space.classes,
        cost,
        candidates: space.gather(candidates),
        floor,
        best: u64::MAX,
    };
    let mut challenge = |columns: &Columns| dispatch!(space.level, simd => contest.challenge(simd, columns));
    let mut challenge_by = |guesses: &[u32]| {
        challenge(&Columns::new(&space.rules, &space.gather(guesses))).map(|place| guesses[place])
    };

    if candidates.len() >= WORTH_FILTERING {
        let (symmetry, absent) = (Symmetry::of(space, history), absent_colors(space, candidates));
        if symmetry.excludes_any(absent) {
            let mut guesses = space.all();
            guesses.retain(|&guess| symmetry.is_lowest(space.pegs(guess), absent));
            guesses.sort_by_cached_key(|guess| candidates.binary_search(guess).is_err());
            return challenge_by(&guesses).unwrap_or(candidates[0]);
        }
    }
    let candidate = challenge_by(candidates).unwrap_or(candidates[0]);
    challenge(&space.columns).map_or(candidate, |outsider| outsider as u32)
}

/// The search for a position's cheapest guess.
struct Contest<'a> {
    classes: &'a [Class],
    cost: &'a Cost,
    candidates: Vec<Pegs>,
    floor: u64,
    best: u64,
}

impl Contest<'_> {
    /// The place of the first of the cheapest guesses, if it beats all that were tried before.
    #[simd]
    fn challenge<S: Simd>(&mut self, simd: S, guesses: &Columns) -> Option<usize> {
        let (mut scored, mut winner) = (vec![Block::default(); self.candidates.len()], None);
        'blocks: for block in 0..guesses.blocks() {
            if self.best == self.floor {
                break;
            }
            for (classes, candidate) in scored.iter_mut().zip(&self.candidates) {
                *classes = guesses.score(simd, block, candidate);
            }
            let (mut costs, mut cheapest) = ([0; LANES], 0);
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

    /// The definition, with no vectors, symmetry or early exits.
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
