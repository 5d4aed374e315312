//! The contest file.

use serde_json::json;

use super::{grade, grades, hand_in};
use crate::desk::{Desk, lines, resaved};

#[test]
fn a_stage_overrides_the_top_level_and_the_command_line_overrides_both() {
    let desk = Desk::new();
    hand_in(&desk, "ada", "first");
    desk.write("course/secrets.txt", "ro\nor\n");
    let contest = "games = 7\npegs = 2\ncolours = 3\nmax-turns = 20\nsandbox = false\nmove-time = 0\n\
        [[stage]]\nname = 'a'\n[[stage]]\nname = 'b'\nall = true\nsymbols = 'xy'\n\
        [[stage]]\nname = 'c'\nsecrets = 'secrets.txt'\nmax-turns = 30\n";
    for saved in resaved(contest) {
        desk.write("course/c.toml", saved);
        desk.keeper("grade dl --out out --contest course/c.toml --max-turns 9").exits(0);
        let terms = ["a", "b", "c"].map(|stage| {
            let header = &lines(&desk.read(&format!("out/{stage}.jsonl")))[0];
            json!([header["games"]["count"], header["rules"]["colors"], header["rules"]["max_turns"]])
        });
        assert_eq!(json!(terms), json!([[7, "roy", 9], [4, "xy", 9], [2, "roy", 9]]));
    }
}

#[test]
fn a_mistake_is_named_with_its_line_before_anything_is_played() {
    let desk = Desk::new();
    hand_in(&desk, "ada", "first");
    for (contest, cause) in [
        ("title = 'x'\ngame_time = '5s'", "line 2: there is no key `game_time`; did you mean `game-time`?"),
        ("[[stages]]\nname = 'a'", "line 1: there is no key `stages`; did you mean `stage`?"),
        (
            "[[stage]]\nname = 'a'\nmark = { '5' = 1 }",
            "line 3: there is no key `mark`; did you mean `marks`?",
        ),
        ("[stage]\nname = 'a'", "line 1: start each stage with [[stage]]"),
        ("\n[[stage]]\nmax-turns = 3", "line 2: this stage has no name"),
        ("[[stage]]\nname = 'a'\n[[stage]]\nname = 'A'", "line 4: two stages are named A"),
        ("[[stage]]\nname = 'a'\ntitle = 'x'", "line 3: `title` is for the whole contest"),
        ("\ngame-time = 5s", "line 2: "),
        ("\ngame-time = 5", "line 2: invalid value '5' for '--game-time <TIME>': write a time with its unit"),
        ("\nmax-turns = false", "line 2: a value is required"),
        ("title = 'x'\nmax-turns = 0\nfresh = true", "line 2: the number of turns must be"),
        ("max-turns = 0\n[[stage]]\nname = 'a'\nfresh = true", "line 1: the number of turns must be"),
        ("all = true\n\nsecret = 'rrr'", "line 3: `secret` cannot be used with `all`"),
        ("\nallow-read = 'absent'\nfresh = true", "line 2: cannot use --allow-read"),
        ("\nfrom = 'sakai'", "line 2: `from` takes"),
        ("\nsize = 5", "line 2: --size is for tic-tac-toe"),
        ("\nmarks = { 4.75 = 60 }", "line 2: write each result in quotes"),
        ("\nmarks = { '60' = 4.75 }", "line 2: no bot can get 60 here"),
        ("\nmarks = { '5' = -1 }", "line 2: the points for 5 must be"),
        ("[marks]\n'builtin:first' = 1\n'builtin:randon' = 2", "line 3: there is no builtin:randon"),
    ] {
        desk.write("c.toml", contest);
        grade(&desk, "--contest c.toml").refuses(&format!("c.toml, {cause}"));
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn baselines_out_of_order_draw_a_warning_and_a_faulting_baseline_stops_the_grading() {
    let desk = Desk::new();
    hand_in(&desk, "ada", "knuth");
    desk.write("c.toml", "marks = { 'builtin:first' = 50, 'builtin:knuth' = 20 }");
    grade(&desk, "--contest c.toml --seed 1").exits(0).says("so it counts 50 points and not 20");
    assert_eq!(grades(&desk, "out")["ada"]["total"], "50");
    desk.write("model/notes", "");
    desk.write("c.toml", "marks = { model = 50 }");
    grade(&desk, "--contest c.toml").refuses("the baseline model has a fault in game 1: no_start");
}
