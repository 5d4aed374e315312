//! Budgets of time, memory, processes and scratch space, and the report of what was used.
#![cfg(target_os = "linux")]

use serde_json::{Value, json};

use crate::desk::{Desk, Ran, column, has_sandbox, lines, needs};

/// Plays one game each with two copies of `greedy.py`, of which only the first has the `habit`. Returns the verdicts of
/// the two games, and the command's output.
fn beside_a_modest_bot(habit: &str, limits: &str) -> (String, Ran) {
    let desk = Desk::with_greedy();
    let bots = format!("'greedy=greedy.py {habit}' 'modest=greedy.py'");
    let ran = desk.keeper(&format!("run {bots} --secret rrrr --move-time 30s {limits} --out record"));
    (desk.verdicts("record"), ran)
}

#[test]
#[ignore = "slow: waits for a deadline"]
fn past_its_game_time_a_bot_times_out_and_the_next_game_starts_afresh() {
    needs!("python3");
    let desk = Desk::with_greedy();
    let games = "--secret oooo --secret rrrr --max-turns 20";
    desk.keeper(&format!("run 'greedy.py sleeps' {games} --game-time 2s --out record"))
        .exits(1)
        .says("--game-time");
    assert_eq!(desk.verdicts("record"), "timeout -");
    assert_eq!(lines(&desk.read("record"))[0]["limits"]["game_time_ms"], 2000);
    desk.keeper("verify record").exits(0);
}

#[test]
#[ignore = "slow: waits for a bot that sleeps"]
fn turns_end_with_the_time_left_only_under_game_time() {
    needs!("python3");
    let desk = Desk::with_greedy();
    let times_left = |options: &str| -> Vec<u64> {
        let ran =
            desk.keeper(&format!("run 'greedy.py sleeps' --secret oooo --max-turns 3 --trace {options}"));
        let endings = ran.err.lines().filter_map(|line| line.split_once(r#","time_left_ms":"#));
        endings.map(|(_, ending)| ending.strip_suffix('}').unwrap().parse().unwrap()).collect()
    };
    assert_eq!(times_left(""), [0; 0]);
    let left = times_left("--game-time 60s");
    assert!(left.len() == 3 && left[0] == 60_000 && left.is_sorted_by(|a, b| a > b), "{left:?}");
}

#[test]
#[ignore = "slow: waits for a deadline"]
fn past_its_run_time_a_bots_other_games_are_given_up() {
    needs!("python3");
    let desk = Desk::with_greedy();
    let bots = "'slow=greedy.py sleeps' builtin:first";
    desk.keeper(&format!("run {bots} --games 200 --max-turns 1 --jobs 2 --run-time 3s --out record"))
        .exits(1)
        .says("its --run-time of 3s");
    let games = desk.games("record");
    let given_up = |bot: &str| {
        games.iter().filter(|game| game["bots"][0] == bot && game["faults"][0]["kind"] == "given_up").count()
    };
    assert!(given_up("slow") >= 150 && given_up("first") == 0);
    assert!(!desk.verdicts("record").contains("timeout"));
    desk.keeper("verify record").exits(0);
}

#[test]
fn total_memory_counts_all_of_a_bots_processes() {
    needs!("python3");
    let (verdicts, ran) = beside_a_modest_bot("spread", "--total-memory 100M");
    assert_eq!(verdicts, "crash -");
    ran.says("than --total-memory 100M allows");
}

#[test]
fn total_memory_does_not_count_what_is_only_reserved() {
    needs!("python3");
    assert_eq!(beside_a_modest_bot("idle-threads", "--total-memory 100M").0, "- -");
}

#[test]
fn threads_count_as_processes() {
    needs!("python3");
    let (verdicts, ran) = beside_a_modest_bot("breed", "--processes 10");
    assert_eq!(verdicts, "crash -");
    ran.says("than --processes 10 allows");
}

#[test]
fn scratch_counts_files_with_and_without_names() {
    needs!("python3");
    if has_sandbox() {
        for habit in ["litter", "nameless"] {
            let (verdicts, ran) = beside_a_modest_bot(habit, "--sandbox --scratch 1M");
            assert_eq!(verdicts, "crash -");
            ran.says("than --scratch 1M allows");
        }
    }
}

#[test]
fn scratch_needs_the_sandbox_which_a_later_option_can_undo() {
    let desk = Desk::new();
    desk.keeper("run builtin:first --scratch 1M").refuses("add --sandbox");
    let undone = desk.record("record", "builtin:first --scratch 1M --sandbox --no-sandbox");
    assert!(undone.contains(r#""sandbox":false}"#), "{undone}");
}

#[test]
fn limits_of_zero_do_not_change_the_record() {
    let desk = Desk::new();
    let run = "builtin:first --games 3 --seed 1";
    let none = "--game-time 0 --run-time 0 --total-memory 0 --processes 0 --scratch 0 --usage usage.json";
    assert_eq!(desk.record("plain", run), desk.record("none", &format!("{run} {none}")));
}

#[test]
fn usage_has_each_bots_moves_time_and_memory() {
    needs!("python3");
    let desk = Desk::with_greedy();
    desk.keeper("run 'busy=greedy.py thinks' builtin:first --secret oooo --max-turns 3 --usage usage.json")
        .exits(0)
        .prints("Processor time")
        .prints("Peak memory");
    let usage: Value = serde_json::from_str(&desk.read("usage.json")).unwrap();
    assert_eq!(column(&usage["bots"], "name"), json!(["busy", "first"]));
    let busy = &usage["bots"][0];
    assert_eq!(busy["moves"], 3);
    assert!(busy["slowest_ms"].as_f64() >= busy["mean_ms"].as_f64() && busy["mean_ms"].as_f64() > Some(0.0));
    assert!(busy["cpu_s"].as_f64() >= Some(0.29) && busy["peak_bytes"].as_u64() > Some(1 << 20), "{busy}");
    assert_eq!(usage["bots"][1]["peak_bytes"], Value::Null);
}
