//! Reports of unfinished records, and merging records under new names.

use serde_json::json;

use crate::desk::{Desk, column};

/// Saves the first `lines` of a record, and half of the next line, as `cut`.
fn cut(desk: &Desk, record: &str, lines: usize) {
    let length: usize = record.split_inclusive('\n').take(lines).map(str::len).sum();
    desk.write("cut", &record[..length + 20]);
}

#[test]
fn a_partial_report_ranks_by_the_finished_games_and_claims_nothing_more() {
    let desk = Desk::new();
    let record = desk.record("r", "builtin:entropy builtin:first builtin:knuth --pegs 3 --all");
    cut(&desk, &record, 1 + 343 + 30);
    desk.keeper("report cut").refuses("keeper report --partial");
    let report = desk.keeper("report cut --partial --format json").exits(0).json();
    let bots = &report["bots"];
    assert_eq!([column(bots, "games"), column(bots, "rank")], [json!([343, 30, 0]), json!([1, 2, null])]);
    assert_eq!(
        [column(bots, "lead"), column(bots, "interval")],
        [json!([null, null, null]), json!([null, null, null])]
    );
    assert_eq!([&report["partial"], &report["exact"]], [true, false]);
    desk.keeper("report cut --partial").prints("only 373 of 1,029 games").prints("The run is unfinished");
    desk.keeper("report cut --partial --max-mean 9").refuses("cannot be used with");
    assert_eq!(desk.keeper("report r --partial").out, desk.keeper("report r").out);
    cut(&desk, &record, 1 + 343 + 5);
    desk.keeper("report cut --partial --public").refuses("at least 20 games");
}

#[test]
fn every_format_reports_a_record_that_ends_anywhere() {
    let desk = Desk::new();
    for bots in [
        "builtin:first builtin:random",
        "--game tictactoe --size 3 builtin:random builtin:heuristic builtin:perfect",
    ] {
        let record = desk.record("r", &format!("{bots} --games 4 --seed 1"));
        for lines in [1, 2, 6] {
            cut(&desk, &record, lines);
            for format in ["table", "json", "csv", "markdown", "junit", "html", "html --bot random"] {
                let report = desk.keeper(&format!("report cut --partial --format {format}")).exits(0).out;
                assert!(!report.contains("NaN"), "{report}");
            }
        }
    }
}

#[test]
fn merge_renames_a_records_one_bot() {
    let desk = Desk::new();
    desk.write("dead/notes", "");
    desk.record("one", "bot=builtin:first --seed 1");
    desk.record("two", "bot=dead --seed 1");
    desk.keeper("merge one two --out all").refuses("NAME=RECORD");
    desk.keeper("merge v1=one v2=two --out all").exits(0);
    assert_eq!(desk.read("all"), desk.record("whole", "v1=builtin:first v2=dead --seed 1"));
    desk.keeper("merge v3=all --out more").refuses("only a record of one bot");
}
