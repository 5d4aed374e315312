//! `--adjust`, the file of a teacher's corrections to grades, and the marks that it corrects.
#![cfg(unix)]

use super::course::{Course, good, stuck};
use crate::desk::{needs, resaved};
use crate::submissions::bots::python;

fn course() -> Course {
    let course = Course::with(&[("oneann_11_901_bot.py", &good()), ("twobob_12_902_bot.py", &stuck())]);
    let roster =
        "Student,ID,HW 3 (77)\n\"One, Ann\",11,\n\"Two, Bob\",12,\n\"Three, Cy\",13,\n\"Four, Di\",14,3\n";
    course.desk.write("roster.csv", roster);
    course
}

#[test]
fn each_decision_reaches_the_gradebook_and_the_students_page() {
    needs!("python3");
    let course = course();
    let decisions = "student,same_as,factor,add,total,note\nAnn One,,0.5,1,,<b>Late</b>\n12,,,,ex,\n13,11,,-0.5,,\n14,,,,7,\n";
    course.adjusted_gives(decisions, "--roster roster.csv", "11=6 12=excused 13=5.5 14=7");
    assert_eq!(course.uploaded("HW 3 (77)"), ["6", "EX", "5.5", "7"]);
    assert_eq!(["11", "13", "14"].map(|id| course.cell(id, "adjusted")), ["-4", "-4.5", "7"]);
    for (id, words) in [
        ("11", "by 0.5"),
        ("11", "Late"),
        ("12", "excused"),
        ("13", "result of oneann"),
        ("14", "total to 7"),
    ] {
        assert!(course.told(id).iter().all(|text| text.contains(words)), "{id}: {words}");
    }
    assert!(!course.told("11")[1].contains("<b>Late"));
    course.desk.keeper("verify out/main.jsonl").exits(0);
}

#[test]
#[ignore = "slow: grades six times"]
fn the_file_reads_the_same_however_it_was_saved() {
    needs!("python3");
    let course = course();
    course.contest("all = true\nadjust = 'adjust.csv'\nmarks = { '3' = 5, '2' = 10 }");
    for saved in resaved("Student;Factor;ADD\n;;\nONEANN;90%;-0,25\n12;;-9\n") {
        course.desk.write("adjust.csv", saved);
        course.gives("", "11=8.75 12=0");
    }
}

#[test]
fn the_teacher_is_reminded_of_decisions_that_may_be_out_of_date_or_forgotten() {
    needs!("python3");
    let course = course();
    course.desk.write("adjust.csv", b"student,total\nOneann\xe9,4\n");
    course.gives("--adjust adjust.csv", "11=4 12=5");
    course.hand_in("oneann_11_903_bot-1.py", stuck());
    course.gives("--adjust adjust.csv", "11=4 12=5").says("still hold: oneann (11)");
    course.gives("", "11=5 12=5").says("had --adjust adjust.csv");
    assert_eq!(course.cell("11", "note"), "bot.py is the upload bot-1.py");
}

#[test]
fn a_row_that_cannot_be_followed_is_refused_by_its_line() {
    let course = course();
    for (decisions, cause) in [
        ("student,add\n\n99,1\n", "line 3: nobody in the download or on the roster is \"99\""),
        ("student,facter\n", "there is no column `facter`"),
        ("student,factor\n11,0,9\n", "line 2: \"9\" is under no title"),
        ("student,total\n11,POINTS\n", "line 2: `total` takes"),
        ("student;total\n11;1,500\n", "line 2: 1,500 could have a comma for thousands"),
        ("student,add\n11,1\nAnn One,2\n", "line 3: an earlier row has `add`"),
        ("student,same_as\n11,12\n12,11\n", "line 2: `same_as` goes in a circle"),
        ("student,same_as\n11,13\n", "line 2: Three, Cy (13) handed in nothing"),
        ("11,bot.py\n", "has no column `student`"),
    ] {
        course.desk.write("adjust.csv", decisions);
        course.grade("--roster roster.csv --adjust adjust.csv").refuses(cause);
    }
    assert!(!course.desk.path("out").exists());
}

#[test]
fn a_crashing_bot_does_not_earn_the_points_of_a_baseline_with_the_worst_score() {
    needs!("python3");
    let course = Course::with(&[("ann.py", &stuck()), ("bob.py", &python("", "1 / 0"))]);
    course.desk.write("model.py", stuck());
    course.contest("secret = 'o'\nmarks = { 'model.py' = 4, '1' = 10 }");
    course.gives("", "ann=4 bob=0");
    assert_eq!(course.cell("bob", "note"), "crash: ZeroDivisionError: division by zero");
}
