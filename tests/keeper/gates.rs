//! Gates, such as `--max-mean`, which make `run` and `report` fail when a bot misses a threshold.

use serde_json::json;

use crate::desk::{Desk, column};

#[test]
fn lost_games_have_a_gate() {
    let desk = Desk::new();
    let run = "run builtin:first --seed 42 --games 20 --max-turns 5";
    let losses = desk.json(run)["bots"][0]["losses"].as_u64().unwrap();
    desk.keeper(&format!("{run} --max-losses {losses}")).exits(0);
    desk.keeper(&format!("{run} --max-losses {}", losses - 1))
        .exits(1)
        .says(&format!("the losses of first are {losses}, above"));
}

#[test]
fn a_report_shows_its_gates_and_fails_with_them() {
    let desk = Desk::new();
    let gates = "--max-mean 5.5 --max-losses 0";
    let run = desk
        .keeper(&format!("run builtin:first builtin:knuth --seed 42 --games 30 --out r --json {gates}"))
        .exits(1);
    let report = |format| {
        desk.keeper(&format!("report r --format {format} {gates}")).exits(1).says("the mean of first is")
    };
    assert_eq!(report("json").out, run.out);
    assert_eq!(column(&run.json()["gates"], "passed"), json!([true, true, false, true]));
    report("markdown").prints("## Gates").prints("FAILED");

    let junit = report("junit").out;
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let counts = ["tests", "failures"].map(|name| junit.root_element().attribute(name).unwrap());
    let failure = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(counts == ["64", "1"] && failure.text().unwrap().contains("above --max-mean 5.5"));

    assert!(desk.keeper("report r --format json").exits(0).json().get("gates").is_none());
    desk.keeper(&format!("report r --bot knuth {gates}")).exits(0);
    desk.keeper("report r --min-mean 1")
        .refuses("--min-mean is for tic-tac-toe, not for Mastermind; drop it");
}

#[test]
fn the_keepers_own_opponent_is_not_gated() {
    let desk = Desk::new();
    desk.keeper("run --game tictactoe builtin:perfect --size 3 --seed 1 --opening 0 --out r --max-losses 0")
        .exits(0);
    let gates = &desk.keeper("report r --format json --max-losses 0").exits(0).json()["gates"];
    assert_eq!(column(gates, "bot"), json!(["perfect"]));
}
