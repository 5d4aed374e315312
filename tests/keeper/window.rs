//! `--window` gives the records of lock-step play, whatever the bot does.

use crate::desk::{Desk, needs};

/// Asserts that a run writes the same record with and without `--window`. The record is left in the file `r`.
#[track_caller]
fn compare(arguments: &str, window: u32) -> Desk {
    let desk = Desk::with_unruly();
    let stepped = desk.record("stepped", &format!("{arguments} --seed 42"));
    assert_eq!(desk.record("r", &format!("{arguments} --seed 42 --window {window}")), stepped, "{arguments}");
    desk
}

#[test]
fn only_the_game_that_kills_a_buffering_bot_is_blamed() {
    needs!("python3");
    let desk = compare("'python3 unruly.py thrifty die' --games 8", 8);
    assert_eq!(desk.verdicts("r"), "- - crash - - - - -");
}

#[test]
fn other_faults_and_chatter_stay_in_their_games() {
    needs!("python3");
    for (habits, verdicts) in
        [("illegal", "- - illegal - - -"), ("one-game", "- - - - - -"), ("debug twice", "- - - - - -")]
    {
        let desk = compare(&format!("'python3 unruly.py {habits}' --games 6 --move-time 2s"), 4);
        assert_eq!(desk.verdicts("r"), verdicts);
    }
}

#[test]
#[ignore = "slow: waits for deadlines"]
fn a_timeout_stays_in_its_game() {
    needs!("python3");
    let desk = compare("'python3 unruly.py stall' --games 6 --move-time 2s", 4);
    assert_eq!(desk.verdicts("r"), "- - timeout - - -");
}

#[test]
#[ignore = "slow: plays thousands of turns with long lines"]
fn long_histories_and_long_replies_cannot_deadlock_the_pipes() {
    needs!("python3");
    compare("'python3 unruly.py stubborn' --max-turns 300 --games 16", 16);
    compare("'python3 unruly.py stubborn long' --max-turns 40 --games 64", 64);
}

#[test]
fn two_piped_bots_share_a_window() {
    let desk = compare("--game tictactoe 'a=keeper bot random' 'b=keeper bot heuristic' builtin:random", 16);
    assert_eq!(desk.games("r").len(), 300);
}
