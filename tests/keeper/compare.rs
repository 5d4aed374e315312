//! `keeper compare`. How often its verdicts are right is measured in `benches/compare.rs`.

use serde_json::json;

use crate::desk::{Desk, column, needs};

#[test]
fn the_verdict_is_about_the_first_bot_and_sets_the_exit_status() {
    let desk = Desk::new();
    for (bots, verdict, status, sentence) in [
        ("builtin:entropy builtin:knuth", "better", 0, "entropy is better than knuth, by about 0.09"),
        ("builtin:first builtin:knuth", "worse", 1, "first is worse than knuth, by about 1."),
        ("a=builtin:knuth b=builtin:knuth", "same", 0, "a and b are equally good, to within 0.02 guesses"),
        (
            "builtin:entropy builtin:knuth --games 70",
            "undecided",
            1,
            "It is not known which of entropy and knuth",
        ),
        ("builtin:knuth builtin:first builtin:entropy", "worse", 1, "The best is entropy."),
    ] {
        let command = format!("compare {bots} --seed 42");
        let out = desk.keeper(&command).exits(status).out;
        assert!(out.lines().last().unwrap().starts_with(sentence), "{out}");
        assert_eq!(desk.keeper(&format!("{command} --json")).exits(status).json()["verdict"], verdict);
    }
}

#[test]
fn a_bot_that_is_behind_is_dropped_early_and_the_pace_changes_nothing() {
    let desk = Desk::new();
    let command = "compare builtin:entropy builtin:first 'knuth=keeper bot knuth' --seed 1";
    let alone = desk.json(command);
    assert_eq!(column(&alone["bots"], "name"), json!(["entropy", "knuth", "first"]));
    assert_eq!(alone["bots"][2]["games"], 50);
    assert!(alone["bots"][1]["games"].as_u64() > Some(300));
    assert_eq!(desk.json(&format!("{command} --jobs 3 --window 7")), alone);
}

#[test]
fn the_batches_are_the_games_of_one_run() {
    let desk = Desk::new();
    for (options, against) in [("--by mean", ""), ("--game tictactoe --size 3", "--against builtin:random")] {
        let options = format!("{options} {against} --seed 5 --games 400 --json");
        let compared =
            desk.keeper(&format!("compare a=builtin:random b=builtin:random --margin 0 {options}")).json();
        let run = desk.keeper(&format!("run a=builtin:random {options}")).json();
        let own = run["bots"].as_array().unwrap().iter().find(|bot| bot["name"] == "a").unwrap();
        assert_eq!(
            (&compared["bots"][0]["games"], &compared["bots"][0]["result"]),
            (&json!(400), &own["mean"])
        );
    }
}

#[test]
fn in_a_duel_two_bots_play_each_other_and_more_play_the_opponent() {
    let desk = Desk::new();
    let compare = |bots: &str| desk.keeper(&format!("compare --game tictactoe --size 3 --seed 1 {bots}"));
    compare("builtin:perfect builtin:random")
        .exits(0)
        .prints("against each other")
        .prints("perfect is better");
    compare("a=builtin:random b=builtin:random").exits(0).prints("equally good");
    compare("builtin:random builtin:perfect builtin:heuristic").exits(1).prints("against heuristic-2");
    desk.write("dead/notes", "");
    compare("builtin:perfect builtin:random --against dead").exits(1).prints("the opponent dead cannot play");
}

#[test]
fn a_bot_that_faults_never_passes() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("bot.py", "def shaky(id):\n    return 'x' if id == 3 else 'r'\ndef wrong():\n    return 'x'");
    desk.write("dead/notes", "");
    let compare =
        |bots: &str| desk.keeper(&format!("compare --pegs 1 --colors 2 --max-turns 1 --seed 1 {bots}"));
    compare("bot.py:shaky bot.py:wrong").exits(1).prints("bot:shaky is better").says("shaky has faults");
    compare("builtin:first dead").exits(0).prints("first is better than dead, as dead cannot play");
    compare("dead b=dead").exits(1).prints("none of the bots can play");
}

