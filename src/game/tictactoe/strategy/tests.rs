//! Tests the rules and the built-in bots against counts of whole game trees, and against plain minimax.

use std::collections::{HashMap, HashSet};

use super::builtins::Random;
use super::heuristic::Heuristic;
use super::memory::CachedHeuristic;
use super::perfect::Perfect;
use crate::game::builtins::Strategy;
use crate::game::tictactoe::{Board, Cell, Mark, Rules, State};
use crate::game::{Game, Outcome};
use crate::seed::Seed;

fn rules(size: usize, line: usize) -> Rules {
    Rules::new(size, line).unwrap()
}

fn board(state: &State) -> &Board {
    &Rules::view(state).board
}

fn after(rules: &Rules, state: &State, cell: Cell) -> State {
    let mut next = state.clone();
    rules.play(&mut next, cell).unwrap();
    next
}

/// Counts the games from `state` that `seat` wins, draws and loses. If there is a `strategy`, that seat follows it. On
/// every other turn, all moves are tried.
fn count_outcomes(
    rules: &Rules,
    state: &State,
    seat: usize,
    strategy: Option<&dyn Strategy<Rules>>,
) -> [u64; 3] {
    let Some(due) = rules.due(state) else {
        return [2, 1, 0].map(|halves| (rules.score(state, seat).halves() == halves).into());
    };
    let moves: Vec<Cell> = match strategy.filter(|_| due.seat == seat) {
        Some(strategy) => vec![strategy.choose(Rules::view(state), 0).unwrap()],
        None => board(state).empty_cells().collect(),
    };
    let counts =
        moves.into_iter().map(|cell| count_outcomes(rules, &after(rules, state, cell), seat, strategy));
    counts.fold([0; 3], |sum, counts| std::array::from_fn(|at| sum[at] + counts[at]))
}

/// Adds `state` and every position that can follow it to `seen`, and returns the size of `seen`.
fn count_positions(rules: &Rules, state: &State, seen: &mut HashSet<u64>) -> usize {
    let key = board(state)
        .symbols()
        .iter()
        .fold(0, |key, &symbol| 3 * key + u64::from(symbol == b'X') + 2 * u64::from(symbol == b'O'));
    if seen.insert(key) && rules.due(state).is_some() {
        board(state)
            .empty_cells()
            .for_each(|cell| _ = count_positions(rules, &after(rules, state, cell), seen));
    }
    seen.len()
}

/// Checks the number of `reachable` positions, the `value` of the empty board under perfect play, and the `heuristic`
/// bot's wins, draws and losses as X and as O.
fn check_counts(rules: Rules, reachable: usize, value: Outcome, heuristic: [[u64; 3]; 2]) {
    let start = rules.start(vec![]);
    assert_eq!(count_positions(&rules, &start, &mut HashSet::new()), reachable);
    assert_eq!(Perfect::new(&rules).unwrap().value(board(&start)), value);
    assert_eq!(
        [0, 1].map(|seat| count_outcomes(&rules, &start, seat, Some(&CachedHeuristic::new(&rules)))),
        heuristic
    );
}

#[test]
fn three_by_three() {
    let rules = rules(3, 3);
    assert_eq!(count_outcomes(&rules, &rules.start(vec![]), 0, None), [131_184, 46_080, 77_904]);
    check_counts(rules, 5478, Outcome::Draw, [[72, 4, 0], [332, 121, 4]]);
}

#[test]
#[ignore = "slow: a long proof"]
fn four_by_four() {
    check_counts(rules(4, 4), 9_722_011, Outcome::Draw, [[41_599, 48_288, 0], [487_421, 1_060_827, 0]]);
    check_counts(rules(4, 3), 6_036_001, Outcome::Win, [[195, 0, 0], [8976, 1718, 888]]);
}

