//! `keeper report`.

use serde_json::json;

use crate::desk::{Desk, column};

const FORMATS: [&str; 6] = ["table", "json", "csv", "markdown", "junit", "html"];
pub const ODD_NAMES: [&str; 5] = ["=1+1", "<b>x</script>", "a|b", "l'été, \"v2\"", "\x1b[2J\n@all"];

/// A record in `r` whose bots have such names as students' folders do. The last of them never starts.
pub fn odd_class(desk: &Desk, options: &str) {
    desk.write("n4/notes", "");
    let bots = "n0=builtin:random n1=builtin:random n2=builtin:random n3=builtin:random n4";
    let mut record = desk.record("r", &format!("{bots} --seed TOPSECRET {options}"));
    for (number, name) in ODD_NAMES.iter().enumerate() {
        record = record.replace(&format!("\"n{number}\""), &json!(name).to_string());
    }
    desk.write("r", record);
}

fn report(desk: &Desk, options: &str) -> String {
    desk.keeper(&format!("report r --format {options}")).exits(0).out
}

#[test]
fn a_run_and_its_report_print_the_same_json() {
    let desk = Desk::new();
    for run in ["builtin:first builtin:knuth", "--game tictactoe builtin:random"] {
        assert_eq!(desk.keeper(&format!("run {run} --json --out r")).exits(0).out, report(&desk, "json"));
    }
}

#[test]
fn neighbours_are_told_apart_game_by_game() {
    let bots = &Desk::new().json("run builtin:first builtin:entropy builtin:expected --seed 42")["bots"];
    assert_eq!(column(&column(bots, "lead"), "significant"), json!([false, true, null]));
}

#[test]
fn names_stay_text_in_every_format() {
    let desk = Desk::new();
    odd_class(&desk, "--games 3");
    assert!(FORMATS.iter().all(|format| !report(&desk, format).contains('\x1b')));
    assert_eq!(column(&desk.keeper("report r --format json").json()["bots"], "name"), json!(ODD_NAMES));

    let sheet = report(&desk, "csv");
    let rows: Vec<_> =
        csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap).collect();
    let shown = ["'=1+1", ODD_NAMES[1], "a|b", ODD_NAMES[3], r"\u{1b}[2J\n@all"];
    assert_eq!(rows.iter().map(|row| &row[1]).collect::<Vec<_>>(), shown);

    let markdown = report(&desk, "markdown");
    assert!(markdown.contains(r"| a\|b |") && markdown.contains("&lt;b&gt;x") && markdown.contains(r"\@all"));
    assert!(!report(&desk, "html").contains("<b>"));

    let junit = report(&desk, "junit");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let with_tag = |tag: &'static str| junit.descendants().filter(move |node| node.has_tag_name(tag));
    let suites: Vec<_> = with_tag("testsuite").map(|suite| suite.attribute("name").unwrap()).collect();
    assert_eq!(
        (&suites[1..], with_tag("testcase").count(), with_tag("failure").count()),
        (&shown[1..], 15, 3)
    );
    assert_eq!(junit.root_element().attribute("failures"), Some("3"));
}

#[test]
fn a_public_report_gives_nothing_away() {
    let desk = Desk::new();
    odd_class(&desk, "--secret vgvb --secret iiyo");
    let message = desk.games("r").last().unwrap()["faults"][0]["message"].as_str().unwrap()[..18].to_owned();
    let private = ["TOPSECRET", "vgvb", "iiyo", &message];
    assert!(private.iter().all(|text| report(&desk, "html").contains(text)));
    for format in FORMATS {
        let public = report(&desk, &format!("{format} --public"));
        assert!(private.iter().all(|text| !public.contains(text)), "{format}");
    }
}

#[test]
fn no_run_is_too_small_or_too_lopsided_for_its_numbers() {
    let desk = Desk::new();
    desk.write("absent/notes", "");
    for run in [
        "builtin:first builtin:knuth --games 1",
        "builtin:first builtin:knuth --games 1 --shard 2/2",
        "absent",
        "--game tictactoe builtin:heuristic --only 1",
        "--game tictactoe builtin:heuristic --opening 0",
        "--game tictactoe builtin:heuristic --games 2 --shard 2/2",
        "--game tictactoe absent builtin:heuristic",
        "--game tictactoe absent absent",
    ] {
        desk.record("r", &format!("{run} --seed 1"));
        let texts = FORMATS.map(|format| report(&desk, format)).join(" ")
            + &desk.keeper("diff r r --json").exits(0).out;
        assert!(
            !texts.split(|c: char| !c.is_alphabetic()).any(|word| ["NaN", "inf"].contains(&word)),
            "{run}"
        );
    }
}

#[test]
fn a_large_page_holds_the_worst_games_and_says_what_it_leaves_out() {
    let desk = Desk::new();
    let results = desk.json("run builtin:first builtin:parts --games 30000 --seed 42 --out r");
    desk.keeper("report r --format html --out page.html").exits(0);
    let page = desk.read("page.html");
    assert!(page.len() < 5_000_000 && page.contains("of the 60,000 games: faulted games, the worst games"));
    let games = page.split_once(r#"id="games">"#).unwrap().1.split_once("</script>").unwrap().0;
    let games: Vec<serde_json::Value> = serde_json::from_str(games).unwrap();
    let worst = &results["bots"][1]["worst"]["score"];
    assert!(games.iter().filter(|game| game[2][0] == *worst && game[0].as_u64() > Some(1000)).count() >= 5);
}
