//! A referee that fails stops the run, and is never a bot's fault.

use super::{desk, odd};

#[test]
fn each_failure_is_exit_2_with_its_lines_and_costs_no_bot_a_game() {
    let desk = desk();
    for (mode, bot, cause) in [
        ("trusting", "'bots/digits.py null'", "TypeError"),
        ("out-of-range", "bots/digits.py", "gives the scores [7], which are out of range"),
        ("reserved", "bots/digits.py", r#"uses the key "turn" in "view""#),
        ("large-view", "bots/digits.py", "the limit is 60 KiB"),
        ("long-line", "bots/digits.py", "a line of over 1 MiB"),
        ("endless", "builtin:first", "does not end a game within 10,000 turns"),
        ("lists-too-many", "'bots/digits.py 10'", r#"refuses the move {"digit":10}, which it listed"#),
        ("lists-once", "builtin:first", "a turn that lists no moves"),
    ] {
        for window in [1, 4] {
            let ran = desk.keeper(&format!("run {bot} {} --seed 1 --window {window} --out r", odd(mode)));
            ran.refuses(cause).says(r#"keeper:  {"type":"move","state":{"#).says("fix: ");
            assert!(!desk.read("r").contains("faults"), "{mode}");
        }
    }
}

#[test]
fn a_game_too_large_for_a_record_is_refused_before_it_is_written() {
    let desk = desk();
    desk.write("bots/wordy.py", super::BOT.replace(r#""digit": digit"#, r#""digit": "x" * 60_000"#));
    desk.keeper(&format!("run bots/wordy.py {}", odd("lenient"))).refuses("over 1 MiB in one game");
}

#[test]
fn a_second_answer_fails_the_run_however_late_it_comes() {
    // With two games, the second answer comes after the last line of the run.
    let run = format!("run 'bots/digits.py null' {} --seed 1 --games 2 --out r", odd("twice"));
    let desk = desk();
    desk.keeper(&run).refuses("answers one line twice");
    assert!(!desk.read("r").contains("summary"));
}

#[test]
fn a_long_line_after_the_last_answer_is_refused_like_any_other() {
    desk()
        .keeper(&format!("run builtin:first {} --games 2", odd("long-farewell")))
        .refuses("a line of over 1 MiB");
}

#[test]
fn a_bad_hello_names_its_fix() {
    let desk = desk();
    for (hello, fix) in [
        (r#"{"game":"","move":["a"],"seats":2}"#, r#"make "game" a string"#),
        (r#"{"game":"g","rules":[],"move":["a"],"seats":2}"#, r#"write "rules":{}"#),
        (r#"{"game":"g","move":"a","seats":2}"#, r#"make "move" a list"#),
        (r#"{"game":"g","move":["id"],"seats":2}"#, "another name"),
        (r#"{"game":"g","move":["a"],"seats":3}"#, r#"make "seats" 1 or 2"#),
        (r#"{"game":"g","move":["a"],"seats":1,"best":-1,"worst":5}"#, "from 0 to 30,000"),
        (r#"{"game":"g","move":["a"],"seats":1,"best":0,"worst":30001}"#, "from 0 to 30,000"),
        (r#"{"game":"g","move":["a"],"seats":1,"best":5,"worst":5}"#, "different whole numbers"),
        (r#"{"game":"g","move":["a"],"seats":2,"best":1,"worst":0}"#, "leave both out"),
    ] {
        desk.write("game/hello.sh", format!("read -r line; echo '{hello}'"));
        desk.keeper("run builtin:first --referee game/hello.sh").refuses(fix).says(hello);
    }
}

#[test]
fn a_killed_referee_costs_no_game_and_the_run_resumes() {
    let desk = desk();
    let run = format!("run bots/digits.py {} --seed 1 --games 200", odd(""));
    let whole = desk.record("whole", run.trim_start_matches("run "));
    for pace in ["", "--jobs 2 --window 8"] {
        desk.write("game/kill", "");
        let killed =
            desk.keeper(&format!("{run} {pace} --out r")).refuses("SIGKILL").says("add --resume to go on");
        assert!(
            killed.err.contains("stopped from outside") && !killed.err.contains("each value's type"),
            "{killed:?}"
        );
        assert!((10..200).contains(&desk.games("r").len()) && !desk.read("r").contains("faults"));
        std::fs::remove_file(desk.path("game/kill")).unwrap();
        desk.keeper(&format!("{run} --out r --resume")).exits(0).says("Resuming");
        assert_eq!(desk.read("r"), whole);
    }
}

#[test]
#[ignore = "slow: waits for a deadline"]
fn a_referee_has_ten_seconds_whatever_the_bots_clock_says() {
    let run = format!("run bots/digits.py {} --move-time 1s --out r", odd("slow chatty"));
    let desk = desk();
    desk.keeper(&run).refuses("gives no answer within 10s");
    assert_eq!(desk.games("r").len(), 0);
}
