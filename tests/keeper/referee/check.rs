//! `keeper check` with a referee: of the referee itself, and of a bot for its game.

use super::{desk, odd};

/// Checks `odd.py`, and returns the exit status and each step that neither passed nor was skipped, with its details.
fn findings(modes: &str) -> (i32, Vec<(String, String)>) {
    let ran = desk().keeper(&format!("check {} --json", odd(modes)));
    let steps = ran.json()["steps"].as_array().unwrap().clone();
    let noted = steps.iter().filter(|step| step["status"] == "fail" || step["status"] == "warn");
    (
        ran.status,
        noted.map(|step| (step["name"].as_str().unwrap().into(), step["details"].to_string())).collect(),
    )
}

#[test]
#[ignore = "slow: waits for the next second"]
fn a_sound_referee_passes() {
    for modes in ["", "duel", "high", "unlisted"] {
        assert_eq!(findings(modes), (0, Vec::new()), "{modes}");
    }
}

#[test]
#[ignore = "slow: waits for the next second"]
fn what_may_be_intended_is_a_warning() {
    for (modes, step, sign) in [
        ("chatty", "quiet", "thinking"),
        ("duel no-seat", "fair", "seat 1 was never asked"),
        ("duel both-win", "fair", "[1,1]"),
        ("shows-secret", "fair", "is already in its first"),
        ("decimal", "fair", "base 16"),
    ] {
        let (status, found) = findings(modes);
        assert_eq!((status, found.len(), &*found[0].0), (0, 1, step), "{modes}: {found:?}");
        assert!(found[0].1.contains(sign), "{modes}: {found:?}");
    }
}

#[test]
#[ignore = "slow: waits for the next second"]
fn each_mistake_fails_its_step_with_the_lines_and_a_fix() {
    for (modes, step, cause) in [
        ("trusting", "wrong_moves", "TypeError"),
        ("trusting unlisted", "games", "TypeError"),
        ("random", "repeatable", "another answer to the same line"),
        ("remembers", "repeatable", "keep all that it must remember"),
        ("lists-too-many", "games", "which it listed"),
        ("endless", "games", "does not end a game"),
        ("endless unlisted", "games", "does not end a game"),
        ("out-of-range", "games", "out of range"),
        ("reserved", "games", "the protocol's own keys"),
    ] {
        let (status, found) = findings(modes);
        let (name, details) = &found[0];
        assert_eq!((status, &**name), (1, step), "{modes}: {found:?}");
        assert!(
            [cause, "keeper:  {", "fix: "].iter().all(|text| details.contains(text)),
            "{modes}: {details}"
        );
    }
}

#[test]
fn a_referee_that_does_not_start_fails_the_check() {
    let desk = desk();
    desk.write("game/broken.py", "import nothing_of_that_name");
    desk.keeper("check --referee game/broken.py")
        .exits(1)
        .prints("FAIL  starts")
        .prints("nothing_of_that_name");
    desk.keeper("check").exits(2).says("BOT");
}

#[test]
fn a_bot_is_checked_at_a_referees_game() {
    let desk = desk();
    for modes in ["", "duel", "duel unlisted"] {
        desk.keeper(&format!("check bots/digits.py {}", odd(modes)))
            .exits(0)
            .prints("--referee 'game/odd.py ");
    }
    desk.keeper(&format!("check 'bots/digits.py null' {}", odd(""))).exits(1).prints("that is no number");
    let blamed = desk.keeper(&format!("check 'bots/digits.py null' {}", odd("trusting"))).exits(2);
    assert!(!blamed.says("in game 2 of the bot, the referee ends").out.contains("FAIL"));
}
