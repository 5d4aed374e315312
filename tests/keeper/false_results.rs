//! Ways in which a user's regression test could pass, or fail, for the wrong reason.

use serde_json::json;

use crate::desk::{Desk, needs};

#[test]
fn a_record_that_is_all_faults_is_called_so() {
    needs!("sh");
    let desk = Desk::new();
    desk.write("bot.sh", r#"echo '{"ready":true}'; read -r hello; read -r turn; exit 1"#);
    desk.record("golden.jsonl", "bot.sh --games 200");
    desk.keeper("verify golden.jsonl bot.sh").exits(0).prints("The same").prints("bot has 200 faults");
    desk.keeper("verify golden.jsonl").exits(0).prints("bot has 200 faults");
    desk.keeper("diff golden.jsonl golden.jsonl").exits(0).prints("bot has 200 faults in both records");
}

#[test]
fn a_better_total_does_not_hide_new_faults() {
    needs!("python3");
    let desk = Desk::new();
    let spoil = r#"import sys; [print(line.replace('"id":3,"turn":1,"guess":"', '"id":3,"turn":1,"guess":"x'), end="", flush=True) for line in sys.stdin]"#;
    desk.write("spoil.py", spoil);
    desk.write("bot.sh", "keeper bot knuth | python3 spoil.py");
    desk.record("old", "bot=builtin:first --seed 42 --games 60");
    desk.record("new", "bot.sh --seed 42 --games 60");
    desk.keeper("diff old new")
        .prints("The faults of bot went from 0 to 1")
        .prints("better, with more faults");
    desk.keeper("diff old new --no-worse").exits(1).says("bot has new faults in 1 game");
    desk.keeper("diff old new --no-worse --allow-faults").exits(0);
    desk.keeper("diff new new --no-worse").exits(0);
    let gate = "report new --format json --max-mean 6";
    let failed = desk.keeper(gate).exits(1).says("within --max-mean 6, but it has 1 fault").json();
    assert_eq!(failed["gates"][0]["passed"], false);
    desk.keeper(&format!("{gate} --allow-faults")).exits(0);
    desk.keeper("report new").exits(0);
    let ran = desk.keeper("diff old new --json").says("went from 0 to 1");
    assert_eq!(
        [&ran.json()["bots"][0]["old_faults"], &ran.json()["bots"][0]["new_faults"]],
        [&json!(0), &json!(1)]
    );
}

#[test]
fn an_opponent_is_not_taken_for_the_built_in_by_its_name() {
    let desk = Desk::new();
    let record = |bots: &str| desk.record("r", &format!("--game tictactoe {bots} --games 10 --seed 1"));
    for opponent in ["heuristic", "heuristic_v2"] {
        record(&format!("mine=builtin:random {opponent}=builtin:random"));
        desk.keeper("verify r mine=builtin:random")
            .refuses(&format!("{opponent} is not the built-in opponent"));
        record(&format!("mine=builtin:random {opponent}=builtin:heuristic"));
        desk.keeper("verify r mine=builtin:random").exits(0);
        desk.keeper("verify r mine=builtin:heuristic").exits(1).prints("differs");
    }
    record("heuristic=builtin:random");
    desk.keeper("verify r builtin:random").exits(0);
}

#[test]
fn a_junit_failure_has_text() {
    let desk = Desk::new();
    desk.write("absent/notes", "");
    desk.record("r", "absent --games 1");
    let junit = desk.keeper("report r --format junit").exits(0).out;
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let failure = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(
        failure
            .text()
            .unwrap()
            .starts_with("absent: no_start: its folder has no entry point\nGame 1 was forfeited")
    );
}
