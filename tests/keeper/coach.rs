//! `explain` and `replay`.

use serde_json::json;

use crate::desk::{Desk, column};

#[test]
fn the_guesses_given_away_add_up_to_the_distance_from_the_optimum() {
    let desk = Desk::new();
    let rules = "--pegs 3 --colors 4 --all --seed 1";
    for bot in ["first", "optimal"] {
        let results = desk.json(&format!("run builtin:{bot} {rules} --out r"));
        let remarks = (1..=64)
            .flat_map(|id| desk.json(&format!("replay r --id {id}"))["remarks"].as_array().unwrap().clone());
        let given_away: f64 = remarks.map(|remark| remark["given_away"].as_f64().unwrap()).sum();
        let distance =
            results["bots"][0]["total"].as_f64().unwrap() - results["optimum"]["total"].as_f64().unwrap();
        assert!((given_away - distance).abs() < 1e-9, "{bot}: {given_away} against {distance}");
    }
}

#[test]
fn explain_counts_codes_and_finds_contradictions() {
    let desk = Desk::new();
    let review = desk.json("explain RRRR=0,0 oooo=0,0 'ryyy = 3,0' --colors 4");
    assert_eq!(column(&review["turns"], "before"), json!([256, 81, 16]));
    assert_eq!(column(&review["turns"], "contradicts"), json!([[], [], [1]]));
    assert_eq!(review["examples"], json!(["yyyy", "gyyy"]));
    assert_eq!(review["best"]["expected_guesses"], 1.5);
    desk.keeper("explain 'rrrr=0,0 rooo=1,0'")
        .exits(0)
        .prints("contradicts turn 1")
        .prints("A best guess is");
    desk.keeper("explain").exits(0).prints("2,401 codes possible").prints("4.676");
}

#[test]
fn large_positions_get_a_heuristic_and_say_so() {
    let desk = Desk::new();
    desk.keeper("explain --pegs 6 --colors 6 rrooyy=1,1").exits(0).prints("heuristic");
    desk.keeper("explain --pegs 16 --colors 16 rrrrrrrrrrrrrrrr=1,0").exits(0).prints("too many codes");
}

#[test]
fn feedback_that_no_secret_fits_names_the_turns() {
    let desk = Desk::new();
    desk.keeper("explain rrrr=0,0 ygbi=1,0 rroo=3,0").refuses("turns 1, 3 (rrrr=0,0, rroo=3,0)");
    desk.keeper("explain roy g=3,1").refuses("GUESS=EXACT,MISPLACED");
    desk.keeper("explain royg=3,1").refuses("no secret fits turn 1");
    desk.keeper("explain royg=200,200").refuses("at most 4");
}

#[test]
fn a_board_is_explained_as_the_heuristic_sees_it() {
    let desk = Desk::new();
    for board in ["'*XOX/*O**/*X**/***O'", ".xox .o.. .x.. ...o", "'. x o x / . o . . / . x . . / . . . o'"] {
        let analysis = desk.json(&format!("explain --game tictactoe {board}"));
        assert_eq!(analysis["defensive"], json!([[10, 0, 0, 0], [5, 0, 8, 4], [1, 0, 13, 0], [5, 4, 8, 0]]));
        assert_eq!(analysis["offensive"], json!([[1, 0, 0, 0], [1, 0, 9, 0], [5, 0, 4, 4], [10, 0, 0, 0]]));
        assert_eq!((&analysis["move"], &analysis["value"]), (&json!([1, 2]), &json!("draw")));
    }
    assert_eq!(desk.json("explain --game tictactoe xox/xoo/ox.")["move"], json!(null));
    assert_eq!(desk.json("explain --game tictactoe --line 3")["value"], "win");
    desk.keeper("explain --game tictactoe xxx/oo./...").exits(0).prints("X has won");
    for (board, reason) in [
        ("xx./.../...", "X has 2 and O has 0"),
        ("xxx/ooo/...", "both X and O have a line"),
        ("xo/../..", "square"),
        ("x0./.../...", "'0' is not a cell"),
        ("x../.../... --size 4", "the rules say 4x4"),
    ] {
        desk.keeper(&format!("explain --game tictactoe {board}")).refuses(reason);
    }
}

#[test]
fn replay_marks_the_move_that_lost() {
    let desk = Desk::new();
    desk.record(
        "r",
        "--game tictactoe builtin:random builtin:perfect --size 3 --opening 0 --seed 1 --games 20",
    );
    for game in desk.games("r") {
        let remarks = &desk.json(&format!("replay r --id {}", game["id"]))["remarks"];
        let blunders: Vec<_> =
            remarks.as_array().unwrap().iter().filter(|it| !it["gave_away"].is_null()).collect();
        assert_eq!(blunders.len(), usize::from(game["scores"][0] != 0.5), "{game}");
        assert!(blunders.iter().all(|blunder| game["bots"][usize::from(blunder["mark"] == "O")] == "random"));
    }
}
