//! The totals of the built-in strategies and of the solver, over all secrets.

use serde_json::json;

use crate::desk::{Desk, resaved};

/// Asserts a bot's total number of guesses, and its worst game, over all secrets.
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
#[ignore = "slow: plays all 32,768 secrets twice"]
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
        assert_eq!((&solved["total"], &solved["proven"]), (&json!(total), &json!(true)));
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

#[test]
fn solve_says_when_its_result_depends_on_a_fixed_first_guess() {
    let desk = Desk::new();
    desk.keeper("solve --colors 6 --first rrrr")
        .exits(0)
        .prints("the best that opens with rrrr")
        .prints("total of 5625");
    let rules = "--colors 6 --max-turns 5";
    let ran = desk.keeper(&format!("solve {rules} --first rrrr --json")).exits(1);
    assert_eq!(ran.says("no strategy that opens with rrrr always wins").json()["proven"], true);
    let ran = desk.keeper(&format!("solve {rules} --first rrrr --breadth 2 --json")).exits(1);
    assert_eq!(ran.says("though there may be one").json()["proven"], false);
}

#[test]
fn a_narrow_search_saves_a_bot_and_claims_no_proof() {
    let desk = Desk::new();
    let totals = [1, 3, 20].map(|breadth| {
        let solved = desk.json(&format!("solve --colors 6 --breadth {breadth} --out best.json"));
        assert_eq!(solved["proven"], false);
        let total = solved["total"].as_u64().unwrap();
        assert_plays(&desk, "best.json --colors 6", total, solved["worst"].as_u64().unwrap());
        let again = desk.keeper(&format!("solve --colors 6 --breadth {breadth} --jobs 3 --out again.json"));
        again.exits(0).prints("not proved");
        assert_eq!(desk.read("again.json"), desk.read("best.json"));
        total
    });
    // 5722 is the total of `builtin:entropy`, and 5625 is the optimum.
    assert!(
        5722 > totals[0] && totals[0] > totals[1] && totals[1] >= totals[2] && totals[2] >= 5625,
        "{totals:?}"
    );
    assert_eq!(desk.json("solve --pegs 2 --colors 3 --breadth 4000000000")["total"], 21);
    desk.keeper("solve --breadth 0").refuses("1 or more");
}

#[test]
fn a_run_is_compared_with_the_optimum_or_else_with_the_best_known() {
    let desk = Desk::new();
    let proved = desk.json("run builtin:first --pegs 5 --colors 6 --games 2");
    assert_eq!((&proved["optimum"]["total"], &proved["best_known"]), (&json!(36721), &json!(null)));

    let ran = desk.keeper("run builtin:first builtin:random --pegs 5 --colors 8 --games 2 --out r").exits(0);
    assert!(!ran.prints("To best known").prints("it is not proved best").out.contains("optimum"));
    let report = desk.keeper("report r --format json").json();
    let total = report["best_known"]["total"].as_f64().unwrap();
    assert_eq!(report["best_known"], json!({"total": total as u64, "mean": total / 32768.0}));
    assert!(total < 179_274.0 && report["optimum"].is_null());

    let unknown = desk.json("run builtin:first --pegs 5 --colors 8 --max-turns 6 --games 2");
    assert!(unknown["optimum"].is_null() && unknown["best_known"].is_null());
}

/// The `totals` benchmark proves the larger totals again.
#[test]
#[ignore = "slow: proves many optima"]
fn the_smaller_stored_totals_are_proved_again() {
    let desk = Desk::new();
    for line in include_str!("../../src/game/mastermind/strategy/totals.txt").lines() {
        let (figures, rules) = line.split_once(" keeper solve ").unwrap();
        let (total, worst) = figures.split_once(' ').unwrap();
        if total.parse::<u64>().unwrap() < 27_000 {
            desk.keeper(&format!("solve {rules} --jobs 2 --out best.json")).exits(0);
            assert_plays(
                &desk,
                &format!("best.json {rules}"),
                total.parse().unwrap(),
                worst.parse().unwrap(),
            );
        }
    }
}

/// The program `mmstrat`, which shares no code with the solver, finds the same totals.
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
