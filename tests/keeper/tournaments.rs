//! Resuming, sharding, merging and comparing.

use serde_json::json;

use crate::desk::{Desk, column};

const RUNS: [&str; 3] = [
    "builtin:random builtin:knuth --seed 42 --games 11",
    "builtin:first --seed 42 --all --pegs 2",
    "--game tictactoe builtin:random builtin:heuristic other=builtin:random --seed 42 --games 10",
];

#[test]
#[ignore = "slow: resumes about 70 runs"]
fn a_record_cut_anywhere_resumes_to_the_same_bytes() {
    let desk = Desk::new();
    for run in RUNS {
        let whole = desk.record("whole", run);
        let line_ends = whole.match_indices('\n').step_by(9).flat_map(|(end, _)| [end, end + 1]);
        for cut in (0..whole.len()).step_by(whole.len() / 12).chain(line_ends).chain([9, whole.len()]) {
            desk.write("r", &whole[..cut]);
            assert_eq!(desk.record("r", &format!("{run} --resume --jobs 2")), whole, "cut at {cut}");
        }
    }
}

#[test]
fn resuming_takes_the_seed_from_the_record_and_refuses_contradictions() {
    let desk = Desk::new();
    let whole = desk.record("r", "builtin:first --colors 5 --games 20");
    let half = &whole[..whole.len() / 2];
    desk.write("r", half);
    for (options, difference) in [
        ("--seed 1", "the seed"),
        ("--colors 6", "the rules"),
        ("--games 21", "--games (21, not 20)"),
        ("--move-time 1s", "--move-time (1s, not 5s)"),
        ("--fresh", "--fresh"),
        ("builtin:knuth", "the bots"),
    ] {
        desk.keeper(&format!("run builtin:first --out r --resume {options}")).refuses(difference);
        assert_eq!(desk.read("r"), half);
    }
    assert_eq!(desk.record("r", "builtin:first --resume"), whole);
    desk.write("r", format!("{half}\0\0\0"));
    assert_eq!(desk.record("r", "builtin:first --resume"), whole);
    for text in ["my essay".into(), whole.replace('\n', "\r"), half.replacen("\"id\":2", "\"id\":", 1)] {
        desk.write("r", &text);
        desk.keeper("run builtin:first --out r --resume").refuses("r, line");
        assert_eq!(desk.read("r"), text);
    }
}

#[test]
fn shards_merge_to_the_bytes_of_one_run() {
    let desk = Desk::new();
    for (run, shards) in RUNS.into_iter().zip([3, 4, 7]) {
        for part in 1..=shards {
            desk.record(&part.to_string(), &format!("{run} --shard {part}/{shards}"));
        }
        let backwards: Vec<String> = (1..=shards).rev().map(|part| part.to_string()).collect();
        desk.keeper(&format!("merge {} --out merged", backwards.join(" "))).exits(0);
        assert_eq!(desk.read("merged"), desk.record("whole", run));
    }
}

#[test]
fn a_missing_doubled_or_foreign_shard_is_named() {
    let desk = Desk::new();
    for (name, options) in
        [("a", "1 --shard 1/3"), ("b", "1 --shard 2/3"), ("c", "2 --shard 3/3"), ("d", "1 --shard 2/2")]
    {
        desk.record(name, &format!("builtin:first --seed {options}"));
    }
    let kept = desk.record("out", "builtin:first --games 1");
    desk.keeper("merge a b --out out").refuses("missing 1 shard: 3/3");
    desk.keeper("merge a b b --out out").refuses("shard 2/3 is there twice");
    desk.keeper("merge a b c --out out").refuses("c is from another run than a: it differs in the seed");
    desk.keeper("merge a d --out out").refuses("different splits");
    assert_eq!(desk.read("out"), kept);
}

