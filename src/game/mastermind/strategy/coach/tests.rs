//! Checks each of the coach's claims against a plain search that scores games under the turn limit.

use std::collections::{BTreeMap, HashMap};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::run_review::RunReviewer;
use super::review;
use crate::game::mastermind::{Clue, Code, PALETTE, Rules};
use crate::seed::Seed;

struct PlainSearch {
    codes: Vec<Code>,
    known: HashMap<(Vec<Code>, usize), usize>,
}

impl PlainSearch {
    /// Returns the least total that the `possible` codes can add to the score, with `turns` turns left.
    fn least(&mut self, possible: &[Code], turns: usize) -> usize {
        if turns == 0 || possible.len() == 1 {
            return possible.len();
        }
        let key = (possible.to_vec(), turns.min(possible.len()));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let tells_something =
            |guess: &&Code| possible.iter().any(|code| code.feedback(guess) != possible[0].feedback(guess));
        let guesses: Vec<Code> = self.codes.iter().filter(tells_something).copied().collect();
        let least = guesses.into_iter().map(|guess| self.cost(possible, turns, guess)).min().unwrap();
        self.known.insert(key, least);
        least
    }

    fn cost(&mut self, possible: &[Code], turns: usize, guess: Code) -> usize {
        possible.len() + parts(possible, guess).iter().map(|part| self.least(part, turns - 1)).sum::<usize>()
    }
}

/// Returns the parts that a guess can leave, without the win.
fn parts(possible: &[Code], guess: Code) -> Vec<Vec<Code>> {
    let mut parts: BTreeMap<_, Vec<Code>> = BTreeMap::new();
    for code in possible.iter().filter(|code| **code != guess) {
        parts.entry(code.feedback(&guess)).or_default().push(*code);
    }
    parts.into_values().collect()
}

fn is_close(one: f64, other: f64) -> bool {
    (one - other).abs() < 1e-9
}

/// The pegs, the colours, and whether colours may repeat.
type Board = (usize, usize, bool);

const TINY_BOARDS: [Board; 4] = [(1, 5, true), (2, 3, true), (2, 5, true), (3, 3, true)];
const SMALL_BOARDS: [Board; 3] = [(3, 4, false), (5, 2, true), (3, 4, true)];

/// Plays a random game, and compares all that the coach says about it with a plain search.
fn check_every_claim(
    (pegs, colors, repeats): Board,
    max_turns: usize,
    seed: u64,
) -> Result<(), TestCaseError> {
    let rules = Rules::new(pegs, &PALETTE[..colors], repeats, max_turns as u32).unwrap();
    let mut stream = Seed::new("coach").stream("test", seed);
    let secret = rules.draw(&mut stream);
    let mut history: Vec<Clue> = Vec::new();
    while history.len() < max_turns && !history.last().is_some_and(Clue::is_win) {
        let guess = rules.draw(&mut stream);
        history.push(Clue::new(guess, secret.feedback(&guess)));
    }
    let mut reviewer = RunReviewer::new(&rules);
    reviewer.add_game(1, &history);
    reviewer.add_game(2, &[]);
    let (run, _) = reviewer.review(1);

    let codes: Vec<Code> = (0..rules.code_count() as u32).map(|index| rules.nth_code(index)).collect();
    let mut search = PlainSearch { codes: codes.clone(), known: HashMap::new() };
    let mut possible = codes;
    for (turn, remark) in review(&rules, &history, false).turns.iter().enumerate() {
        let (guess, turns, size) = (remark.clue.guess, max_turns - turn, possible.len() as f64);
        let least = search.least(&possible, turns);
        let given_away = (search.cost(&possible, turns, guess) - least) as f64 / size;
        if let Some(best) = remark.best {
            prop_assert_eq!(search.cost(&possible, turns, best.guess), least);
            prop_assert!(is_close(best.expected_guesses.unwrap(), least as f64 / size));
        }
        prop_assert!(remark.given_away.is_none_or(|claimed| is_close(claimed, given_away)));
        prop_assert!(remark.given_away.is_some() || turns < possible.len(), "it could have been proved");
        prop_assert_eq!(run.given_away_by_turn[turn], remark.given_away);
        prop_assert_eq!((remark.before, run.possible_by_turn[turn]), (Some(possible.len()), Some(size)));
        let squares: usize = parts(&possible, guess).iter().map(|part| part.len().pow(2)).sum();
        prop_assert!(is_close(remark.expected_left.unwrap(), squares as f64 / size));
        prop_assert_eq!(remark.contradicts.is_empty(), possible.contains(&guess));
        for mistake in run.costliest.iter().filter(|mistake| mistake.history.len() == turn) {
            prop_assert!(given_away > 0.0 && is_close(mistake.given_away, given_away));
            prop_assert_eq!(search.cost(&possible, turns, mistake.best), least);
        }
        possible.retain(|code| remark.clue.admits(code));
        prop_assert_eq!(remark.after, Some(possible.len()));
    }
    prop_assert_eq!(run.given_away.is_some(), run.unsolved_turns.is_empty());
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 110, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_claim_is_that_of_a_plain_search(
        board in prop::sample::select(&TINY_BOARDS[..]), max_turns in 1..=10_usize, seed: u64,
    ) {
        check_every_claim(board, max_turns, seed)?;
    }

    #[test]
    #[ignore = "slow: searches every strategy without pruning"]
    fn every_claim_holds_on_larger_boards_too(
        board in prop::sample::select(&SMALL_BOARDS[..]), max_turns in 1..=10_usize, seed: u64,
    ) {
        check_every_claim(board, max_turns, seed)?;
    }
}
