//! Bots that misbehave. Each gets the right verdict and a helpful message, and its other games are not affected.

use crate::desk::{Desk, Ran, needs, or_skip};

/// Plays five games with `unruly.py`, and asserts their `verdicts`. Also asserts that each game without a fault is the
/// game that `builtin:first` plays.
#[track_caller]
fn play(habits: &str, options: &str, verdicts: &str) -> (Desk, Ran) {
    let desk = Desk::with_unruly();
    let ran = desk.keeper(&format!("run 'python3 unruly.py {habits}' --seed 42 --games 5 --out r {options}"));
    assert_eq!(desk.verdicts("r"), verdicts, "{habits}: {}", ran.err);
    desk.record("clean", "unruly=builtin:first --seed 42 --games 5");
    for (game, clean) in desk.games("r").iter().zip(desk.games("clean")) {
        assert!(*game == clean || game["scores"][0] == 11, "{habits}: {game}");
    }
    desk.keeper("verify r").exits(0);
    assert!(!ran.err.contains('\x1b'), "{}", ran.err);
    (desk, ran.exits(if verdicts == "- - - - -" { 0 } else { 1 }))
}

const GIVEN_UP: &str = "timeout given_up given_up given_up given_up";

#[test]
#[ignore = "slow: waits for a deadline"]
fn a_bot_that_never_flushes_is_told_how() {
    needs!("python3");
    let (_, ran) = play("no-flush", "--start-time 3s", "no_start no_start no_start no_start no_start");
    ran.says("flush=True").says("no_start in 5 games");
}