#[test]
fn five_by_five_is_a_draw_but_x_wins_half_its_openings() {
    let rules = rules(5, 4);
    let perfect = Perfect::new(&rules).unwrap();
    let empty = rules.empty_board();
    assert_eq!(perfect.value(&empty), Outcome::Draw);
    let replies =
        |board: Board| board.empty_cells().map(|cell| board.after(cell).unwrap()).collect::<Vec<_>>();
    let openings: Vec<Board> = replies(empty).into_iter().flat_map(replies).collect();
    assert_eq!(
        (openings.iter().filter(|board| perfect.value(board) == Outcome::Win).count(), openings.len()),
        (308, 600)
    );
}

/// Returns the minimax value for the side to move. A win is positive, and a sooner win has a larger value.
fn minimax(rules: &Rules, state: &State, known: &mut HashMap<Board, i32>) -> i32 {
    if rules.due(state).is_none() {
        return if rules.winner(board(state)).is_some() {
            -1 - board(state).empty_cells().count() as i32
        } else {
            0
        };
    }
    if let Some(&value) = known.get(board(state)) {
        return value;
    }
    let value = board(state)
        .empty_cells()
        .map(|cell| -minimax(rules, &after(rules, state, cell), known))
        .max()
        .unwrap();
    *known.entry(board(state).clone()).or_insert(value)
}

#[test]
fn perfect_wins_soonest_loses_latest_and_sets_the_most_traps() {
    let mut stream = Seed::new("perfect").stream("test", 0);
    for (rules, pieces) in
        [(rules(3, 3), 0..8), (rules(4, 3), 6..12), (rules(4, 4), 7..14), (rules(5, 4), 16..22)]
    {
        let perfect = Perfect::new(&rules).unwrap();
        let mut known = HashMap::new();
        for pieces in pieces.cycle().take(200) {
            let mut state = rules.start(vec![]);
            for _ in 0..pieces {
                let still_open: Vec<State> = board(&state)
                    .empty_cells()
                    .map(|cell| after(&rules, &state, cell))
                    .filter(|next| rules.due(next).is_some())
                    .collect();
                state = if still_open.is_empty() {
                    state
                } else {
                    still_open[stream.index(still_open.len())].clone()
                };
            }
            // Ranks a move by its value. Among drawing moves, the best leaves the opponent the most losing replies.
            let mut rank = |cell| {
                let next = after(&rules, &state, cell);
                let value = -minimax(&rules, &next, &mut known);
                let replies = board(&next).empty_cells().filter(|_| value == 0);
                std::cmp::Reverse((
                    value,
                    replies
                        .filter(|&reply| minimax(&rules, &after(&rules, &next, reply), &mut known) > 0)
                        .count(),
                ))
            };
            assert_eq!(
                perfect.best_move(board(&state)),
                board(&state).empty_cells().min_by_key(|&cell| rank(cell)),
                "{}",
                board(&state)
            );
        }
    }
}

#[test]
fn memory_is_bounded_and_never_changes_a_move() {
    let rules = rules(4, 4);
    let plain = Heuristic::new(&rules);
    let remembering = CachedHeuristic::holding(&rules, 100);
    for game in 0..500 {
        let mut state = rules.start(vec![]);
        while let Some(due) = rules.due(&state) {
            let view = Rules::view(&state);
            assert_eq!(remembering.choose(view, 0), plain.choose(view, 0));
            state = after(&rules, &state, Random.choose(view, 100 * game + due.turn).unwrap());
        }
    }
    let usage = remembering.memory_use().unwrap();
    assert!(usage.boards <= 100 && usage.hits >= 499 && usage.misses > 100, "{usage:?}");
}

#[test]
fn a_board_with_no_open_path_has_no_best_move() {
    let board: Board = "XOX/XOO/OX*".parse().unwrap();
    let arrays = Heuristic::new(&rules(3, 3)).arrays(&board);
    assert_eq!((board.to_move(), arrays.best_move(&board)), (Mark::X, None));
    assert_eq!(arrays.move_to_play(&board), Some(Cell { row: 2, col: 2 }));
}
