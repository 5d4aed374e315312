//! `run --against`, the turn seeds of a duel, and the records that hold both.

use serde_json::json;

use crate::desk::{Desk, ROOT, column, lines};

const DUEL: &str = "--game tictactoe --size 3 --seed 1 --games 20";
const GAUNTLET: &str =
    "a=builtin:perfect b=builtin:heuristic --against builtin:random --against builtin:heuristic";

#[test]
fn identical_bots_tie_in_whatever_order_they_are_named() {
    let desk = Desk::new();
    let run = desk.json(&format!("run {} builtin:heuristic {DUEL}", ["builtin:random"; 20].join(" ")));
    let copies = &run["bots"].as_array().unwrap()[1..];
    let results = |bot: &serde_json::Value| json!([bot["rank"], bot["total"], bot["elo"], bot["interval"]]);
    assert!(copies.iter().all(|copy| results(copy) == results(&copies[0])), "{run}");
    let total = |bots: &str| desk.json(&format!("run {bots} {DUEL}"))["bots"][0]["total"].clone();
    assert_eq!(total("builtin:random builtin:heuristic"), total("builtin:heuristic builtin:random"));
}

#[test]
fn named_bots_play_only_their_opponents_and_only_they_are_ranked_and_judged() {
    let desk = Desk::new();
    let gates = "--min-mean 0.45 --opening 0";
    let run = desk.json(&format!("run {GAUNTLET} {DUEL} {gates} --out r"));
    let pairings: Vec<_> = desk.games("r").into_iter().filter(|game| game["id"] == 1).collect();
    let expected = json!([["a", "random"], ["a", "heuristic"], ["b", "random"], ["b", "heuristic"]]);
    assert_eq!(column(&json!(pairings), "bots"), expected);
    assert_eq!(column(&run["bots"], "opponent"), json!([false, false, true, true]));
    assert_eq!([&run["bots"][0]["rank"], &run["bots"][2]["rank"]], [&json!(1), &json!(null)]);
    assert_eq!(column(&run["bots"][0]["against"], "name"), json!(["heuristic", "random"]));
    assert_eq!(column(&run["gates"], "bot").as_array().unwrap().len(), 2);
    assert_eq!(desk.keeper("report r --format json --min-mean 0.45").exits(0).json(), run);
    desk.keeper("report r").prints("The opponents have no rank");
    desk.keeper("report r --format html").exits(0);
    desk.keeper("run builtin:first --against builtin:knuth").refuses("--against is for tic-tac-toe");
}

#[test]
fn a_named_bot_is_judged_whatever_its_name() {
    let desk = Desk::new();
    desk.record("r", &format!("builtin:perfect heuristic=builtin:random {DUEL} --opening 0"));
    desk.keeper("report r --max-losses 0").exits(1).says("the losses of heuristic");
}

#[test]
fn no_worse_judges_each_named_bot_and_no_opponent() {
    let desk = Desk::new();
    let record = |name, [a, b]: [&str; 2]| {
        desk.record(name, &format!("a=builtin:{a} b=builtin:{b} --against rival=builtin:random {DUEL}"))
    };
    record("old", ["random", "heuristic"]);
    record("better", ["perfect", "heuristic"]);
    record("mixed", ["perfect", "random"]);
    desk.keeper("diff old better --no-worse").exits(0);
    desk.keeper("diff old mixed --no-worse").exits(1).says("the total of b got worse");
    desk.record(
        "apart",
        &format!("a=builtin:random --against b=builtin:random --against c=builtin:random {DUEL}"),
    );
    desk.keeper("diff old apart --no-worse").refuses("no pairing in common");
}

#[test]
fn a_gauntlet_is_verified_resumed_and_merged() {
    let desk = Desk::new();
    let run = format!("{GAUNTLET} {DUEL}");
    let whole = desk.record("r", &run);
    assert!(whole.contains(r#""format":2"#) && whole.contains(r#""opponents":2"#));
    desk.keeper("verify r a=builtin:perfect b=builtin:heuristic").exits(0).prints("80 games");
    desk.keeper("verify r b=builtin:heuristic").exits(0).prints("40 games");
    desk.keeper("verify r b=builtin:random").exits(1).prints("differs");

    desk.write("r", &whole[..whole.len() / 2]);
    let round_robin = run.replace("--against ", "");
    desk.keeper(&format!("run {round_robin} --out r --resume")).refuses("--against");
    assert_eq!(desk.record("r", &format!("{run} --resume --jobs 2")), whole);
    for part in [1, 2] {
        desk.record(&format!("shard{part}"), &format!("{run} --shard {part}/2"));
    }
    desk.keeper("merge shard1 shard2 --out merged").exits(0);
    assert_eq!(desk.read("merged"), whole);

    desk.record("r", &format!("builtin:perfect --against mine=builtin:random {DUEL}"));
    desk.keeper("verify r builtin:perfect").refuses("mine=BOT");
    desk.keeper("verify r builtin:perfect mine=builtin:random").exits(0);
}

#[test]
fn a_record_of_format_1_keeps_its_turn_seeds_and_its_lone_bot() {
    let desk = Desk::new();
    let released = std::fs::read_to_string(format!("{ROOT}/tests/samples/tictactoe-dice-1.jsonl")).unwrap();
    let bot = "'dice=keeper bot random'";
    desk.write("old", &released);
    desk.keeper(&format!("verify old {bot}")).exits(0).prints("The same");
    desk.keeper("verify old dice=builtin:perfect").exits(1).prints("To play it again: keeper verify old");
    assert_eq!(
        column(&desk.keeper("report old --format json --max-losses 99").json()["gates"], "bot"),
        json!(["dice"])
    );

    desk.write("part", &released[..released.len() / 2]);
    assert_eq!(desk.record("part", &format!("{bot} --resume")), released);
    let anew = desk.record("new", &format!("{bot} --game tictactoe --seed 7 --games 10"));
    assert_ne!(lines(&anew)[1..], lines(&released)[1..]);
    desk.keeper("diff old new").exits(1).says("only one of the records has format 1");
    desk.keeper("merge old new --out both").refuses("the record's format");
}
