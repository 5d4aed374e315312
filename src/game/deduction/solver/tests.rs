//! Checks the solver and its bounds against plain searches, in both games.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::bounds::Bounds;
use super::node::{IMPOSSIBLE, Node, UNLIMITED};
use super::scan::Scan;
use super::table::Table;
use super::*;
use crate::game::deduction::reference::{self, Lists, PlainSearch};
use crate::game::deduction::space::Space;
use crate::game::deduction::{Deduction, Puzzle, lanes};
use crate::seed::Seed;
use crate::util::cancel::Cancel;

/// Compares the solver with `plain` under the puzzle's turn limit: with any first guess, and with the last code first.
fn assert_solved_like(plain: &mut PlainSearch, puzzle: Arc<dyn Puzzle>) {
    let turns = puzzle.max_turns();
    let (secrets, legal) = (reference::secrets(&*puzzle), reference::legal_guesses(&*puzzle, &[]));
    let space = Space::new(puzzle.clone());
    let last = legal[legal.len() - 1];
    let optima = [
        (None, plain.least(&secrets, &legal, turns as usize)),
        (Some(last), plain.cost(&secrets, &legal, turns as usize, last)),
    ];
    for (opening, optimum) in optima {
        for breadth in [None, Some(1), Some(3)] {
            let solved = solve(&space, &Options { opening, breadth, ..Options::default() });
            if breadth.is_none() {
                let optimum =
                    if optimum < PlainSearch::FORBIDDEN { Ok(optimum) } else { Err(Unsolved::NoStrategy) };
                assert_eq!(
                    solved.as_ref().map(|plan| plan.total()).map_err(|why| *why),
                    optimum,
                    "{puzzle} {opening:?}"
                );
            }
            if let Ok(plan) = solved {
                assert!(plan.worst() <= turns && plan.total() >= optimum, "{puzzle}");
                assert!(opening.is_none_or(|code| code == plan.tree.guess), "{puzzle}");
            }
        }
    }
}

#[test]
fn tiny_boards_agree_with_a_plain_search() {
    let with_repeats =
        [(1, 5), (2, 2), (2, 5), (2, 6), (3, 3), (3, 4), (4, 2), (5, 2)].map(|size| (size, true));
    let without_repeats = [(2, 6), (3, 3), (3, 5), (4, 4)].map(|size| (size, false));
    for ((pegs, colors), repeats) in with_repeats.into_iter().chain(without_repeats) {
        let board = |turns| reference::mastermind(pegs, colors, repeats, turns);
        let mut plain = PlainSearch::new(board(1), PlainSearch::FORBIDDEN);
        (1..=7).for_each(|turns| assert_solved_like(&mut plain, board(turns)));
    }
}

fn check_lists(lists: Lists, seeds: u64) {
    for (seed, hard) in (0..seeds).flat_map(|seed| [(seed, false), (seed, true)]) {
        let mut plain = PlainSearch::new(lists.rules(seed, hard, 1).puzzle(), PlainSearch::FORBIDDEN);
        (1..=7).for_each(|turns| assert_solved_like(&mut plain, lists.rules(seed, hard, turns).puzzle()));
    }
}

#[test]
fn small_lists_agree_with_a_plain_search_in_both_modes() {
    check_lists(Lists::new(5, 26, 1, 0), 1);
    check_lists(Lists::new(5, 26, 2, 2), 3);
    check_lists(Lists::new(1, 8, 6, 2), 2);
    check_lists(Lists::new(2, 8, 16, 6), 6);
    check_lists(Lists::new(3, 5, 30, 15), 4);
    check_lists(Lists::new(5, 2, 20, 10), 2);
    check_lists(Lists::new(7, 2, 40, 10), 2);
}

#[test]
#[ignore = "slow: searches every strategy without pruning"]
fn lists_whose_parts_get_their_own_tables_agree_too() {
    check_lists(Lists::new(2, 8, 45, 10), 3);
    check_lists(Lists::new(3, 7, 50, 25), 4);
    check_lists(Lists::new(4, 6, 70, 30), 3);
    check_lists(Lists::new(6, 3, 90, 40), 2);
}

