//! Checks that luck is fair, and that the meter's cache changes nothing.

use std::sync::Arc;

use super::*;
use crate::game::deduction::Puzzle;
use crate::game::deduction::reference::{self, Lists};
use crate::seed::Seed;

fn new_meter(puzzle: &Arc<dyn Puzzle>, games: u32) -> Meter {
    Meter::new(Space::new(puzzle.clone()), games)
}

fn history_of(puzzle: &dyn Puzzle, secret: Code, guesses: &[Code]) -> Vec<Clue> {
    let until_won = guesses.iter().position(|guess| *guess == secret).map_or(guesses.len(), |turn| turn + 1);
    guesses[..until_won].iter().map(|&guess| puzzle.clue(&secret, guess)).collect()
}

#[test]
fn over_all_secrets_luck_sums_to_zero_and_has_the_stated_variance() {
    let mut stream = Seed::new("luck").stream("test", 0);
    let boards = [(4, 6, true), (3, 7, false), (7, 2, true), (1, 3, true)];
    let boards = boards.map(|(pegs, colors, repeats)| reference::mastermind(pegs, colors, repeats, 10));
    let lists = [Lists::new(5, 20, 900, 300), Lists::new(3, 9, 90, 30), Lists::new(8, 26, 500, 0)];
    for puzzle in boards.into_iter().chain(lists.map(|lists| lists.rules(1, false, 6).puzzle())) {
        let secrets = reference::secrets(&*puzzle);
        let legal = reference::legal_guesses(&*puzzle, &[]);
        for games in [100, 100_000] {
            let mut meter = new_meter(&puzzle, games);
            let guesses = [(); 5].map(|()| legal[stream.index(legal.len())]);
            let lucks: Vec<Luck> = secrets
                .iter()
                .map(|&secret| meter.measure(&history_of(&*puzzle, secret, &guesses)))
                .collect();
            // Each turn is rounded by a unit at most.
            assert!(lucks.iter().map(|luck| luck.gain).sum::<i64>().abs() <= 5 * secrets.len() as i64);
            let squares: f64 = lucks.iter().map(|luck| (luck.gain as f64).powi(2)).sum();
            let stated: f64 = lucks.iter().map(|luck| luck.variance as f64).sum();
            // A turn's luck averages zero whatever came before, so the variances of the turns add up. Every
            // secret is played, so there is no sampling error, and only rounding separates the two sums.
            assert!((squares / stated - 1.0).abs() < 1e-5, "{puzzle}: {squares} {stated}");
        }
    }
}

#[test]
fn the_cache_changes_no_result() {
    let puzzle = reference::mastermind(4, 7, true, 10);
    let mut stream = Seed::new("memory").stream("test", 0);
    let mut reused = new_meter(&puzzle, 100);
    for game in 0..30 {
        let history =
            history_of(&*puzzle, puzzle.draw(&mut stream), &[(); 4].map(|()| puzzle.draw(&mut stream)));
        reused.bytes += if game % 7 == 0 { 2 * CACHE_BYTES } else { 0 };
        assert_eq!(reused.measure(&history), new_meter(&puzzle, 100).measure(&history));
    }
}

#[test]
fn impossible_turns_have_no_luck() {
    let clue = |guess: &str, class| Clue { guess: guess.parse().unwrap(), class };
    let mut meter = new_meter(&reference::mastermind(4, 7, true, 10), 100);
    let sound = meter.measure(&[clue("vvio", 2)]);
    assert_ne!(sound, Luck::default());
    for unsound in [clue("zzzz", 0), clue("r", 0), clue("rrrrr", 0), clue("rrrr", 20_000)] {
        assert_eq!(meter.measure(&[unsound]), Luck::default());
        assert_eq!(meter.measure(&[clue("vvio", 2), unsound]), sound);
    }
}
