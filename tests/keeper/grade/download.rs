//! How the file names in a download are matched to students.
#![cfg(unix)]

use super::course::{Course, good, reading, stuck, zipped};
use crate::desk::needs;

#[test]
fn plain_names_with_numbers_are_not_taken_for_canvas_names() {
    needs!("python3");
    let course = Course::with(&[("ann_2026_10_bot.py", &good()), ("bob_2026_10_bot.py", &stuck())]);
    course.gives("", "ann_2026_10_bot=10 bob_2026_10_bot=5");
    assert_eq!(course.cell("ann_2026_10_bot", "late"), "");
}

#[test]
fn a_mixture_is_refused_until_the_teacher_says_what_it_is() {
    needs!("python3");
    let course = Course::with(&[("bot.py", &good()), ("tree_4_6_knuth.json", "{}")]);
    course.grade("").refuses("tree_4_6_knuth.json, but not bot.py").says("--from plain");
    course.gives("--from canvas", "4=0").says("left out: bot.py");
    course.gives("--from plain", "bot=10 tree_4_6_knuth=0");
    course.grade("--from moodle").refuses("nothing that Moodle has named");
}

#[test]
fn one_bot_and_another_systems_export_are_refused() {
    for (name, cause) in [
        ("bot.toml", "looks like one bot"),
        ("Makefile", "looks like one bot"),
        ("assignment_7_export/submission_metadata.yml", "from Gradescope"),
        ("HW 3_jdoe_attempt_2026-10-01-23-59-00.txt", "from Blackboard"),
        ("12345-67890 - Jo Doe - Oct 1, 2026 1159 PM/bot.py", "from Brightspace"),
    ] {
        let course = Course::with(&[(name, "")]);
        course.grade("").refuses(cause).says("--from");
        assert!(!course.desk.path("out").exists());
    }
}

#[test]
fn canvas_anonymous_ids_have_letters() {
    needs!("python3");
    let course = Course::with(&[
        ("anon_7Kq2x_901_bot.py", &reading("order.txt")),
        ("anon_7Kq2x_902_order.txt", "roy"),
        ("LATE_anon_Zp4mB_903_bot.py", &stuck()),
    ]);
    course.gives("", "7Kq2x=10 Zp4mB=5");
    assert_eq!(["7Kq2x", "Zp4mB"].map(|id| course.cell(id, "late")), ["false", "true"]);
    course.desk.write("roster.csv", "Student,ID\nAnn,11\n");
    course.grade("--roster roster.csv").refuses("the download is anonymous");
}

#[test]
fn a_students_own_numbered_files_are_not_taken_for_resubmissions() {
    needs!("python3");
    let files = [
        ("ann_11_901_bot.py", &*reading("table-1.txt")),
        ("ann_11_902_table-1.txt", "roy"),
        ("ann_11_903_table-2.txt", "rrr"),
    ];
    let course = Course::with(&files);
    course.hand_in("bob_12_904_bot.toml", "entry = 'try-1.py'");
    course.hand_in("bob_12_905_try-1.py", good());
    course.hand_in("bob_12_906_try-2.py", stuck());
    course.gives("", "11=10 12=10");
}

#[test]
fn canvas_resubmissions_groups_and_late_reports() {
    needs!("python3");
    let course = Course::with(&[
        ("ann_11_901_bot-7.py", &stuck()),
        ("ann_11_902_bot-0b9d3c1e-5f6a-4c2b-8d7e-123456789012.py", &reading("order.txt")),
        ("ann_11_903_order-1.txt", "roy"),
        ("ann_LATE_11_904_report.pdf", ""),
        ("team_1_12_905_bot.py", &good()),
        ("team_2_LATE_13_906_bot.py", &stuck()),
    ]);
    course.gives("", "11=10 12=10 13=5");
    assert_eq!(["11", "12", "13"].map(|id| course.cell(id, "late")), ["false", "false", "true"]);
    course.adjusted_gives("student,entry\n11,bot-7.py\n", "", "11=5 12=10 13=5");
}

#[test]
fn a_name_that_no_file_system_takes_stops_nobody() {
    needs!("python3");
    let course = Course::with(&[]);
    let long = format!("ann_11_901_{}.py", "é".repeat(130));
    course.desk.write("class.zip", zipped(&[(&long, &good()), ("bob_12_902_bot.py", &stuck())]));
    course.desk.keeper("grade class.zip --out out --contest contest.toml").exits(0);
    assert_eq!(["11", "12"].map(|id| course.cell(id, "total")), ["10", "5"]);
}

#[test]
fn files_that_cannot_be_read_hold_the_grade() {
    needs!("python3");
    let course = Course::with(&[("bob.py", &good())]);
    std::os::unix::fs::symlink("../drive/ann", course.desk.path("class/ann")).unwrap();
    course.gives("", "ann=held bob=10").prints("ann cannot be read");
    course.desk.write("drive/ann/bot.py", good());
    course.gives("", "ann=10 bob=10");
}
