//! Checks the heuristics against their definitions.

use std::collections::HashMap;

use super::*;
use crate::game::deduction::reference::{self, Lists};
use crate::game::deduction::{Puzzle, lanes};
use crate::seed::Seed;

/// Finds the best guess straight from the definition, with no vectors, symmetry or early exits.
fn plain_best(puzzle: &dyn Puzzle, measure: Measure, candidates: &[Code], history: &[Clue]) -> Code {
    let cost = |guess: &Code| {
        let mut parts = HashMap::new();
        candidates.iter().for_each(|code| *parts.entry(puzzle.class(code, guess)).or_insert(0i64) += 1);
        let information = || parts.values().map(|&size| size as f64 * (size as f64).ln()).sum::<f64>();
        match measure {
            Measure::Knuth => *parts.values().max().unwrap(),
            Measure::Expected => parts.values().map(|size| size * size).sum(),
            Measure::Entropy => (1e6 * information()).round() as i64,
            Measure::Parts => -(parts.len() as i64),
        }
    };
    let legal = reference::legal_guesses(puzzle, history);
    legal.into_iter().min_by_key(|guess| (cost(guess), !candidates.contains(guess))).unwrap()
}

#[test]
fn every_vector_path_follows_the_definition_after_any_history() {
    let mut stream = Seed::new("greedy").stream("test", 0);
    let boards = [(4, 6, true), (4, 7, false), (9, 2, true), (3, 10, true)];
    let mut puzzles =
        Vec::from(boards.map(|(pegs, colors, repeats)| reference::mastermind(pegs, colors, repeats, 10)));
    for lists in [Lists::new(5, 12, 400, 200), Lists::new(3, 9, 150, 100), Lists::new(7, 4, 300, 100)] {
        puzzles.extend([false, true].map(|hard| lists.rules(1, hard, 10).puzzle()));
    }
    for puzzle in puzzles {
        let mut space = Space::new(puzzle.clone());
        for measure in [Measure::Knuth, Measure::Expected, Measure::Entropy, Measure::Parts] {
            let cost = Cost::new(measure, space.shape.codes);
            for turns in [0, 1, 1, 2, 2, 3] {
                let history = reference::random_history(&*puzzle, turns, &mut stream);
                let mut codes = reference::secrets(&*puzzle);
                codes.retain(|code| history.iter().all(|clue| puzzle.fits(code, clue)));
                let expected = plain_best(&*puzzle, measure, &codes, &history);
                let candidates: Vec<u32> = codes.iter().map(|code| space.number(code)).collect();
                for level in lanes::levels() {
                    space.level = level;
                    let best = space.code_at(best_guess(&space, &cost, &candidates, &history));
                    assert_eq!(best, expected, "{puzzle}: {measure:?} after {history:?}");
                }
            }
        }
    }
}