#[test]
#[ignore = "slow: waits for a deadline"]
fn a_missing_newline_is_named() {
    needs!("python3");
    let (_, ran) = play("no-newline", "--move-time 1s --give-up 1", GIVEN_UP);
    ran.says("no newline").says(r#"{"id": 1, "turn": 1, "guess": "rrrr"}"#);
}

#[test]
fn chatter_changes_nothing_and_draws_one_warning() {
    needs!("python3");
    for habit in ["debug", "dict", "binary", "long", "twice", "answer-end"] {
        let (_, ran) = play(habit, "--jobs 2 --move-time 0 --start-time 0", "- - - - -");
        assert_eq!(ran.err.matches("warning:").count(), 1, "{habit}: {}", ran.err);
    }
}

#[test]
#[ignore = "slow: waits for a deadline"]
fn a_reply_without_id_and_turn_is_shown_the_right_form() {
    needs!("python3");
    let (_, ran) = play("no-id", "--move-time 1s --give-up 1", GIVEN_UP);
    assert!(ran.err.starts_with("warning:"), "{}", ran.err);
    ran.says(r#"looks like {"id":1,"turn":1,"guess":"rrrr"}"#);
}

#[test]
fn crlf_a_bom_and_spaces_are_accepted() {
    needs!("python3");
    assert_eq!(play("windows", "", "- - - - -").1.err, "");
}

#[test]
fn megabytes_of_stderr_are_logged_up_to_the_limit() {
    needs!("python3");
    let (desk, _) = play("stderr", "--logs logs", "- - - - -");
    let log = desk.read("logs/unruly.log");
    assert!(log.contains("--- game 2 ---\ngame 2 turn 1\n") && log.ends_with("at most 8M ---\n"));
    assert!(log.len() < (8 << 20) + 100);
}

#[test]
fn stderr_on_the_opponents_turn_blocks_nobody() {
    needs!("python3");
    let desk = Desk::with_unruly();
    desk.keeper("run --game tictactoe 'python3 unruly.py stderr-after' 'keeper bot heuristic' --games 4")
        .exits(0);
}

#[test]
fn a_crash_is_noticed_without_a_time_limit_and_can_be_replayed() {
    needs!("python3", "sh");
    let (desk, ran) = play("throw", "--move-time 0", "- - crash - -");
    let ran = ran.says("game 3: crash").says("exit status 1").says(r"ValueError: no \u{1b}[31mluck");
    let command = ran.err.lines().find_map(|line| line.trim().strip_prefix("replay: ")).unwrap();
    desk.sh(command).exits(1).says("game 3: crash").prints("game 3 only");
    assert!(!desk.read("r").contains("luck"));
    play("close", "--move-time 0", "- - crash - -").1.says("closed its stdout and kept running");
}

#[test]
fn a_failed_restart_is_a_crash() {
    needs!("python3");
    play("throw once", "--give-up 2", "- - crash crash given_up");
}

#[test]
fn a_reply_just_before_an_exit_decides_the_verdict() {
    needs!("python3");
    let desk = Desk::with_unruly();
    for _ in 0..3 {
        play("illegal", "", "- - illegal - -")
            .1
            .says("\"rrrz\" is not allowed: 'z' is not one of the colors");
        let won = desk.json("run 'python3 unruly.py last-word' --secret rrrr --secret rrrr --secret rrrr");
        assert_eq!(won["bots"][0]["total"], 3);
    }
    play("wrong-type", "", "- - illegal - -").1.says("1234 must be a string");
}

#[test]
fn a_bot_may_exit_after_every_game() {
    needs!("python3");
    let (_, ran) = play("one-game", "", "- - - - -");
    assert_eq!(ran.says("exited after a game").err.matches("warning:").count(), 1);
    assert_eq!(play("one-game", "--fresh", "- - - - -").1.err, "");
}

#[test]
#[ignore = "slow: waits for deadlines"]
fn other_output_does_not_extend_the_deadline() {
    needs!("python3");
    for (habit, evidence) in
        [("late", "more --move-time"), ("flood", "flooded stdout"), ("drip", "only spaces")]
    {
        play(habit, "--move-time 2s", "- - timeout - -").1.says(evidence);
    }
}

#[test]
#[ignore = "slow: waits for deadlines"]
fn a_bot_that_never_reads_cannot_block_the_keeper() {
    needs!("python3");
    play("deaf", "--move-time 1s --give-up 1", GIVEN_UP).1.says("never reads");
    // So many turns at once are far more than a pipe can buffer.
    let desk = Desk::with_unruly();
    desk.keeper("run 'python3 unruly.py deaf' --games 4000 --window 4000 --move-time 500ms --give-up 1")
        .exits(1);
}

#[test]
fn a_bot_that_always_hangs_is_given_up_alike_at_any_jobs() {
    needs!("python3");
    for jobs in [1, 4] {
        let options = format!("--move-time 200ms --give-up 2 --jobs {jobs}");
        play("hang", &options, "timeout timeout given_up given_up given_up")
            .1
            .says("given_up in 3 games (3, 4, 5)");
    }
}

#[test]
#[ignore = "slow: waits for a bot that sleeps"]
fn start_up_does_not_count_against_the_move_time() {
    needs!("python3");
    let desk = Desk::with_unruly();
    desk.keeper("run 'python3 unruly.py slow-start' --move-time 2s --start-time 60s --secret rrrr").exits(0);
}

#[test]
#[ignore = "slow: fills hundreds of megabytes"]
fn a_bot_that_eats_memory_fails_alone() {
    needs!("python3");
    if !or_skip(cfg!(any(target_os = "linux", windows)), "this system has no memory limit") {
        return;
    }
    play("glutton", "--memory 256M", "- - crash - -").1.says("--memory allows 256M");
    play("glutton", "--move-time 0", "- - - - -");
}

/// Asserts that `keeper check` diagnoses each mistake. A mistake consists of a habit of `unruly.py`, the step that must
/// notice it, the status of that step, and words that the step's details must contain.
#[track_caller]
fn assert_check_finds(mistakes: &[(&str, &str, &str, &str)]) {
    needs!("python3", "sleep");
    let desk = Desk::with_unruly();
    for &(habit, step, status, cause) in mistakes {
        let ran =
            desk.keeper(&format!("check 'python3 unruly.py {habit}' --move-time 2s --start-time 6s --json"));
        let report = ran.exits(i32::from(status == "fail")).json();
        let found = report["steps"].as_array().unwrap().iter().find(|found| found["name"] == step).unwrap();
        assert!(
            found["status"] == status && found["details"].to_string().contains(cause),
            "{habit}: {report:#}"
        );
    }
}

#[test]
#[ignore = "slow: waits for deadlines"]
fn check_names_what_keeps_a_bot_from_answering() {
    assert_check_finds(&[
        ("no-flush", "start", "fail", "flush=True"),
        ("no-newline", "reply", "fail", "no newline"),
        ("no-id", "reply", "fail", r#"{\"id\":1,\"turn\":1,"#),
        ("deaf", "reply", "fail", "never reads"),
        ("hang", "reply", "fail", "endless loop"),
        ("slow-start", "start", "warn", "slow to start"),
    ]);
}

#[test]
#[ignore = "slow: runs `keeper check` on seven bots, one of which fills memory"]
fn check_names_chatter_and_waste() {
    assert_check_finds(&[
        ("debug", "quiet", "warn", "file=sys.stderr"),
        ("dict", "quiet", "warn", "Python dict"),
        ("binary", "quiet", "warn", "UTF-8"),
        ("twice", "quiet", "warn", "second or late"),
        ("answer-end", "quiet", "warn", "end"),
        ("stderr", "resources", "warn", "to stderr"),
        ("glutton", "resources", "warn", "MiB of memory"),
    ]);
}

#[test]
fn check_names_what_goes_wrong_in_a_later_game() {
    assert_check_finds(&[
        ("throw", "more_games", "fail", "ValueError"),
        ("illegal", "more_games", "fail", "'z' is not one of the colors"),
        ("one-game", "more_games", "warn", "one process plays many games"),
    ]);
}

#[test]
#[ignore = "slow: waits for deadlines"]
fn check_names_a_timeout_in_a_later_game() {
    assert_check_finds(&[
        ("late", "more_games", "fail", "no reply to turn 1 within 2s"),
        ("flood", "more_games", "fail", "flooded stdout"),
        ("drip", "more_games", "fail", "only spaces"),
    ]);
}

#[test]
#[ignore = "slow: runs `keeper check` on four bots"]
fn check_names_what_would_go_wrong_in_another_run() {
    assert_check_finds(&[
        ("children", "exit", "warn", "left child processes"),
        ("strict", "unknown", "fail", "unknown type"),
        ("fixed-rules", "rules", "warn", "in hello"),
        ("dice", "repeatable", "warn", "seed any randomness"),
    ]);
}

#[test]
#[ignore = "slow: waits for a deadline"]
fn check_names_a_bot_that_does_not_exit() {
    assert_check_finds(&[("immortal", "exit", "fail", "had to be killed")]);
}

#[test]
#[ignore = "slow: waits for a deadline"]
fn check_does_not_tell_a_slow_bot_to_read_the_rules() {
    assert_check_finds(&[("slow-elsewhere", "rules", "warn", "lose such a game on time")]);
}

#[test]
fn check_shows_the_lines_that_led_to_a_fault() {
    needs!("python3");
    let ran = Desk::with_unruly().keeper("check 'python3 unruly.py illegal'");
    ran.exits(1).prints("the last lines exchanged").prints("rrrz");
}
