//! Grading again after a resubmission, a change to the contest, or an interruption.
#![cfg(unix)]

use std::fs;
use std::process::Stdio;

use super::{SMALL, grade, grades};
use crate::desk::{Desk, wait_until};

/// Hands in a bot that appends its name to the file `starts` whenever it starts, and then runs the shell code `more`.
fn hand_in(desk: &Desk, name: &str, more: &str) {
    let desk_path = desk.path("");
    let script =
        format!("cd '{}'\necho {name} >> starts\n{more}\nexec keeper bot first\n", desk_path.display());
    desk.write(&format!("dl/{name}.sh"), script);
}

/// Returns the names of the bots that have started since the last call, sorted and joined by spaces.
fn started(desk: &Desk) -> String {
    let starts = fs::read_to_string(desk.path("starts")).unwrap_or_default();
    desk.write("starts", "");
    Vec::from_iter(starts.lines().collect::<std::collections::BTreeSet<_>>()).join(" ")
}

#[test]
fn only_what_has_changed_is_played_and_every_output_follows() {
    let desk = Desk::new();
    hand_in(&desk, "ada", "");
    hand_in(&desk, "bo", "echo 'out of cheese' >&2; exit 3");
    hand_in(&desk, "cy", "");
    desk.write("c.toml", "[[stage]]\nname = 'one'\nmarks = { 'builtin:first' = 30 }");
    grade(&desk, "--contest c.toml").exits(0);
    let first = grades(&desk, "out");
    assert_eq!(started(&desk), "ada bo cy");

    // The same files with a new date, other marks, and another name for the stage.
    hand_in(&desk, "ada", "");
    desk.write("c.toml", "[[stage]]\nname = 'two'\nmarks = { 'builtin:first' = 40 }");
    grade(&desk, "--contest c.toml").exits(0).says("will not start: bo");
    assert_eq!((&*started(&desk), &*grades(&desk, "out")["ada"]["total"]), ("", "40"));
    assert!(!desk.path("out/one.jsonl").exists());
    assert!(
        ["html", "json"]
            .iter()
            .all(|kind| desk.read(&format!("out/students/bo.{kind}")).contains("out of cheese"))
    );

    hand_in(&desk, "bo", "");
    fs::remove_file(desk.path("dl/cy.sh")).unwrap();
    desk.write("out/students/notes.txt", "The teacher's own");
    grade(&desk, "--contest c.toml").exits(0).says("pages go: cy");
    assert_eq!(started(&desk), "bo");
    assert!(!desk.path("out/students/cy.html").exists() && desk.path("out/students/notes.txt").exists());

    fs::remove_file(desk.path("out/seed")).unwrap();
    hand_in(&desk, "bo", "true");
    grade(&desk, "--contest c.toml").exits(0);
    assert!(!desk.path("out/two.2.jsonl").exists());
    assert_eq!((&*started(&desk), &grades(&desk, "out")["ada"]["alias"]), ("ada bo", &first["ada"]["alias"]));
    grade(&desk, "--contest c.toml --max-turns 11").exits(0);
    assert_eq!(started(&desk), "ada bo");
}

#[test]
fn a_bot_that_lacked_its_program_is_tried_again() {
    let desk = Desk::new();
    desk.write("dl/ada/bot.toml", format!("run = ['{}']", desk.path("tool").display()));
    grade(&desk, "").exits(0).says("will not start: ada");
    desk.sh("printf '#!/bin/sh\\nexec keeper bot first' > tool; chmod +x tool").exits(0);
    grade(&desk, "").exits(0);
    assert_eq!(grades(&desk, "out")["ada"]["main faults"], "0");
}

#[test]
fn a_slow_student_holds_up_nobody_and_a_killed_grading_goes_on() {
    let desk = Desk::new();
    hand_in(&desk, "a-slow", "while [ ! -e go ]; do sleep 0.1; done");
    hand_in(&desk, "bo", "");
    let mut command = desk.command(&format!("grade dl --out out {SMALL} --jobs 2"));
    let mut keeper = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the quick student has a result", || desk.path("out/students/bo.json").exists());
    grade(&desk, "").refuses("another keeper is writing out");
    keeper.kill().unwrap();
    keeper.wait().unwrap();
    assert!(!desk.path("out/grades.csv").exists());

    wait_until("the slow student has started", || desk.read("starts").contains("a-slow"));
    started(&desk);
    desk.write("go", "");
    grade(&desk, "").exits(0).says("1 to play, and 1 unchanged");
    assert_eq!((&*started(&desk), grades(&desk, "out").len()), ("a-slow", 2));
}
