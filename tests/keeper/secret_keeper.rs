//! `keeper check --secret-keeper`.

use serde_json::{Value, json};

use crate::desk::{Desk, Ran, column, has_sandbox, needs};

fn check(desk: &Desk, arguments: &str) -> Ran {
    let mut command = desk.command(&format!("check --move-time 0 --secret-keeper {arguments}"));
    command.env("STARTS", desk.path("starts"));
    Ran::of(command, "")
}

fn with_keeper() -> Desk {
    let desk = Desk::new();
    desk.write("k.py", include_str!("../bots/secret_keeper.py"));
    desk
}

/// Returns the names of the check's steps that have this status.
fn steps(ran: &Ran, status: &str) -> Value {
    let json = ran.json();
    json["steps"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|step| step["status"] == status)
        .map(|step| step["name"].clone())
        .collect()
}

#[test]
fn keeper_play_passes_every_step_under_any_rules() {
    let desk = Desk::new();
    let ran = check(&desk, "'keeper play --secret rigo' --games 3 --json").exits(0);
    assert_eq!(
        column(&ran.json()["steps"], "name"),
        json!(["build", "transcript", "feedback", "win", "turns", "secrets"])
    );
    assert!(steps(&ran, "warn") == json!(["secrets"]) && ran.out.contains("never changes: it was rigo"));
    let rules = "--pegs 3 --symbols 0123456789 --no-repeats --max-turns 14";
    assert_eq!(
        steps(&check(&desk, &format!("'keeper play {rules}' {rules} --games 6 --json")).exits(0), "fail"),
        json!([])
    );
}

#[test]
fn each_bug_fails_its_own_step_and_is_named() {
    needs!("python3");
    for (habit, step, words) in [
        ("twice", "feedback", "a peg is counted twice"),
        ("swapped", "feedback", "try by hand: with the secret"),
        ("more", "turns", "went on after the 10 turns"),
        ("fewer", "turns", "only 9 of the 10 turns"),
        ("endless", "win", "did not end with `You win!`"),
        ("typo", "transcript", "Turn 1:"),
    ] {
        let ran = check(&with_keeper(), &format!("'k.py {habit}' --games 4 --json")).exits(1).prints(words);
        assert_eq!(steps(&ran, "fail"), json!([step]), "{}", ran.out);
    }
}

#[test]
fn an_echo_in_color_and_a_consistent_cheat_pass() {
    needs!("python3");
    check(&with_keeper(), "'k.py echo cheat' --games 4").exits(0).prints("All is well.\n");
}

#[cfg(unix)]
#[test]
#[ignore = "slow: needs cc"]
fn a_c_program_that_never_flushes_passes_among_other_files_and_in_the_sandbox() {
    needs!("cc");
    let desk = Desk::new();
    desk.write("hw/game.c", include_str!("../bots/secret_keeper.c"));
    desk.write("hw/main.c", "int main(void) { return 0; }");
    let sandbox = if has_sandbox() { "--sandbox" } else { "" };
    check(&desk, &format!("hw --games 3 {sandbox}")).exits(0);
}

#[test]
fn what_does_not_start_or_keeps_no_secret_is_told_so() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("k.py", "print(");
    assert_eq!(steps(&check(&desk, "k.py --json").exits(1).prints("SyntaxError"), "fail"), json!(["build"]));
    check(&desk, "builtin:knuth").refuses("keeps no secret");
    check(&desk, "k.py --game tictactoe").refuses("is for Mastermind");
    check(&desk, "k.py --pegs 20").refuses("handles at most 1,048,576 codes");
    desk.keeper("check k.py --games 3").refuses("--secret-keeper");
}