#[test]
fn a_sweep_is_named_by_its_settings_and_asks_once_over_all_batches() {
    needs!("python3");
    let desk = Desk::new();
    let bot = "def choose(history, order, log):\n    print(order, history, file=open(log, 'a'))\n    return order[len(history)]";
    desk.write("bot.py", bot);
    let bots = "'bot.py:choose log=asked order=roy' 'bot.py:choose log=asked order=yor'";
    let result = desk.json(&format!("compare {bots} --pegs 1 --colors 3 --ask-once --seed 1"));
    assert_eq!((&result["verdict"], result["bots"][0]["games"].as_u64() > Some(500)), (&json!("same"), true));
    assert!(
        ["bot:choose order=roy", "bot:choose order=yor"].iter().all(|name| result.to_string().contains(name))
    );
    // Each bot has three positions. The game that tests it for chance asks about up to three again.
    assert!((8..=12).contains(&desk.read("asked").lines().count()));
}

#[test]
fn a_bot_that_plays_by_chance_is_not_asked_once() {
    let desk = Desk::new();
    let command = "compare builtin:random:rroo builtin:random:vvii --seed 1 --games 200 --json";
    let once =
        desk.keeper(&format!("{command} --ask-once")).says("games of random:rroo, so --ask-once is not used");
    assert_eq!(once.out, desk.keeper(command).out);
    let condition = "only for bots that never play by chance";
    assert!(!once.err.contains(condition));
    desk.keeper("compare builtin:first builtin:knuth --seed 1 --ask-once").says(condition);
}

#[test]
fn bots_that_only_seem_equal_are_pointed_out() {
    needs!("python3");
    let desk = Desk::new();
    let same_moves = "They made the same moves";
    desk.keeper("compare builtin:knuth builtin:knuth --margin 1 --seed 1").prints(same_moves);
    assert!(
        !desk.keeper("compare builtin:knuth builtin:entropy --margin 1 --seed 1").out.contains(same_moves)
    );
    desk.keeper("compare builtin:random builtin:random --game tictactoe --seed 1").prints(same_moves);
    desk.write("bot.py", "def weak(board, end):\n    return divmod([i for i, c in enumerate(''.join(board)) if c == '*'][end], 7)");
    let weak = "'bot.py:weak end=0' 'bot.py:weak end=-1' --against builtin:heuristic";
    let ran =
        desk.keeper(&format!("compare {weak} --game tictactoe --size 7 --line 4 --margin 0.2 --seed 1"));
    ran.prints("Another --against may tell them apart").prints("equally good against heuristic");
}

#[test]
fn bad_usage_is_refused() {
    let desk = Desk::new();
    desk.keeper("compare builtin:first").refuses("name a second bot");
    desk.keeper("compare 'bot n={1,2}'").refuses("put the braces after the quotes");
    assert!(!desk.keeper("compare a b --out r").exits(2).err.contains("quotes"));
    desk.keeper(&format!("compare {}", "builtin:first ".repeat(257))).refuses("at most 256 bots");
    for (options, cause) in [
        ("--all", "draws its games at random"),
        ("--secret rrrr", "draws its games at random"),
        ("--only 3", "draws its games at random"),
        ("--margin nan", "a difference in score"),
        ("--margin -1", "a difference in score"),
        ("--games 0", "--games must be 1 to"),
        ("--against builtin:first", "--against"),
        ("--depth 2", "put both in quotes: 'mybot --depth ...'"),
        ("--out r", "an option of `keeper run`"),
        ("n=2", "put both in quotes, as in 'mybot n=2'"),
        ("2", "put both in quotes, as in 'mybot 2'"),
    ] {
        desk.keeper(&format!("compare builtin:first builtin:knuth {options}")).refuses(cause);
    }
}
