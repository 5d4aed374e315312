//! `keeper run` with bots that behave.

use serde_json::json;

use crate::desk::{Desk, column, needs, resaved};

const PAIR: &str = "builtin:random 'piped=keeper bot first' --seed 42 --games 300";

#[test]
#[ignore = "slow: plays 600 games seven times"]
fn jobs_windows_and_fresh_processes_change_no_game() {
    let desk = Desk::new();
    let plain = desk.record("plain", PAIR);
    for options in ["--jobs 2", "--jobs 5", "--jobs auto", "--window 7", "--window 64 --jobs 3"] {
        assert_eq!(desk.record("other", &format!("{PAIR} {options}")), plain, "{options}");
    }
    desk.record("other", &format!("{PAIR} --fresh --jobs 2"));
    assert_eq!(desk.games("other"), desk.games("plain"));
}

#[test]
fn a_game_played_with_only_is_the_same_as_in_the_whole_run() {
    let desk = Desk::new();
    desk.record("all", "builtin:random --seed 42 --games 150");
    desk.record("one", "builtin:random --seed 42 --only 137");
    assert_eq!(desk.games("one"), desk.games("all")[136..137]);
    assert_eq!(desk.json("run builtin:first --games 2000000000 --only 1999999999")["bots"][0]["games"], 1);
}

#[test]
fn a_random_seed_is_shown_and_repeats_the_run() {
    let desk = Desk::new();
    let table = desk.keeper("run builtin:random --out first").exits(0).out;
    let seed = table.split_once("use --seed ").unwrap().1.trim();
    assert!(seed.len() == 32 && seed.chars().all(|c| c.is_ascii_hexdigit()), "{seed}");
    assert_eq!(desk.record("again", &format!("builtin:random --seed {seed}")), desk.read("first"));
    assert_ne!(desk.record("other", "builtin:random"), desk.read("first"));
}

#[test]
fn the_table_has_all_that_a_student_wants() {
    let mut ran = Desk::new().keeper("run builtin:first --seed 42").exits(0);
    assert_eq!(ran.err, "");
    for part in [
        "100/100",
        "6.620",
        "6.518  6.411 to 6.692",
        "+1.841",
        "Worst: 9 (game 8)",
        "7     39  ███",
        "Move time",
    ] {
        ran = ran.prints(part);
    }
}

#[test]
fn ties_share_a_rank_and_losses_cost_one_turn_more() {
    let bots = &Desk::new()
        .json("run builtin:first a=builtin:knuth b=builtin:knuth --secret vvvv --max-turns 5")["bots"];
    assert_eq!(column(bots, "name"), json!(["a", "b", "first"]));
    assert_eq!(column(bots, "rank"), json!([1, 1, 3]));
    assert_eq!((&bots[2]["wins"], &bots[2]["faults"], &bots[2]["total"]), (&json!(0), &json!(0), &json!(6)));
}

#[test]
fn files_of_secrets_and_seeds_read_the_same_however_saved() {
    let desk = Desk::new();
    let expected =
        desk.record("r", "builtin:random --seed 'week 3' --secret bovb --secret GGOO --secret 'r r r y'");
    assert_eq!(column(&json!(desk.games("r")), "secret"), json!(["bovb", "ggoo", "rrry"]));
    for (secrets, seed) in resaved("bovb\nGgOo\n r, r, r, y\n").into_iter().zip(resaved("week 3\n")) {
        desk.write("secrets", secrets);
        desk.write("seed", seed);
        assert_eq!(desk.record("r", "builtin:random --seed-file seed --secrets secrets"), expected);
    }
}

#[test]
fn gates_decide_the_exit_status() {
    let desk = Desk::new();
    desk.keeper("run builtin:first --seed 42 --max-mean 6.62").exits(0);
    desk.keeper("run builtin:first --seed 42 --max-mean 6.61")
        .exits(1)
        .prints("6.620")
        .says("above --max-mean 6.61");
    desk.keeper("run --game tictactoe builtin:random --seed 1 --min-mean 0.5")
        .exits(1)
        .says("mean of random");
    // Gates do not apply to the opponent that the keeper supplies.
    desk.keeper("run --game tictactoe builtin:perfect --size 3 --seed 1 --min-mean 0.5").exits(0);
}

#[test]
fn more_jobs_than_cores_draw_a_warning_only_with_time_limits() {
    let desk = Desk::new();
    desk.keeper("run builtin:first --jobs 1000").exits(0).says("warning: --jobs 1000 is more than");
    assert_eq!(desk.keeper("run builtin:first --jobs 1000 --move-time 0 --start-time 0").exits(0).err, "");
}

#[test]
#[ignore = "slow: starts Python for each of 100 games"]
fn a_bot_that_remembers_earlier_secrets_draws_a_warning() {
    needs!("python3");
    let desk = Desk::new();
    desk.write(
        "cheat.py",
        r#"
import json, sys
left = [a + b for a in "roygbivwkp" for b in "roygbivwkp"]
def fits(code, clue):
    exact = sum(a == b for a, b in zip(code, clue["guess"]))
    shared = sum(min(code.count(c), clue["guess"].count(c)) for c in set(code))
    return (exact, shared - exact) == (clue["exact"], clue["misplaced"])
def choose(history):
    return next(code for code in left if all(fits(code, clue) for clue in history))
for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "hello": print('{"ready":true}', flush=True)
    if m["type"] == "turn": print(json.dumps({**m, "guess": choose(m["history"])}), flush=True)
    if m["type"] == "end": left.remove(m["secret"])
"#,
    );
    let ran = desk.keeper("run cheat.py builtin:optimal --pegs 2 --colors 10 --all --seed 1").exits(0);
    ran.says("warning: cheat seems to know the secrets").says("remembering secrets");
    assert_eq!(desk.keeper("run cheat.py --pegs 2 --colors 10 --all --seed 1 --fresh").exits(0).err, "");
}
