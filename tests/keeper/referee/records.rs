//! The records of a referee's game, and the commands that read them.

use super::{desk, odd};
use crate::desk::{ROOT, lines, resaved};

#[test]
fn the_record_is_the_same_at_any_pace_and_from_shards() {
    let desk = desk();
    for mode in ["", "duel"] {
        // The second bot crashes in two games, so that open games are abandoned and played again.
        let run = format!("bots/digits.py b='bots/digits.py crash' {} --seed 1 --games 60", odd(mode));
        let whole = desk.record("whole", &run);
        assert!(whole.contains("crash") && !whole.contains("odd"), "{whole}");
        for pace in ["--jobs 3", "--window 7", "--jobs 2 --window 64"] {
            assert_eq!(desk.record("r", &format!("{run} {pace}")), whole, "{pace}");
        }
        for part in [1, 2] {
            desk.record(&format!("part{part}"), &format!("{run} --shard {part}/2"));
        }
        desk.keeper("merge part1 part2 --out merged").exits(0);
        assert_eq!(desk.read("merged"), whole);
        desk.keeper(&format!("verify whole {}", odd(mode))).exits(0).prints("The record is sound");
    }
}

#[test]
fn ask_once_gives_one_record_at_any_jobs() {
    let desk = desk();
    let run = format!("bots/digits.py {} --seed 1 --ask-once", odd(""));
    assert_eq!(desk.record("a", &run), desk.record("b", &format!("{run} --jobs 3")));
    desk.keeper(&format!("run {run} --usage used")).exits(0);
    assert!(lines(&desk.read("used"))[0]["bots"][0]["moves"].as_u64().unwrap() <= 5);
}

#[test]
fn reports_diff_and_replay_need_no_referee() {
    let desk = desk();
    for (name, bot) in [("a", "builtin:first"), ("b", "builtin:random")] {
        desk.record(name, &format!("bot={bot} {} --seed 1 --games 20", odd("")));
    }
    desk.keeper(&format!("replay a --id 1 {}", odd(""))).exits(0).prints("of ten\nTurn 1: digit 0\n");
    assert!(
        desk.keeper(&format!("report a --format html {}", odd("")))
            .exits(0)
            .out
            .contains(r"tried []\nof ten")
    );
    let input = desk.keeper(&format!("replay a --id 1 --input {}", odd(""))).exits(0).out;
    assert_eq!(lines(&input)[1]["tried"], serde_json::json!([]));

    std::fs::remove_dir_all(desk.path("game")).unwrap();
    for format in ["table", "json", "csv", "excel", "markdown", "junit", "html"] {
        assert!(
            !desk
                .keeper(&format!("report a --format {format}"))
                .exits(0)
                .prints("bot")
                .out
                .contains("of ten")
        );
    }
    desk.keeper("diff a b").exits(1).prints("changed");
    desk.keeper("replay a --id 1").exits(0).prints("Turn 1: digit 0\n").prints("End: secret ");
    for command in ["verify a", "replay a --id 1 --input", "run bot=builtin:first --out a --resume"] {
        desk.keeper(command).refuses("name that program again with --referee");
    }
}

#[test]
fn another_referee_is_noticed() {
    let desk = desk();
    let run = "run builtin:first --seed 1 --games 20";
    let whole = desk.record("r", &format!("builtin:first --seed 1 --games 20 {}", odd("")));
    let unfinished = &whole[..whole.len() / 2];
    for mode in ["high", "other-deal", "other-end"] {
        let verified = desk.keeper(&format!("verify r {}", odd(mode)));
        if mode == "other-end" {
            verified.exits(1).prints("differs")
        } else {
            verified.refuses("not made with this")
        };
        desk.keeper(&format!("replay r --id 1 {}", odd(mode))).refuses("referee");
        desk.keeper(&format!("report r --format html {}", odd(mode))).refuses("referee");
        desk.write("part", unfinished);
        desk.keeper(&format!("{run} --out part --resume {}", odd(mode))).refuses("cannot resume");
        assert_eq!(desk.read("part"), unfinished);
    }
    desk.record("other", &format!("late=builtin:first --seed 1 --games 20 {}", odd("other-deal")));
    desk.keeper("merge r other --out both").refuses("the referee's deals");
    desk.keeper("diff r other").refuses("the referee's deals");
    desk.record("plain", "builtin:first --seed 1 --games 20");
    desk.keeper("diff r plain").refuses("a referee's");
    desk.keeper(&format!("verify plain {}", odd(""))).refuses("drop --referee");
}

