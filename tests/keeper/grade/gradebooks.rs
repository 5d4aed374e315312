//! Canvas's gradebook and Moodle's worksheet: how they are read, and warnings about what importing them would do.
#![cfg(unix)]

use super::course::{Course, good, stuck, zipped};
use super::grades;
use crate::desk::needs;

const ANN: &str = "Ann One_11_assignsubmission_file/bot.py";
const BOB: &str = "Bob Two_12_assignsubmission_file/bot.py";

#[test]
fn an_excused_student_stays_excused() {
    needs!("python3");
    let course = Course::with(&[]);
    let files =
        [("ann_11_901_bot.py", &*good()), ("bob_12_902_bot.py", &good()), ("cy_13_903_bot-1.py", &stuck())];
    course.desk.write("submissions.zip", zipped(&files));
    course
        .desk
        .write("roster.csv", "Student,ID,HW 3 (77)\n\"One, Ann\",11,EX\n\"Two, Bob\",12,N/A\nCy,13,\n");
    course.desk.keeper("grade submissions.zip --out out --contest contest.toml --roster roster.csv").exits(0);
    assert_eq!(course.uploaded("HW 3 (77)"), ["EX", "N/A", "5"]);
    assert_eq!(course.cell("11", "status"), "excused");
}

#[test]
fn a_column_that_canvas_would_not_import_is_refused() {
    let course = Course::with(&[("ann_11_901_bot.py", "")]);
    course.desk.write("roster.csv", "Student,ID,Section,Final Score\nAnn,11,A,\n");
    for column in ["final score", "My Final Grade", "Section"] {
        course.grade(&format!("--roster roster.csv --column '{column}'")).refuses("Canvas imports no grades");
    }
}

#[test]
fn moodle_groups_have_the_groups_id() {
    needs!("python3");
    let course = Course::with(&[
        ("Red team_7_assignsubmission_file/bot.py", &good()),
        ("Blue team_8_assignsubmission_file/bot.py", &stuck()),
    ]);
    let rows = "Participant 7,Ann One,Blue team,\nParticipant 8,Bob Two,Red team,\nParticipant 9,Cy Three,Red team,\n";
    for titles in ["ID,Vollständiger Name,Gruppe,Grade", "Identifier,Full name,Group,Grade"] {
        course.desk.write("sheet.csv", format!("{titles}\n{rows}"));
        course.gives("--roster sheet.csv", "7=10 8=5");
        assert_eq!(course.uploaded("Grade"), ["5", "10", "10"]);
    }
    course.adjusted_gives("student,add\nRed team,-1\nCy Three,-2\n", "--roster sheet.csv", "7=9 8=5 9=7");
    assert_eq!(course.uploaded("Grade"), ["5", "9", "7"]);
    course.desk.write("adjust.csv", "student,add\n7,1\n");
    course.grade("--roster sheet.csv --adjust adjust.csv").refuses("could be Red team (7), Ann One (7)");
}

#[test]
fn the_worksheet_of_another_assignment_is_refused() {
    let course = Course::with(&[(ANN, ""), (BOB, "")]);
    for rows in [
        "Participant 11,Bob Two,\nParticipant 12,Ann One,\n",
        "Participant 12,Bob Two,\nParticipant 13,Ann One,\n",
    ] {
        course.desk.write("sheet.csv", format!("Identifier,Full name,Grade\n{rows}"));
        course.grade("--roster sheet.csv").refuses("Ann One (11)").says("anew for each assignment");
    }
    course.desk.write("roster.csv", "Student,ID\nSomeone Else,11\n");
    course.grade("--roster roster.csv").refuses("count their students apart");
}

#[test]
fn blind_marking_has_no_names_to_compare() {
    let course = Course::with(&[("Participant_11_assignsubmission_file/essay.pdf", "")]);
    for sheet in [
        "Identifier,Status,Grade\nParticipant 11,,\n",
        "Identifier,Full name,Grade\nParticipant 11,Ann One,\n",
    ] {
        course.desk.write("sheet.csv", sheet);
        course.gives("--roster sheet.csv", "11=0");
    }
}

#[test]
fn the_worksheet_says_who_is_late_and_which_rows_moodle_would_skip() {
    needs!("python3");
    let course = Course::with(&[(ANN, &good()), (BOB, &stuck())]);
    course.desk.write(
        "sheet.csv",
        "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed\n\
         Participant 11,Ann One,Submitted for grading - 2 days 1 hour late - Graded,,8.00,Yes\n\
         Participant 12,Bob Two,Submitted for grading,,8.00,No\n",
    );
    let ran = course.gives("--roster sheet.csv", "11=10 12=5").prints("modified more recently");
    ran.says("maximum grade: Ann One (11)\n").says("unlock their grades: Bob Two (12)\n");
    assert_eq!(["11", "12"].map(|id| course.cell(id, "late")), ["true", "false"]);
    course
        .desk
        .write("sheet.csv", "Identifier,Full name,Grade,Scale\nParticipant 11,Ann One,,\"Fail\nPass\"\n");
    course.grade("--roster sheet.csv").refuses("graded on a scale");
}

#[test]
fn students_keep_their_aliases_although_moodles_ids_change_each_week() {
    needs!("python3");
    let course = Course::with(&[
        ("Ann One_12_assignsubmission_file/bot.py", &good()),
        ("Cy_11_assignsubmission_file/bot.py", &good()),
    ]);
    course.desk.write(&format!("week3/{ANN}"), stuck());
    course.desk.keeper("grade week3 --out old --contest contest.toml").exits(0);
    course.gives("--previous old", "11=10 12=10").says("new aliases: Cy\n");
    assert_eq!(course.cell("12", "alias"), grades(&course.desk, "old")["11"]["alias"]);
    assert_eq!(["12", "11"].map(|id| course.cell(id, "change")), ["5", ""]);

    course.contest("all = true\nmarks = { '2' = 20 }");
    course.gives("--previous old", "11=20 12=20").says("totals are not compared");
    assert_eq!(["change", "main change"].map(|column| course.cell("12", column)), ["", "-1"]);
}