#[test]
fn a_late_entrant_joins_a_finished_tournament() {
    let desk = Desk::new();
    desk.record("class", "builtin:first builtin:random --seed 42");
    desk.record("late", "builtin:knuth --seed 42");
    desk.keeper("merge class late --out all").exits(0);
    assert_eq!(
        desk.read("all"),
        desk.record("whole", "builtin:first builtin:random builtin:knuth --seed 42")
    );
    desk.keeper("merge all late --out twice").refuses("a bot named knuth");
}

#[test]
fn verify_plays_again_and_shows_the_first_difference() {
    let desk = Desk::new();
    desk.record("r", "a=builtin:first b=builtin:knuth --seed 42");
    for bots in
        ["builtin:first builtin:knuth", "b=builtin:knuth 'a=keeper bot first' --jobs 2", "b=builtin:knuth"]
    {
        desk.keeper(&format!("verify r {bots}")).exits(0).prints("as recorded");
    }
    let ran = desk.keeper("verify r b=builtin:knuth:rrrr").exits(1).prints("line 102: game 1 of b differs");
    ran.prints("rrrr 0,0  <- first difference")
        .prints("keeper replay r --id 1 --bot b")
        .prints("--seed 42 --only 1");
    desk.record("t", "--game tictactoe mine=builtin:random --seed 42");
    desk.keeper("verify t builtin:random").exits(0);
    desk.keeper("verify t builtin:perfect").exits(1);
}

#[test]
fn diff_pairs_lone_bots_whatever_their_names() {
    let desk = Desk::new();
    for (name, bot) in [("old", "builtin:first"), ("same", "renamed=builtin:first"), ("new", "builtin:knuth")]
    {
        desk.record(name, &format!("{bot} --seed 42"));
    }
    desk.keeper("diff old same").exits(0).prints("No game differs");
    desk.keeper("diff old new").exits(1).prints("knuth (was first)").prints("better");
    desk.keeper("diff new old --no-worse").exits(1).prints("Got worst").says("got worse");

    let change = &desk.json("diff old new --no-worse")["bots"][0];
    let score = |game: &serde_json::Value| game["scores"][0].as_i64().unwrap();
    let steps: Vec<i64> =
        desk.games("old").iter().zip(desk.games("new")).map(|(old, new)| score(&new) - score(old)).collect();
    let counts = [-1, 0, 1].map(|sign| steps.iter().filter(|step| step.signum() == sign).count());
    assert_eq!(json!([change["better"], change["same"], change["worse"]]), json!(counts));
    assert_eq!(change["difference"], steps.iter().sum::<i64>() as f64 / 100.0);
    let worst = &change["worst"][0];
    assert_eq!(worst["new"].as_i64().unwrap() - worst["old"].as_i64().unwrap(), *steps.iter().max().unwrap());
}

#[test]
fn diff_refuses_other_games_and_reports_other_bots() {
    let desk = Desk::new();
    desk.record("old", "builtin:first builtin:knuth --seed 42");
    for (options, difference) in
        [("--seed 43", "the seed"), ("--seed 42 --pegs 3", "the rules"), ("--seed 42 --games 9", "--games")]
    {
        desk.record("new", &format!("builtin:first {options}"));
        desk.keeper("diff old new").refuses(difference);
    }
    desk.record("new", "builtin:parts builtin:first --seed 42 --move-time 1s");
    desk.keeper("diff old new").exits(1).prints("Only in old: knuth").prints("Only in new: parts");
    desk.keeper("diff old new --no-worse").exits(0);
}

#[test]
fn in_a_pairing_no_worse_judges_the_bot_named_first() {
    let desk = Desk::new();
    desk.record("old", "--game tictactoe v1=builtin:random --seed 42");
    desk.record("new", "--game tictactoe v2=builtin:perfect --seed 42");
    assert_eq!(column(&desk.json("diff old new --no-worse")["bots"], "old_name"), json!(["v1", "heuristic"]));
    desk.keeper("diff new old --no-worse").exits(1);
    desk.keeper("diff old new --no-worse --bot heuristic").exits(1);
}
