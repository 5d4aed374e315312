//! A verdict does not depend on `--window`, on a rival bot, or on how busy the machine is.
#![cfg(target_os = "linux")]

use std::process::{Child, Stdio};
use std::time::Duration;

use crate::desk::{Desk, needs, wait_until};

/// Five games that `greedy.py` loses in three turns each, since it only ever guesses `rrrr`.
const FIVE_LOST_GAMES: &str =
    "--secret oooo --secret yyyy --secret gggg --secret bbbb --secret iiii --max-turns 3";

#[test]
fn a_crash_just_after_a_reply_gives_one_record_at_any_window() {
    needs!("python3");
    let desk = Desk::with_greedy();
    let records = [1, 2, 8, 64].map(|window| {
        desk.record("record", &format!("'greedy.py late-bug' {FIVE_LOST_GAMES} --seed 1 --window {window}"))
    });
    assert_eq!(desk.verdicts("record"), "- - crash - -");
    assert!(records.iter().all(|record| *record == records[0]));
}

#[test]
fn a_crash_is_not_taken_for_an_exit_between_games_because_another_game_has_just_ended() {
    needs!("python3");
    let desk = Desk::with_greedy();
    let secrets =
        "--secret oooo --secret rrrr --secret oooo --secret rrrr --secret rrrr --secret rrrr --secret rrrr";
    for window in 1..=4 {
        desk.record("record", &format!("'greedy.py late-bug' {secrets} --max-turns 3 --window {window}"));
        assert_eq!(desk.verdicts("record"), "- - crash - - - -", "--window {window}");
    }
}

#[test]
#[ignore = "slow: keeps every processor busy"]
fn a_rival_that_keeps_the_processors_busy_causes_no_timeout() {
    needs!("python3");
    let desk = Desk::with_greedy();
    let bots = "'honest=greedy.py thinks' 'hog=greedy.py hog'";
    desk.keeper(&format!(
        "run {bots} --game tictactoe --size 3 --games 2 --move-time 400ms --start-time 60s"
    ))
    .exits(0);
}

#[test]
#[ignore = "slow: keeps every processor busy"]
fn more_jobs_than_cores_cause_no_timeout() {
    needs!("python3");
    let desk = Desk::with_greedy();
    desk.keeper(
        "run 'greedy.py thinks' --games 32 --max-turns 1 --jobs 16 --move-time 400ms --start-time 60s",
    )
    .exits(0);
}

#[test]
#[ignore = "slow: keeps every processor busy"]
fn a_bot_that_its_own_children_slow_down_still_times_out() {
    needs!("python3");
    let desk = Desk::with_greedy();
    desk.record("record", "'greedy.py hog spins' --games 1 --move-time 200ms --start-time 60s");
    assert_eq!(desk.verdicts("record"), "timeout");
}

/// Waits until the process whose id is in the file `pid` has stopped itself, and then stops the keeper too, for longer
/// than the time limit. Resumes both, and asserts that the run succeeds.
fn pause_with_its_child(desk: &Desk, mut keeper: Child) {
    wait_until("it pauses", || {
        desk.path("pid").exists() && desk.sh("grep -q '^State:.T' /proc/$(cat pid)/status").status == 0
    });
    desk.sh(&format!("kill -STOP {}", keeper.id())).exits(0);
    std::thread::sleep(Duration::from_secs(4));
    desk.sh(&format!("kill -CONT $(cat pid) {}", keeper.id())).exits(0);
    assert!(keeper.wait().unwrap().success());
}

fn start(desk: &Desk, arguments: &str) -> Child {
    desk.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
#[ignore = "slow: pauses for four seconds"]
fn a_pause_of_keeper_and_bot_is_no_timeout() {
    needs!("python3");
    let desk = Desk::with_greedy();
    pause_with_its_child(&desk, start(&desk, "run 'greedy.py pauses' --secret rrrr --move-time 3s"));
}

#[test]
#[ignore = "slow: pauses for four seconds"]
fn a_pause_during_a_build_is_no_failure() {
    needs!("python3");
    let desk = Desk::with_greedy();
    desk.write("bot/bot.py", desk.read("greedy.py"));
    desk.write("bot/make.sh", format!("echo $$ > '{}'; kill -STOP $$", desk.path("pid").display()));
    desk.write("bot/bot.toml", "build = ['sh', 'make.sh']\nrun = ['python3', 'bot.py']");
    pause_with_its_child(&desk, start(&desk, "run bot --secret rrrr --build-time 3s"));
}

#[test]
#[ignore = "slow: waits for a deadline"]
fn a_timeout_after_a_slow_end_message_says_that_the_time_for_it_counts() {
    needs!("python3");
    let desk = Desk::with_greedy();
    let ran = desk.keeper("run 'greedy.py slow-end' --secret rrrr --secret rrrr --move-time 1s").exits(1);
    assert!(!ran.says(r#"over "end" counts too"#).err.contains("flush"));
}

#[test]
#[ignore = "slow: waits for a bot that thinks"]
fn a_bot_that_cannot_run_twice_plays_every_game() {
    needs!("python3");
    let desk = Desk::with_greedy();
    desk.keeper("run 'greedy.py lock thinks' --games 8 --max-turns 1 --jobs 2 --out record")
        .exits(0)
        .says("one plays at a time");
    assert_eq!(desk.verdicts("record"), ["-"; 8].join(" "));
}

#[test]
fn under_a_memory_limit_numeric_libraries_get_one_thread_unless_the_user_says_otherwise() {
    let desk = Desk::new();
    desk.write("bot.sh", "echo \"threads: $OPENBLAS_NUM_THREADS,$OMP_NUM_THREADS.\" >&2");
    let run = |settings: &str, options: &str| {
        desk.sh(&format!(
            "unset OPENBLAS_NUM_THREADS OMP_NUM_THREADS; {settings} keeper run bot.sh {options}"
        ))
    };
    run("", "").says("threads: ,.");
    run("", "--memory 512M").says("threads: 1,1.");
    run("", "--total-memory 512M").says("threads: 1,1.");
    run("OPENBLAS_NUM_THREADS=4", "--memory 512M").says("threads: 4,");
}

#[test]
fn the_replay_command_plays_the_same_game_among_many_secrets() {
    needs!("python3");
    let desk = Desk::with_greedy();
    let colors = ["o", "y", "g", "b", "i"];
    let secrets = colors.map(|first| colors.map(|second| format!("{first}{second}vv\n")).concat()).concat();
    desk.write("secrets", secrets);
    let ran = desk.keeper("run 'greedy.py late-bug' --secrets secrets --max-turns 3 --out whole").exits(1);
    let replay = ran.err.lines().find_map(|line| Some(&line[line.find("keeper run")?..])).unwrap();
    desk.sh(&format!("{replay} --out alone")).exits(1);
    assert_eq!(desk.games("alone"), desk.games("whole")[2..3]);
}
