//! Grading again gives the same result as a first grading would, whatever has changed in between.
#![cfg(unix)]

use std::fs;

use walkdir::WalkDir;

use super::course::{Course, good, reading, stuck, zipped};
use crate::desk::{Ran, needs, or_skip};
use crate::submissions::bots::{c, python};

#[test]
fn a_baselines_data_changes() {
    needs!("python3");
    for baseline in ["model", "model/bot.py"] {
        let course = Course::with(&[("ann.py", &stuck())]);
        course.desk.write("model/bot.py", reading("order.txt"));
        course.desk.write("model/order.txt", "rrr");
        course.contest(&format!("all = true\nmarks = {{ '{baseline}' = 10 }}"));
        course.gives("", "ann=10");
        course.desk.write("model/order.txt", "roy");
        course.gives("", "ann=5").says("0 to play");
    }
}

#[test]
fn an_opponents_data_changes() {
    let course = Course::with(&[("ann/bot.toml", "run = ['keeper', 'bot', 'perfect']")]);
    course.desk.write("rival/bot.sh", "exec keeper bot $(cat strategy)");
    let contest = "game = 'tictactoe'\nsize = 3\nopening = 0\ngames = 20\nagainst = 'rival/bot.sh'\nseed = 1\n\
        sandbox = false\nmove-time = 0\nstart-time = 0";
    course.desk.write("contest.toml", contest);
    let [against_random, against_perfect] = ["random", "perfect"].map(|strategy| {
        course.desk.write("rival/strategy", strategy);
        course.grade("").exits(0);
        course.cell("ann", "main result")
    });
    assert!(against_perfect == "0.5" && against_random != "0.5", "{against_random}");
}

#[test]
fn a_hidden_file_changes() {
    needs!("python3");
    let course =
        Course::with(&[("ann/bot.py", &reading(".weights")), ("ann/.weights", "rrr"), ("bob.py", &good())]);
    course.gives("", "ann=5 bob=10");
    course.hand_in("ann/.weights", "roy");
    course.hand_in("ann/.DS_Store", "");
    course.gives("", "ann=10 bob=10").says("1 to play");
    course.hand_in("ann/.DS_Store", "another view");
    course.gives("", "ann=10 bob=10").says("0 to play");
}

#[test]
fn a_package_is_installed_later() {
    needs!("python3");
    let course = Course::with(&[]);
    let head = format!("sys.path.append({:?})", course.desk.path("lib"));
    course.hand_in("ann.py", python(&head, r#"__import__("course").ORDER[m["turn"] - 1]"#));
    course.desk.write("lib/README", "");
    course.gives("--allow-read lib", "ann=0").says("pip install course");
    for (order, totals) in [("'rrr'", "ann=5"), ("('roy')", "ann=10")] {
        course.desk.write("lib/course.py", format!("ORDER = {order}"));
        course.gives("--allow-read lib", totals);
    }
}

#[test]
#[ignore = "slow: needs cc"]
fn what_a_bot_can_do_without_is_installed_later() {
    needs!("python3", "cc");
    let optional_module = "try:\n    from course import ORDER\nexcept ImportError:\n    ORDER = 'rrr'";
    let optional_header =
        "#if __has_include(<course.h>)\n#include <course.h>\n#else\n#define ORDER \"rrr\"\n#endif";
    let course = Course::with(&[
        ("ann.py", &python(optional_module, r#"ORDER[m["turn"] - 1]"#)),
        ("bob.c", &c(optional_header, "(char[]){ ORDER[turn - 1], 0 }")),
    ]);
    let totals = || {
        let mut command = course.desk.command("grade class --out out --contest contest.toml");
        command.envs(["PYTHONPATH", "CPATH"].map(|variable| (variable, course.desk.path("lib"))));
        Ran::of(command, "").exits(0);
        ["ann", "bob"].map(|student| course.cell(student, "total"))
    };
    assert_eq!(totals(), ["5", "5"]);
    course.desk.write("lib/course.py", "ORDER = 'roy'");
    course.desk.write("lib/course.h", "#define ORDER \"roy\"");
    assert_eq!(totals(), ["10", "10"]);
}

#[test]
fn a_changed_keeper_binary_plays_everyone_again() {
    needs!("python3");
    let course = Course::with(&[("ann.py", &good())]);
    course.gives("", "ann=10");
    let grade = "./other grade class --out out --contest contest.toml";
    course.desk.sh(&format!("cp \"$(command -v keeper)\" other; {grade}")).exits(0).says("0 to play");
    if or_skip(cfg!(target_os = "linux"), "only Linux is known to run a program with a byte appended") {
        course.desk.sh(&format!("echo >> other; {grade}")).exits(0).says("Grading 1 student.\n");
    }
}

#[test]
fn a_cached_copy_that_lost_a_file_is_made_again() {
    needs!("python3");
    let course = Course::with(&[]);
    let files = [("bot.py", &*reading("order.txt")), ("order.txt", "roy")];
    let archive = zipped(&files);
    let members = [("ann/bot.py", files[0].1.as_bytes()), ("ann/order.txt", b"roy"), ("bob.zip", &archive)];
    members.iter().for_each(|(name, content)| course.hand_in(name, content));
    course.desk.sh("cd class; python3 -m zipfile -c ../class.zip *").exits(0);
    for out in ["first", "out"] {
        course.desk.keeper(&format!("grade class.zip --out {out} --contest contest.toml")).exits(0);
        let cached = WalkDir::new(course.desk.path(".cache")).into_iter().flatten();
        let removed =
            cached.filter(|file| file.file_name() == "order.txt").map(|file| fs::remove_file(file.path()));
        assert!(removed.count() >= 3);
    }
    assert_eq!(["ann", "bob"].map(|student| course.cell(student, "total")), ["10", "10"]);
}
