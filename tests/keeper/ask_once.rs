//! `--ask-once`, which reuses a bot's reply when the same position comes up again.

use std::collections::HashSet;

use crate::desk::{Desk, lines, needs};

/// Returns the messages of type `kind` that the output of `--trace` shows being sent to a bot.
fn sent(trace: &str, kind: &str) -> Vec<serde_json::Value> {
    let sent = trace.lines().filter_map(|line| Some(line.split_once(" <- ")?.1));
    sent.flat_map(lines).filter(|line| line["type"] == kind).collect()
}

#[test]
fn a_bot_that_uses_only_the_history_plays_the_same_games_and_is_asked_nothing_twice() {
    needs!("python3");
    let desk = Desk::with_unruly();
    let run = "unruly.py --pegs 3 --colors 4 --seed 1";
    desk.record("plain", run);
    let ran = desk.keeper(&format!("run {run} --ask-once --jobs 3 --window 4 --trace --out once")).exits(0);
    assert_eq!(desk.games("once"), desk.games("plain"));
    let turns = sent(&ran.err, "turn");
    assert_eq!(
        turns.iter().map(|turn| turn["history"].to_string()).collect::<HashSet<_>>().len(),
        turns.len()
    );
    let ids =
        |lines: &[serde_json::Value]| lines.iter().map(|line| line["id"].as_u64()).collect::<HashSet<_>>();
    assert_eq!(ids(&sent(&ran.err, "end")), ids(&turns));
    assert!(desk.read("once").lines().next().unwrap().ends_with(r#","ask_once":true}"#));
    assert!(!desk.read("plain").contains("ask_once"));
}

#[test]
fn jobs_windows_shards_and_resuming_do_not_change_a_random_bots_record() {
    let desk = Desk::new();
    for game in ["mastermind", "tictactoe"] {
        let run = format!("'r=keeper bot random' --game {game} --games 40 --seed 1");
        let whole = desk.record("whole", &format!("{run} --ask-once"));
        assert_eq!(desk.record("paced", &format!("{run} --ask-once --jobs 3 --window 8")), whole);
        desk.record("1", &format!("{run} --ask-once --shard 1/2"));
        desk.record("2", &format!("{run} --ask-once --shard 2/2"));
        desk.keeper("merge 1 2 --out merged").exits(0);
        assert_eq!(desk.read("merged"), whole);
        desk.write("half", &whole[..whole.len() / 2]);
        assert_eq!(desk.record("half", &format!("{run} --resume")), whole);
        desk.keeper("verify whole 'r=keeper bot random'").exits(0);
        desk.keeper("report whole").prints("only the choices that this seed gave it");
    }
}

#[test]
fn a_fault_is_never_reused() {
    let desk = Desk::new();
    let script = r#"read -r hello; echo '{"ready":true}'
while read -r line; do case $line in *'"turn"'*) echo "${line%\}}"',"row":0,"col":0}';; esac; done"#;
    desk.write("corner.sh", script);
    let ran = desk.keeper(
        "run corner.sh builtin:perfect --game tictactoe --size 3 --opening 0 --games 6 --ask-once --trace",
    );
    let trace: String =
        ran.exits(1).err.split_inclusive('\n').filter(|line| line.starts_with("corner <-")).collect();
    let is_on_taken_cell = |turn: &&serde_json::Value| !turn["board"][0].as_str().unwrap().starts_with('*');
    assert_eq!(sent(&trace, "turn").iter().filter(is_on_taken_cell).count(), 6);
}

#[test]
#[ignore = "slow: waits for a bot that sleeps"]
fn run_suggests_ask_once_for_a_slow_deterministic_bot_only() {
    needs!("python3");
    let desk = Desk::with_unruly();
    desk.write("slow.py", desk.read("unruly.py").replace("    make_noise(reply)\n", "    time.sleep(0.1)\n"));
    let hints = |bot: &str| desk.keeper(&format!("run {bot} --pegs 2 --max-turns 1 --games 10")).exits(0).err;
    assert!(hints("slow.py").contains("--ask-once would have saved"));
    assert_eq!([hints("'slow.py dice'"), hints("slow.py --ask-once")], ["", ""]);
}

#[test]
#[ignore = "slow: runs `keeper check` on three bots"]
fn check_says_whether_a_bot_suits_ask_once() {
    needs!("python3");
    let desk = Desk::with_unruly();
    let by_id = "    if not turn['history'] and turn['id'] % 2:\n        return {'guess': rules['colors'][-rules['pegs']:].ljust(rules['pegs'], rules['colors'][0])}\n    if \"stubborn\"";
    desk.write("by_id.py", desk.read("unruly.py").replace("    if \"stubborn\"", by_id));
    let status = |bot: &str| {
        desk.json(&format!("check {bot}"))["steps"].as_array().unwrap().last().unwrap()["status"].clone()
    };
    assert_eq!(["unruly.py", "by_id.py", "'unruly.py dice'"].map(status), ["pass", "warn", "skip"]);
}

#[test]
#[ignore = "slow: crashes and restarts Python many times"]
fn the_replay_command_repeats_a_crash_that_skipped_turns_caused() {
    let desk = Desk::new();
    // This bot crashes unless it is sent the first turn of every game.
    let bot = r#"
import json, sys
last_guess = {}
for m in map(json.loads, sys.stdin):
    if m["type"] == "turn":
        last_guess[m["id"]] = 0 if m["turn"] == 1 else last_guess[m["id"]] + 1
        print(json.dumps({**m, "guess": "royg"[last_guess[m["id"]] % 4] * 4}), flush=True)
    elif m["type"] == "hello":
        print('{"ready":true}', flush=True)
"#;
    needs!("python3");
    desk.write("bot.py", bot);
    for games in ["--games 9", "--games 20 --shard 2/2", "--all --colors 4", "--secret vvvv --secret rrvv"] {
        let ran = desk
            .keeper(&format!("run bot.py --ask-once --seed 1 {games}"))
            .exits(1)
            .says("without --ask-once");
        let fault = ran.err.lines().find(|line| line.starts_with("fault:")).unwrap();
        let command = ran.err.lines().find_map(|line| line.trim().strip_prefix("replay: keeper ")).unwrap();
        desk.keeper(command).exits(1).says(fault);
    }
}

#[test]
fn diff_states_the_condition_under_which_a_change_is_exact() {
    let desk = Desk::new();
    desk.record("old", "builtin:first --all --colors 3 --seed 1");
    for (option, condition) in [("", "its seed.\n"), ("--ask-once", "its seed, and keeps no state")] {
        desk.record("new", &format!("builtin:knuth --all --colors 3 --seed 1 {option}"));
        desk.keeper("diff old new").exits(1).prints(&format!("exact if the bot does not use {condition}"));
    }
}
