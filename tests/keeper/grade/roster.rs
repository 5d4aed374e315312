//! `--roster`.

use super::{grade, hand_in};
use crate::desk::{Desk, resaved};

/// Returns a desk with two submissions. Student 101 earns 30 points, and student 102 earns none.
fn class() -> Desk {
    let desk = Desk::new();
    desk.write("dl/doejo_101_6_bot.toml", "run = ['keeper', 'bot', 'first']");
    desk.write("dl/roeri_102_7_essay.pdf", "%PDF");
    desk.write("c.toml", "title = 'Week 3'\nmarks = { 'builtin:first' = 30 }");
    desk
}

/// Grades the class with this roster, and returns the `upload.csv` that results.
fn filled(desk: &Desk, roster: impl AsRef<[u8]>, options: &str) -> Vec<u8> {
    desk.write("r.csv", roster);
    grade(desk, &format!("--contest c.toml --roster r.csv {options}")).exits(0);
    std::fs::read(desk.path("out/upload.csv")).unwrap()
}

#[test]
fn a_canvas_gradebook_comes_back_as_it_was_however_it_was_saved() {
    let desk = class();
    let roster = |jo, ri| {
        format!(
            "Student,ID,Week 3 (77),Note\nPoints Possible,,30,\n\"Doe, Zoë\",101,{jo},007\n,,,\nRi,102,{ri},=1\nEx,9,4,\n"
        )
    };
    assert_eq!(filled(&desk, roster("", "5"), ""), roster("30", "0").as_bytes());
    for saved in resaved(&roster("", "5")) {
        let text = String::from_utf8(filled(&desk, saved, "")).unwrap();
        let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().map(str::trim_end).collect();
        assert_eq!(lines, Vec::from_iter(roster("30", "0").lines()));
    }
    let semicolons = |jo: &[u8]| [b"student;id;WEEK 3\r\nDoe, Zo\xeb;101;", jo, b"\r\n"].concat();
    assert_eq!(filled(&desk, semicolons(b""), ""), semicolons(b"30"));
    assert!(
        filled(&desk, "\u{feff}Student\tID\r\nx\t101\r\n", "")
            .starts_with("\u{feff}Student\tID\tWeek 3\r\n".as_bytes())
    );
}

#[test]
fn a_new_column_gets_its_points_possible_and_strangers_are_listed() {
    let desk = class();
    let upload = filled(&desk, "Student,ID\n  Points Possible,\nJo,101\nEx,9\n", "");
    assert_eq!(upload, b"Student,ID,Week 3\n  Points Possible,,30\nJo,101,30\nEx,9,\n");
    grade(&desk, "--contest c.toml --roster r.csv")
        .says("not in upload.csv: roeri (102)")
        .says("as they were: Ex (9)");
}

#[test]
fn another_maximum_and_replaced_grades_are_named() {
    let desk = class();
    desk.write("r.csv", "Student,ID,Week 3\nPoints Possible,,20.00\nJo,101,30.00\nRi,102,7\n");
    grade(&desk, "--contest c.toml --roster r.csv")
        .exits(0)
        .says("maximum is 20.00, and the contest's 30")
        .says("there: Ri (102) had 7\n");
}

#[test]
fn a_moodle_worksheet_is_matched_by_its_first_column() {
    let desk = class();
    std::fs::remove_dir_all(desk.path("dl")).unwrap();
    hand_in(&desk, "Jo Doe_101_assignsubmission_file", "first");
    let upload = filled(&desk, "Identifier,ID number,Grade,Maximum grade\nParticipant 101,102,,30\n", "");
    assert_eq!(upload, b"Identifier,ID number,Grade,Maximum grade\nParticipant 101,102,30,30\n");
    assert_eq!(
        filled(&desk, "ID;Bewertung\nTeilnehmer/in101;\n", "--column bewertung"),
        b"ID;Bewertung\nTeilnehmer/in101;30\n"
    );
    grade(&desk, "--roster r.csv").refuses("no column `Grade`; name the one for the grades with --column");
}

#[test]
fn a_roster_that_cannot_be_matched_is_refused() {
    let desk = class();
    for (roster, cause) in [
        ("Name,Mail\nJo,x\n", "no `ID` column"),
        ("Student,ID,Week 3 (1),Week 3 (2)\n", "several columns"),
        ("Student,ID\nEx,9\n", "has none of the download's students"),
        ("PK\x03\x04", "is a workbook"),
        ("", "no row of column titles"),
    ] {
        desk.write("r.csv", roster);
        grade(&desk, "--contest c.toml --roster r.csv").refuses(cause);
    }
    desk.write("out/upload.csv", "Student,ID\nJo Doe,101\n");
    grade(&desk, "--roster out/upload.csv").refuses("would replace the input");
}
