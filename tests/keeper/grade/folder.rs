//! The output folder of a grading. No file in it is lost, and a damaged file in it does not stop a grading.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;

use walkdir::WalkDir;

use super::course::{Course, good, stuck};
use super::grades;
use crate::desk::{Desk, needs, wait_until};

fn files_in(desk: &Desk, folder: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(desk.path(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// Returns the content of each file in `out`, except for those in `out/.state`.
fn outputs(desk: &Desk) -> BTreeMap<PathBuf, String> {
    let files = files_in(desk, "out").into_iter().filter(|file| !file.starts_with(desk.path("out/.state")));
    files.map(|file| (file.clone(), fs::read_to_string(file).unwrap())).collect()
}

/// Asserts that other users have no access to the files in `out`, except for those in `out/public`.
#[track_caller]
fn assert_only_public_is_open(desk: &Desk) {
    for file in files_in(desk, "out") {
        let is_open = file.metadata().unwrap().permissions().mode() & 0o077 != 0;
        assert!(!is_open || file.starts_with(desk.path("out/public")), "{}", file.display());
    }
}

#[test]
fn a_teachers_own_file_is_not_replaced() {
    let course = Course::with(&[("ann.pdf", "")]);
    course.desk.write("out/grades.csv", "my own marks\n");
    course.grade("").refuses("grades.csv");
    assert_eq!(files_in(&course.desk, "out").len(), 1);
    assert_eq!(course.desk.read("out/grades.csv"), "my own marks\n");
}

#[test]
fn an_edited_output_is_neither_replaced_nor_removed() {
    let course = Course::with(&[("ann.pdf", ""), ("bob.pdf", "")]);
    course.desk.write("roster.csv", "Student,ID\nAnn,ann\n");
    course.gives("--roster roster.csv", "ann=0 bob=0");
    assert_only_public_is_open(&course.desk);
    course.desk.write("out/upload.csv", "a penalty");
    course.desk.write("out/students/bob.html", "a remark");
    course.grade("--roster roster.csv").refuses("upload.csv").says("bob.html").says("--adjust");
    fs::remove_file(course.desk.path("class/bob.pdf")).unwrap();
    course.gives("", "ann=0");
    assert_eq!(
        ["upload.csv", "students/bob.html"].map(|name| course.desk.read(&format!("out/{name}"))),
        ["a penalty", "a remark"]
    );
    assert!(!course.desk.path("out/students/bob.json").exists());
}

#[test]
fn another_seed_for_the_same_folder_is_refused() {
    let course = Course::with(&[("ann.pdf", "")]);
    course.gives("", "ann=0");
    let seed = course.desk.read("out/seed");
    course.grade("--seed try").refuses("keeps another seed");
    assert_eq!(course.desk.read("out/seed"), seed);
    course.gives("--seed-file out/seed", "ann=0").says("0 to play");
}

#[test]
fn the_folder_may_be_the_one_that_holds_the_course() {
    needs!("python3");
    let course = Course::with(&[("ann.py", &stuck())]);
    course.desk.write("model.py", good());
    course.contest("all = true\nmarks = { 'model.py' = 10 }");
    course.grade("--out .").exits(0);
    course.grade("--out .").exits(0).says("0 to play");
    assert_eq!(grades(&course.desk, ".")["ann"]["total"], "5");
}

#[test]
#[ignore = "slow: grades twice for each file of the state"]
fn no_damaged_file_in_the_state_changes_an_output() {
    let course = Course::with(&[("ann.sh", "exec keeper bot first")]);
    course.gives("", "ann=10");
    let whole = outputs(&course.desk);
    for file in files_in(&course.desk, "out/.state") {
        let bytes = fs::read(&file).unwrap();
        let other_digits = bytes.iter().map(|&byte| if byte == b'1' { b'2' } else { byte }).collect();
        for damaged in [bytes[..bytes.len() / 2].to_vec(), other_digits] {
            fs::write(&file, damaged).unwrap();
            course.gives("", "ann=10");
            assert_eq!(outputs(&course.desk), whole, "{}", file.display());
        }
    }
    course.desk.sh("for copy in out/.state/ledger*; do echo '{}' > $copy; done").exits(0);
    course.grade("").refuses("both damaged");
}

#[test]
fn a_killed_grading_ends_with_the_outputs_of_an_unbroken_one() {
    let course = Course::with(&[("bob.sh", "exec keeper bot first")]);
    let desk = &course.desk;
    course.gives("", "bob=10");
    let waits =
        format!("while [ ! -e '{}' ]; do sleep 0.1; done\nexec keeper bot first", desk.path("go").display());
    course.hand_in("ann.sh", waits);
    course.hand_in("bob.sh", "exec keeper bot knuth");
    course.hand_in("cy.sh", "exec keeper bot first");
    let mut command = desk.command("grade class --out out --contest contest.toml --jobs 2");
    let mut keeper = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the quick students have pages", || desk.path("out/students/cy.json").exists());
    keeper.kill().unwrap();
    keeper.wait().unwrap();
    desk.write("go", "");
    course.gives("", "ann=10 bob=10 cy=10");
    let resumed = outputs(desk);
    assert!(resumed.contains_key(&desk.path("out/main.2.jsonl")) && !desk.path("out/main.3.jsonl").exists());

    // Remove all but the aliases and the seed, so that the next grading plays every student in one go.
    desk.sh("cd out; rm -r .state/played students public *.csv *.jsonl").exits(0);
    course.gives("", "ann=10 bob=10 cy=10").says("Grading 3 students.\n");
    assert_eq!(outputs(desk), resumed);
}

/// Returns the sample course whose output folder has format 1.
fn first_format() -> Course {
    let desk = Desk::new();
    desk.import("tests/samples/grading-1");
    desk.sh("mv tests/samples/grading-1/* .").exits(0);
    Course { desk }
}

#[test]
fn a_folder_of_format_1_keeps_its_seed_its_aliases_and_its_sheets() {
    let course = first_format();
    let desk = &course.desk;
    desk.write("out/upload.csv", "a penalty");
    let [seed, sheet, record] =
        ["seed", "grades.csv", "main.jsonl"].map(|name| desk.read(&format!("out/{name}")));
    let before = grades(desk, "out");
    for _ in 0..2 {
        course.grade("--roster worksheet.csv").exits(0);
        let kept = ["seed", "grades.csv.old", "upload.csv.old"].map(|name| desk.read(&format!("out/{name}")));
        assert_eq!(kept, [&*seed, &sheet, "a penalty"]);
        for (id, column) in [("501", "alias"), ("502", "alias"), ("501", "total"), ("502", "total")] {
            assert_eq!(course.cell(id, column), before[id][column]);
        }
        assert_eq!(
            desk.read("out/main.jsonl").lines().skip(1).collect::<Vec<_>>(),
            record.lines().skip(1).collect::<Vec<_>>()
        );
    }
    assert_only_public_is_open(desk);
}

#[test]
fn a_folder_of_format_1_knows_who_has_handed_in_since_and_serves_as_an_earlier_week() {
    let course = first_format();
    let desk = &course.desk;
    let before = grades(desk, "out");
    desk.write("next/Ann One_612_assignsubmission_file/bot.sh", "exec keeper bot first");
    desk.keeper("grade next --out week2 --contest contest.toml --previous out --seed-file out/seed").exits(0);
    let ann = &grades(desk, "week2")["612"];
    assert!(ann["alias"] == before["501"]["alias"] && !ann["change"].is_empty());
    assert!(!desk.read("week2/main.jsonl").contains(desk.read("out/seed").trim()));

    course.hand_in("Ann One_501_assignsubmission_file/secrets.txt", "");
    course.grade("").exits(0);
    assert_eq!(
        [&desk.games("out/main.jsonl")[0]["bots"][0], &desk.games("out/main.2.jsonl")[0]["bots"][0]],
        ["Bob Two", "Ann One"]
    );
}
