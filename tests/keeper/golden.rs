//! `keeper test`.

use crate::desk::{Desk, has_sandbox, needs, resaved};

#[test]
fn a_change_shows_the_first_difference_and_the_score() {
    let desk = Desk::new();
    desk.keeper("test bot=builtin:first --game words")
        .refuses("keeper test 'bot=builtin:first' --game words --update");
    desk.keeper("test bot=builtin:first --update").exits(0).prints("200 games to bot.golden.jsonl");
    let golden = desk.read("bot.golden.jsonl");
    assert_eq!(golden, desk.record("r", "bot=builtin:first --seed golden --games 200"));
    desk.keeper("test bot=builtin:first --jobs 2").exits(0).prints("The same");
    let changed = desk.keeper("test bot=builtin:knuth").exits(1);
    changed
        .prints("line 2: game 1 of bot differs")
        .prints("<- first difference")
        .prints("better")
        .prints("--update");
    assert_eq!(desk.read("bot.golden.jsonl"), golden);
    for bytes in resaved(&golden) {
        desk.write("saved", bytes);
        desk.keeper("test builtin:first --record saved").exits(0);
    }
}

#[test]
fn the_record_keeps_its_options_and_refuses_others() {
    let desk = Desk::new();
    for options in [
        "--game words --hard --games 5",
        "--game tictactoe --games 6 --against builtin:random",
        "--game mastermind --pegs 2 --all",
    ] {
        desk.write("g", "");
        desk.keeper(&format!("test bot=builtin:random --update --record g {options}")).exits(0);
        let golden = desk.read("g");
        assert_eq!(golden, desk.record("r", &format!("bot=builtin:random --seed golden {options}")));
        for again in ["", options, "--update"] {
            desk.keeper(&format!("test bot=builtin:random --record g {again}")).exits(0);
        }
        assert_eq!(desk.read("g"), golden);
        desk.keeper("test bot=builtin:random --record g --seed 2").refuses("differ from g in the seed");
    }
    desk.keeper("test bot=builtin:random --record g --ask-once").refuses("differ from g in --ask-once");
    desk.keeper("test bot=builtin:random --record g --pegs 3").refuses("differ from g in the rules");
    desk.keeper("test bot=builtin:random --record g --game words --update")
        .refuses("g is a record of Mastermind");
    let other = desk.keeper("test builtin:first --record g").exits(1).prints("first (was bot)");
    assert!(!other.out.contains("--update"));
    let replaced = desk.keeper("test builtin:first --record g --update --ask-once").exits(0);
    replaced.prints("replaces the old record of bot").says("a mistake in a cache would not show");
    assert!(desk.read("g").contains(r#""bots":["first"]"#));
}

#[test]
fn a_record_with_faults_is_neither_written_nor_passed() {
    needs!("sh");
    let desk = Desk::new();
    desk.write("bot.sh", r#"echo '{"ready":true}'; read -r hello; read -r turn; exit 1"#);
    desk.keeper("test bot.sh --update").exits(1).says("the record was not written");
    assert!(!desk.path("bot.golden.jsonl").exists());
    desk.keeper("test bot=builtin:first --update").exits(0);
    let golden = desk.read("bot.golden.jsonl");
    desk.keeper("test bot.sh --update").exits(1);
    assert!(!desk.keeper("test bot.sh").exits(1).says("crash").out.contains("--update"));
    assert_eq!(desk.read("bot.golden.jsonl"), golden);
    desk.record("faulty", "bot.sh --games 9");
    desk.keeper("test bot.sh --record faulty").exits(1).says("the test cannot pass");
}

#[test]
fn a_broken_test_is_not_a_failed_one() {
    let desk = Desk::new();
    let whole = desk.record("r", "builtin:first --games 3");
    for lines in [2, 4] {
        desk.write("cut", Vec::from_iter(whole.lines().take(lines)).join("\n"));
        desk.keeper("test builtin:first --record cut").refuses("unfinished");
    }
    desk.record("two", "builtin:first builtin:knuth");
    desk.keeper("test builtin:first --record two").refuses("several bots");
    desk.write("notes", "mine");
    desk.keeper("test builtin:first --record notes --update").refuses("not a record");
    desk.keeper("test mistyped.py --record r").refuses("no file");
}

#[test]
fn a_record_of_the_first_format_is_a_golden_record() {
    let desk = Desk::new();
    desk.write("old", include_str!("../samples/tictactoe-dice-1.jsonl"));
    desk.keeper("test builtin:random --record old").exits(0).prints("The same");
}

#[test]
fn a_sandboxed_bot_cannot_read_the_record() {
    needs!("python3");
    if has_sandbox() {
        let desk = Desk::new();
        desk.record("r", "builtin:first --secret rrrr");
        desk.write("bot.py", "def choose():\n    return open('r') and 'rrrr'");
        desk.keeper("test bot.py:choose --record r").exits(0);
        desk.keeper("test bot.py:choose --record r --sandbox").exits(1).says("PermissionError");
    }
}
