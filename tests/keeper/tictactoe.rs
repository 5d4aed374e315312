//! Round-robin tournaments of tic-tac-toe.

use serde_json::json;

use crate::desk::{Desk, column, needs};

const RUN: &str = "run --game tictactoe --seed 42";

#[test]
fn every_pairing_plays_each_opening_from_both_sides() {
    let desk = Desk::new();
    let results =
        desk.json(&format!("{RUN} a=builtin:random b=builtin:heuristic c=builtin:random --games 2 --out r"));
    let seats = json!([["a", "b"], ["b", "a"], ["a", "c"], ["c", "a"], ["b", "c"], ["c", "b"]]);
    assert_eq!(column(&json!(desk.games("r")), "bots"), seats);
    assert_eq!(
        results["bots"].as_array().unwrap().iter().map(|bot| bot["total"].as_f64().unwrap()).sum::<f64>(),
        6.0
    );
}

#[test]
fn a_lone_bot_meets_the_heuristic_whose_memory_is_reported() {
    let ran = Desk::new().keeper(&format!("{RUN} builtin:heuristic --opening 0 --games 10")).exits(0);
    let ran = ran.prints("0-10-0").prints("Memory of heuristic-2: 64 hits, 16 misses");
    ran.says("8 of 10 games repeated an earlier game move for move");
}

#[test]
fn a_fault_loses_the_game_and_two_absent_bots_both_score_nothing() {
    needs!("python3");
    let desk = Desk::with_unruly();
    desk.write("a/notes", "");
    desk.write("b/notes", "");
    desk.keeper(&format!("{RUN} 'python3 unruly.py illegal' builtin:random --games 4 --out r"))
        .exits(1)
        .says("row 99");
    assert_eq!((&*desk.verdicts("r"), &desk.games("r")[2]["scores"]), ("- - illegal -", &json!([0, 1])));
    let results = desk.keeper(&format!("{RUN} a b builtin:random --games 2 --out r --json")).exits(1).json();
    assert_eq!(column(&results["bots"], "total"), json!([4, 0, 0]));
    desk.keeper("verify r").exits(0);
}

#[test]
#[ignore = "slow: solves positions of the 5x5 board"]
fn perfect_never_loses_a_round_and_beats_the_heuristic_on_five_by_five() {
    let desk = Desk::new();
    let results = desk.json(&format!("{RUN} builtin:perfect --size 5 --line 4 --games 30 --out r"));
    for round in desk.games("r").chunks(2) {
        assert!(round[0]["scores"][0].as_f64().unwrap() + round[1]["scores"][1].as_f64().unwrap() >= 1.0);
    }
    assert_eq!(
        (&results["bots"][0]["name"], &results["bots"][0]["lead"]["significant"]),
        (&json!("perfect"), &json!(true))
    );
}

#[test]
fn the_largest_board_works() {
    let results = Desk::new().json(&format!("{RUN} builtin:random --size 15 --line 5 --opening 8 --games 4"));
    assert_eq!(column(&results["bots"], "wins"), json!([4, 0]));
}
