//! The totals of the built-in strategies and of the solver, over all secrets.

use serde_json::json;

use crate::desk::{Desk, resaved};

#[track_caller]
fn assert_plays(desk: &Desk, arguments: &str, total: u64, worst: u64) {
    let bot = &desk.json(&format!("run {arguments} --all"))["bots"][0];
    assert_eq!((&bot["total"], &bot["worst"]["score"]), (&json!(total), &json!(worst)), "{arguments}");
}

#[test]
fn the_built_ins_have_their_known_totals() {
    let desk = Desk::new();
    for (name, with_six, with_seven) in [
        ("first", (7471, 9), (15548, 10)),
        ("knuth", (5801, 5), (11613, 6)),
        ("expected", (5696, 6), (11409, 6)),
        ("entropy", (5722, 6), (11378, 6)),
        ("parts", (5668, 6), (11388, 6)),
        ("optimal", (5625, 6), (11228, 6)),
    ] {
        assert_plays(&desk, &format!("builtin:{name} --colors 6"), with_six.0, with_six.1);
        assert_plays(&desk, &format!("builtin:{name}"), with_seven.0, with_seven.1);
    }
    assert_plays(&desk, "builtin:optimal --colors 6 --max-turns 5", 5626, 5);
    assert_plays(&desk, "builtin:optimal --symbols 123456", 5625, 6);
}

#[test]
#[ignore = "slow: run with --release"]
fn knuth_at_five_pegs_and_eight_colors() {
    assert_plays(&Desk::new(), "builtin:knuth --pegs 5 --colors 8", 183966, 7);
    assert_plays(&Desk::new(), "builtin:knuth:rrooy --pegs 5 --colors 8", 183775, 7);
}

#[test]
fn random_plays_only_codes_that_fit_and_varies_them() {
    let desk = Desk::new();
    desk.record("r", "builtin:random --seed 1 --games 200");
    let mut openings = std::collections::HashSet::new();
    for game in desk.games("r") {
        let clues: Vec<keeper::game::mastermind::Clue> =
            serde_json::from_value(game["history"].clone()).unwrap();
        assert!(
            (1..clues.len()).all(|turn| clues[..turn].iter().all(|clue| clue.admits(&clues[turn].guess)))
        );
        openings.insert(clues[0].guess);
    }
    assert!(openings.len() > 180);
}

#[test]
fn solve_proves_the_optimum_and_saves_a_bot() {
    let desk = Desk::new();
    for (rules, total) in
        [("--pegs 3 --colors 6", 854), ("--colors 4", 905), ("--colors 6 --max-turns 5", 5626)]
    {
        let solved = desk.json(&format!("solve {rules} --out best.json"));
        assert_eq!(solved["total"], total);
        assert_plays(&desk, &format!("best.json {rules}"), total, solved["worst"].as_u64().unwrap());
        assert_eq!(desk.json(&format!("run builtin:first {rules}"))["optimum"]["total"], total);
        desk.keeper(&format!("solve {rules} --jobs 3 --out again.json")).exits(0);
        assert_eq!(desk.read("again.json"), desk.read("best.json"));
    }
    desk.keeper("run best.json").refuses("a strategy for other rules");
    desk.keeper("solve --colors 6 --max-turns 4 --out none.json")
        .exits(1)
        .says("no strategy always wins within 4");
    assert!(!desk.path("none.json").exists());
}

/// `mmstrat`, which shares no code with the solver, finds the same totals.
#[test]
fn solve_is_right_at_other_sizes() {
    let desk = Desk::new();
    for (rules, total) in [
        ("--pegs 2 --colors 9", 388),
        ("--pegs 3 --colors 8", 2359),
        ("--pegs 5 --colors 4", 3954),
        ("--pegs 6 --colors 3", 2649),
        ("--pegs 3 --colors 10 --no-repeats", 3575),
        ("--pegs 4 --colors 7 --no-repeats", 3639),
        ("--pegs 5 --colors 6 --no-repeats", 3434),
    ] {
        assert_eq!(desk.json(&format!("solve {rules}"))["total"], total, "{rules}");
    }
}

#[test]
fn a_strategy_file_of_format_1_plays_however_it_was_saved() {
    let desk = Desk::new();
    let sample = include_str!("../samples/strategy-1.json");
    for bytes in resaved(sample) {
        desk.write("s.json", bytes);
        assert_plays(&desk, "s.json --pegs 3 --colors 4", 206, 4);
    }
    desk.write("s.json", sample.replace("\"format\":1", "\"format\":2"));
    desk.keeper("run s.json --pegs 3 --colors 4").exits(1).says("format 2");
    desk.write("s.json", sample.replacen("\"0,1\"", "\"9,9\"", 1));
    desk.keeper("run s.json --pegs 3 --colors 4").exits(1).says("never finds the secret");
}