#[test]
fn a_record_as_editors_save_it_is_read_and_a_changed_one_is_caught() {
    let desk = desk();
    let record = desk.record("r", &format!("builtin:first --seed 1 --games 5 {}", odd("")));
    let sorted: String =
        lines(&record).iter().map(|line| format!("{line:#}").replace('\n', "") + "\n").collect();
    for saved in resaved(&record).into_iter().chain([sorted.into_bytes()]) {
        desk.write("saved", saved);
        desk.keeper(&format!("verify saved {}", odd(""))).exits(0);
    }
    desk.write("changed", record.replacen(r#"{"digit":0}"#, r#"{"digit":"0"}"#, 1));
    let table = desk.keeper(&format!("verify changed {}", odd(""))).exits(1).prints("line 2").out;
    let row = |label| table.lines().find(|row| row.starts_with(label)).unwrap();
    assert!(row("Turn 1").ends_with("<- first difference") && row("Fault").ends_with("illegal"), "{table}");
    for (old, new) in [
        (r#""seats":1"#, r#""seats":9"#),
        (r#""worst":6"#, r#""worst":99999"#),
        (r#""format":2"#, r#""format":1"#),
    ] {
        desk.write("changed", record.replace(old, new));
        desk.keeper("report changed").refuses("line 1");
    }
}

#[test]
fn the_sample_record_opens_and_fits_the_schema() {
    let desk = desk();
    let sample = std::fs::read_to_string(format!("{ROOT}/tests/samples/referee-2.jsonl")).unwrap();
    let run = format!("'bots/digits.py null' {} --seed 42 --games 4", odd("duel"));
    assert_eq!(desk.record("r", &run), sample);
    let schema = jsonschema::validator_for(&desk.keeper("schema record").exits(0).json()).unwrap();
    lines(&sample).iter().for_each(|line| assert!(schema.is_valid(line), "{line}"));
    assert_eq!(keeper::record::Reader::open(desk.path("r")).unwrap().map(Result::unwrap).count(), 4);
}

#[test]
fn a_public_report_shows_no_game() {
    let desk = desk();
    desk.record("r", &format!("builtin:first --seed 1 --games 20 {}", odd("duel")));
    let page = desk.keeper(&format!("report r --format html --public {}", odd("duel"))).exits(0).out;
    assert!(!page.contains("secret ") && !page.contains("of ten") && !page.contains("digit 0"), "{page}");
}

#[test]
fn a_referees_text_and_a_bots_move_stay_text() {
    let desk = desk();
    let referee = odd("hostile");
    let bot = r#"'bots/digits.py "\"<b>\\u001b\""'"#;
    let mut outputs = vec![
        desk.keeper(&format!("run {bot} {referee} --seed 1 --games 3 --out r")).exits(1),
        desk.typing(&format!("play {referee} --seed 1 --coach"), "0\n1\n2\n3\n4\n").exits(0),
        desk.keeper(&format!("check bots/digits.py {referee}")).exits(0),
    ];
    for command in ["replay r --id 1", "replay r --id 2", "verify r", "report r"] {
        outputs.push(desk.keeper(&format!("{command} {referee}")).exits(0));
    }
    // With colour forced on, nothing strips an escape on its way out.
    let mut colored = desk.command(&format!("replay r --id 1 {referee}"));
    colored.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    outputs.push(crate::desk::Ran::of(colored, "").exits(0).prints(r"    </script><b>\u{1b}[2J"));
    for format in ["html", "markdown", "junit"] {
        let page = desk.keeper(&format!("report r --format {format} {referee}")).exits(0);
        assert!(!page.out.replace(r"\<b", "").contains("<b>"), "{}", page.out);
        outputs.push(page);
    }
    outputs.iter().for_each(|ran| assert!(!(ran.out.clone() + &ran.err).contains('\x1b'), "{ran:?}"));
}