#[test]
fn a_strategy_for_words_is_the_same_at_any_number_of_jobs() {
    for hard in [false, true] {
        let space = Space::new(Lists::new(4, 16, 400, 300).rules(1, hard, 7).puzzle());
        let options = Options { opening: Some(space.code_at(0)), ..Options::default() };
        let [one, three] = [1, 3].map(|jobs| solve(&space, &Options { jobs, ..options }).unwrap().tree);
        assert_eq!(one, three);
    }
}

#[test]
fn every_vector_path_gives_the_plain_bounds() {
    let mut stream = Seed::new("bounds").stream("test", 0);
    let mut puzzles = vec![reference::mastermind(4, 6, true, 10), reference::mastermind(6, 3, true, 10)];
    for lists in [Lists::new(5, 9, 600, 100), Lists::new(3, 12, 700, 100), Lists::new(7, 4, 600, 100)] {
        puzzles.extend([false, true].map(|hard| lists.rules(1, hard, 10).puzzle()));
    }
    for (puzzle, size) in
        puzzles.iter().flat_map(|puzzle| [3, 6, 13, 36, 254, 400].map(|size| (puzzle, size)))
    {
        let mut space = Space::new(puzzle.clone());
        let history = reference::random_history(&**puzzle, 1, &mut stream);
        let legal: Vec<u32> =
            reference::legal_guesses(&**puzzle, &history).iter().map(|code| space.number(code)).collect();
        let stride = space.shape.secrets.len() / size;
        let set: Vec<u32> = space.shape.secrets.iter().copied().step_by(stride).take(size).collect();

        let bounds = Bounds::new(&space, false);
        let floor = |part: usize| {
            if bounds.is_small_set(size) { 2 * part as u32 - 1 } else { bounds.floor(part, UNLIMITED) }
        };
        let bound = |guess| {
            size as u32 + space.parts_left(&set, guess).iter().map(|(_, part)| floor(part.len())).sum::<u32>()
        };
        let expected: Vec<(u32, u32)> = legal.iter().map(|&guess| (bound(guess), guess)).collect();
        let (least, _) = *expected.iter().min().unwrap();
        for level in lanes::levels() {
            space.level = level;
            let (table, demands) = (&Table::whole(&space), space.demands_after(&history));
            let node = Node { table, candidates: &set, demands, turns: UNLIMITED, depth: 1 };
            let rows = table.rows(&set);
            for limit in [0, least + 2, IMPOSSIBLE] {
                let mut scan = Scan::new(node, &rows, limit);
                assert_eq!(Bounds::new(&space, false).one_step(&mut scan), least, "{puzzle}, {size}");
                assert!(
                    scan.listed.iter().eq(expected.iter().filter(|(bound, _)| *bound < limit)),
                    "{puzzle}, {size}"
                );
            }
        }
    }
}

#[test]
fn a_narrow_search_that_is_stopped_keeps_the_best_that_it_reported() {
    let cancel = Cancel::default();
    let reported = AtomicU32::new(0);
    let stop_at_breadth_2 = |progress: Progress| {
        if progress.breadth == Some(2) && !cancel.is_cancelled() {
            reported.store(progress.best.unwrap(), Relaxed);
            cancel.cancel();
        }
    };
    let options = Options {
        breadth: Some(8),
        cancel: Some(&cancel),
        progress: &stop_at_breadth_2,
        ..Options::default()
    };
    let kept = solve(&Space::new(reference::mastermind(4, 7, true, 10)), &options).unwrap().total();
    assert_eq!(kept, u64::from(reported.into_inner()));
    assert!((11229..11378).contains(&kept), "between the optimum and builtin:entropy: {kept}");
}

#[test]
fn progress_rises_to_the_end() {
    let shares = Mutex::new(Vec::new());
    let progress = |progress: Progress| shares.lock().unwrap().push(progress.done);
    solve(
        &Space::new(reference::mastermind(4, 7, true, 10)),
        &Options { progress: &progress, ..Options::default() },
    )
    .unwrap();
    let shares = shares.into_inner().unwrap();
    assert!(shares.is_sorted() && shares[0] == 0.0 && (0.9..=1.0).contains(shares.last().unwrap()));
}
